"""Faces through a video, each with an identity that lasts."""

from itertools import combinations, count

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.finder import MAX_FACES, FaceFinder, search_plan
from gazeline.faces.landmarks import crop_around
from gazeline.faces.track import Track
from gazeline.geometry.pictures import Picture

MEMORY_S = 1.5, 5.0
"""A vanished face keeps its identity and its place for as long as it had been there, within these bounds."""

_SEARCH_EVERY_S = 0.25
_CALM_SEARCH_EVERY_S = 0.5
"""While nobody is missing."""
_EAGER_S = 0.5
"""For this long a vanished face is looked for in every frame."""


class FaceFollower:
    """Without `shortcuts`, the detector and the mesh run on every frame."""

    def __init__(self, finder: FaceFinder, max_faces: int | None = None, *, shortcuts: bool = True) -> None:
        self._finder, self._shortcuts = finder, shortcuts
        self._max_faces = max_faces or MAX_FACES
        self._tracks: list[Track] = []
        self._identities, self._searches = count(), count()
        self._shape: tuple[int, ...] = ()
        self._views: list[Crop] = []
        self._last_time_s = self._clock_s = self._searched_s = 0.0

    def follow(self, rgb: Picture, time_s: float) -> list[tuple[int, Floats]]:
        """The identity and landmarks of each face in the next frame."""
        # Times may repeat or jump back, and waiting must still come to an end.
        step_s = time_s - self._last_time_s if time_s > self._last_time_s else 1 / 30
        self._last_time_s, self._clock_s = time_s, self._clock_s + step_s
        if rgb.shape != self._shape:
            self._shape, self._tracks = rgb.shape, []
            self._views = [view for views in search_plan(rgb.shape[1], rgb.shape[0]) for view in views]
            self._admit(rgb, self._finder.search_everywhere(rgb, self._max_faces))
        else:
            self._advance(rgb, step_s)
            if len(self._visible()) < self._max_faces:
                self._search(rgb)
        return [(track.identity, track.landmarks) for track in self._visible()]

    def _visible(self) -> list[Track]:
        return [track for track in self._tracks if track.lost_s is None]

    def _lost(self) -> list[Track]:
        return [track for track in self._tracks if track.lost_s is not None]

    def _absence_s(self, track: Track) -> float:
        return 0.0 if track.lost_s is None else self._clock_s - track.lost_s

    def _is_remembered(self, track: Track) -> bool:
        absence_s = self._absence_s(track)
        presence_s = self._clock_s - track.since_s - absence_s
        return absence_s <= min(max(presence_s, MEMORY_S[0]), MEMORY_S[1])

    def _advance(self, rgb: Picture, step_s: float) -> None:
        before = {track: track.crop for track in self._visible()}
        for track in before:
            if not track.advance(rgb, self._finder.mesh, shortcuts=self._shortcuts):
                track.lost_s = self._clock_s
        # When one person passes behind another, the mesh slides over to the one in front.
        for pair in combinations(self._visible(), 2):
            if pair[0].crop.same_face(pair[1].crop):
                hidden = max(pair, key=lambda track: track.crop.change_from(before[track]))
                hidden.lost_s, hidden.crop = self._clock_s, before[hidden]
        for track in self._visible():
            track.note_step(before[track], step_s)
        self._tracks = list(filter(self._is_remembered, self._tracks))

    def _search(self, rgb: Picture) -> None:
        """Look where faces vanished and, now and then, in one more view of the picture."""
        every_s = _SEARCH_EVERY_S if self._lost() else _CALM_SEARCH_EVERY_S
        due = not self._tracks or self._clock_s - self._searched_s >= every_s
        for track in self._lost():
            if due or self._absence_s(track) < _EAGER_S or not self._visible():
                nearby = track.crop._replace(side_px=2 * track.crop.side_px)
                self._admit(rgb, self._finder.search_close(rgb, nearby, self._known()))
        if len(self._visible()) == self._max_faces:
            return
        whole = self._views[0]
        just_lost = any(track.lost_s == self._clock_s for track in self._tracks)
        views = [whole] if just_lost or not self._tracks or not self._shortcuts else []
        if due:
            self._searched_s, turn = self._clock_s, next(self._searches)
            views.append(self._views[1 + turn // 2 % (len(self._views) - 1)] if turn % 2 else whole)
        for view in dict.fromkeys(views):
            self._admit(rgb, self._finder.search(rgb, view, self._known()))
        if whole in views and not self._visible():
            self._admit(rgb, self._finder.search_close(rgb, whole, known=[]))

    def _known(self) -> list[Crop]:
        return [track.crop for track in self._visible()]

    def _admit(self, rgb: Picture, faces: list[Floats]) -> None:
        """Give found faces to the vanished ones nearest to them, and the rest new identities."""
        found = {crop_around(landmarks): landmarks for landmarks in faces}
        lost = [(track, self._absence_s(track)) for track in self._lost()]
        pairs = [
            (track.mismatch(crop, absence_s), crop, track) for crop in found for track, absence_s in lost
        ]
        for mismatch, crop, track in sorted(pairs, key=lambda pair: pair[0]):
            if crop in found and track.lost_s is not None and mismatch < min(0.5 + self._absence_s(track), 1):
                track.restart(rgb, found.pop(crop))
        if found:
            self._tracks = [
                track
                for track in self._tracks
                if track.lost_s is None or _same_scene(track.last_picture, rgb)
            ]
        for crop in sorted(found, key=lambda crop: -crop.side_px)[: self._max_faces - len(self._tracks)]:
            self._tracks.append(Track(next(self._identities), self._clock_s, rgb, found[crop]))


def _same_scene(before: Picture, now: Picture) -> bool:
    """After a cut there is nobody to wait for."""
    change = cv2.absdiff(cv2.resize(before[:, :], (16, 16)), cv2.resize(now[:, :], (16, 16)))
    return bool(np.median(change) < 20)
