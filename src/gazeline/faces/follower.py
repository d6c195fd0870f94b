"""Faces through a video, each with an identity that lasts."""

from itertools import combinations, count

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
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
_CHANGE = 20
"""Levels of difference that are more than a camera's noise."""


class FaceFollower:
    """Without `shortcuts`, the detector and the mesh run on every frame."""

    def __init__(self, finder: FaceFinder, max_faces: int | None = None, *, shortcuts: bool = True) -> None:
        self._finder, self._shortcuts = finder, shortcuts
        self._max_faces = max_faces or MAX_FACES
        self._tracks: list[Track] = []
        self._identities, self._searches = count(), count()
        self._size_px = 0, 0
        self._views: list[Crop] = []
        self._empty_scene: Pixels | None = None
        self._last_time_s = self._clock_s = self._searched_s = 0.0

    def follow(self, picture: Picture, time_s: float) -> list[tuple[int, Floats]]:
        """The identity and landmarks of each face in the next frame."""
        # Times may repeat or jump back, and waiting must still come to an end.
        step_s = time_s - self._last_time_s if time_s > self._last_time_s else 1 / 30
        self._last_time_s, self._clock_s = time_s, self._clock_s + step_s
        if (size_px := (picture.width_px, picture.height_px)) != self._size_px:
            self._size_px, self._tracks = size_px, []
            self._views = [view for views in search_plan(*size_px) for view in views]
            self._admit(picture, self._finder.search_everywhere(picture, self._max_faces))
        else:
            self._advance(picture, step_s)
            if len(self._visible()) < self._max_faces:
                self._search(picture)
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

    def _advance(self, picture: Picture, step_s: float) -> None:
        before = {track: track.crop for track in self._visible()}
        for track in before:
            if not track.advance(picture, step_s, self._finder.mesh, shortcuts=self._shortcuts):
                track.lost_s = self._clock_s
        # When one person passes behind another, the mesh slides over to the one in front.
        for pair in combinations(self._visible(), 2):
            if pair[0].crop.same_face(pair[1].crop):
                hidden = max(pair, key=lambda track: track.crop.change_from(before[track]))
                hidden.lost_s, hidden.crop = self._clock_s, before[hidden]
        for track in self._visible():
            track.note_step(before[track], step_s)
        self._tracks = list(filter(self._is_remembered, self._tracks))

    def _search(self, picture: Picture) -> None:
        """Look where faces vanished or were heading and, now and then, in one more view of the picture."""
        every_s = _CALM_SEARCH_EVERY_S if self._tracks and not self._lost() else _SEARCH_EVERY_S
        due = self._clock_s - self._searched_s >= every_s or (not self._tracks and self._has_stirred(picture))
        for track in self._lost():
            if due or self._absence_s(track) < _EAGER_S or not self._visible():
                self._search_near(picture, track.crop)
            ahead = track.heading(self._absence_s(track))
            if due and track.lost_s is not None and ahead.offset_from(track.crop) > 0.5:
                self._search_near(picture, ahead)
        if len(self._visible()) == self._max_faces:
            return
        whole = self._views[0]
        just_lost = any(track.lost_s == self._clock_s for track in self._tracks)
        views = [whole] if just_lost or (due and not self._tracks) or not self._shortcuts else []
        if due:
            self._searched_s, turn = self._clock_s, next(self._searches)
            views.append(self._views[1 + turn // 2 % (len(self._views) - 1)] if turn % 2 else whole)
        # A video gives chance many tries at a false face, and a true one many at being sure.
        for view in dict.fromkeys(views):
            self._admit(picture, self._finder.search(picture, view, self._known(), sure=True))
        if whole in views and not self._visible():
            self._admit(picture, self._finder.search(picture, whole, known=[], close=True, sure=True))

    def _has_stirred(self, picture: Picture) -> bool:
        """Whether an empty scene has changed anywhere since it last did."""
        glimpse = _glimpse(picture)
        stirred = self._empty_scene is None or cv2.norm(glimpse, self._empty_scene, cv2.NORM_INF) > _CHANGE
        if stirred:
            self._empty_scene = glimpse
        return stirred

    def _search_near(self, picture: Picture, crop: Crop) -> None:
        view = crop._replace(side_px=2 * crop.side_px)
        faces = self._finder.search(picture, view, self._known(), close=True)
        self._admit(picture, [face for face in faces if not crop_around(face).is_remnant_of(crop)])

    def _known(self) -> list[Crop]:
        return [track.crop for track in self._visible()]

    def _admit(self, picture: Picture, faces: list[Floats]) -> None:
        """Give found faces to the vanished ones nearest to them, and the rest new identities."""
        if not faces:
            return
        self._empty_scene = None
        found = {crop_around(landmarks): landmarks for landmarks in faces}
        lost = [(track, self._absence_s(track)) for track in self._lost()]
        pairs = [
            (track.mismatch(crop, absence_s), crop, track) for crop in found for track, absence_s in lost
        ]
        for mismatch, crop, track in sorted(pairs, key=lambda pair: pair[0]):
            if crop in found and track.lost_s is not None and mismatch < min(0.5 + self._absence_s(track), 1):
                track.restart(picture, found.pop(crop))
        if found:
            self._tracks = [
                track
                for track in self._tracks
                if track.lost_s is None or _same_scene(track.last_picture, picture)
            ]
        for crop in sorted(found, key=lambda crop: -crop.side_px)[: self._max_faces - len(self._tracks)]:
            self._tracks.append(Track(next(self._identities), self._clock_s, picture, found[crop]))


def _same_scene(before: Picture, now: Picture) -> bool:
    """After a cut there is nobody to wait for."""
    return bool(np.median(cv2.absdiff(_glimpse(before), _glimpse(now))) < _CHANGE)


def _glimpse(picture: Picture, size: int = 48) -> Pixels:
    return picture.sample(np.diag([picture.width_px / size, picture.height_px / size, 1]), size)
