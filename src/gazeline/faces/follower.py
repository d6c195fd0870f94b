"""Faces through a video, each with an identity that lasts."""

from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.faces.crop import Crop
from gazeline.faces.finder import MAX_FACES, FaceFinder, search_plan
from gazeline.faces.flow import Flow
from gazeline.faces.landmarks import crop_around

MEMORY_S = 2.0
"""How long a vanished face keeps its identity, and its place under `max_faces`."""

_FLOW_FRAMES = 3
"""How many frames in a row may do without the mesh."""
_SEARCH_EVERY_S = 0.25
_EAGER_S = 0.5
"""For this long a vanished face is looked for in every frame."""


@dataclass(slots=True)
class _Track:
    identity: int
    crop: Crop
    landmarks: Floats
    last_picture: Pixels
    flow: Flow | None = None
    flow_frames: int = 0
    lost_s: float | None = None


class FaceFollower:
    """Without `shortcuts`, the detector and the mesh run on every frame."""

    def __init__(self, finder: FaceFinder, max_faces: int | None = None, *, shortcuts: bool = True) -> None:
        self._finder, self._shortcuts = finder, shortcuts
        self._max_faces = max_faces or MAX_FACES
        self._tracks: list[_Track] = []
        self._identities, self._searches = count(), count()
        self._shape: tuple[int, ...] = ()
        self._views: list[Crop] = []
        self._last_time_s = self._clock_s = self._searched_s = 0.0

    def follow(self, rgb: Pixels, time_s: float) -> list[tuple[int, Floats]]:
        """The identity and landmarks of each face in the next frame."""
        # Times may repeat or jump back, and waiting must still come to an end.
        self._clock_s += time_s - self._last_time_s if time_s > self._last_time_s else 1 / 30
        self._last_time_s = time_s
        if rgb.shape != self._shape:
            self._shape, self._tracks = rgb.shape, []
            self._views = [view for views in search_plan(rgb.shape[1], rgb.shape[0]) for view in views]
            self._admit(rgb, self._finder.search_everywhere(rgb, self._max_faces))
        else:
            for track in self._visible():
                self._advance(track, rgb)
            self._tracks = [track for track in self._tracks if self._absence_s(track) <= MEMORY_S]
            if len(self._visible()) < self._max_faces:
                self._search(rgb)
        return [(track.identity, track.landmarks) for track in self._visible()]

    def _visible(self) -> list[_Track]:
        return [track for track in self._tracks if track.lost_s is None]

    def _absence_s(self, track: _Track) -> float:
        return 0.0 if track.lost_s is None else self._clock_s - track.lost_s

    def _advance(self, track: _Track, rgb: Pixels) -> None:
        moved, faithful = track.flow.follow(rgb, track.crop) if track.flow else (None, False)
        crop = track.crop if moved is None else crop_around(moved)
        if moved is not None and faithful and track.flow_frames < _FLOW_FRAMES:
            track.landmarks, track.crop, track.last_picture = moved, crop, rgb
            track.flow_frames += 1
            return
        landmarks = self._finder.mesh.locate(rgb, crop)
        # When one person passes behind another, the mesh slides over to the one in front.
        others = [other.crop for other in self._visible() if other is not track]
        if landmarks is None or (others and self._slid_over(track, crop_around(landmarks), others)):
            track.lost_s = self._clock_s
        else:
            self._anchor(track, rgb, landmarks)

    @staticmethod
    def _slid_over(track: _Track, crop: Crop, others: list[Crop]) -> bool:
        return any(crop.same_face(other) and crop.change_from(other) < crop.change_from(track.crop) + 0.05 for other in others)

    def _anchor(self, track: _Track, rgb: Pixels, landmarks: Floats) -> None:
        track.landmarks, track.crop, track.last_picture = landmarks, crop_around(landmarks), rgb
        track.flow = Flow(rgb, landmarks, track.crop) if self._shortcuts else None
        track.flow_frames, track.lost_s = 0, None

    def _search(self, rgb: Pixels) -> None:
        """Look where faces vanished and, now and then, in one more view of the picture."""
        due = self._clock_s - self._searched_s >= _SEARCH_EVERY_S
        for track in [track for track in self._tracks if track.lost_s is not None]:
            if track.lost_s is not None and (due or self._absence_s(track) < _EAGER_S or not self._visible()):
                nearby = track.crop._replace(side_px=2 * track.crop.side_px)
                self._admit(rgb, self._finder.search_close(rgb, nearby, self._known()))
        if len(self._visible()) >= self._max_faces:
            return
        urgent = not self._tracks or not self._shortcuts or any(track.lost_s == self._clock_s for track in self._tracks)
        whole, *parts = self._views
        views = [whole] if urgent else []
        if due or not self._tracks:
            self._searched_s = self._clock_s
            turn = next(self._searches)
            if turn % 2:
                views.append(parts[turn // 2 % len(parts)])
            elif not urgent:
                views.append(whole)
        for view in views:
            self._admit(rgb, self._finder.search(rgb, view, self._known()))
        if urgent and not self._visible():
            self._admit(rgb, self._finder.search_close(rgb, whole, known=[]))

    def _known(self) -> list[Crop]:
        return [track.crop for track in self._visible()]

    def _admit(self, rgb: Pixels, faces: list[Floats]) -> None:
        """Give found faces to the vanished ones nearest to them, and the rest new identities."""
        found = {crop_around(landmarks): landmarks for landmarks in faces}
        pairs = [(crop, track) for crop in found for track in self._tracks if track.lost_s is not None]
        for crop, track in sorted(pairs, key=lambda pair: pair[0].change_from(pair[1].crop)):
            reach = min(0.5 + self._absence_s(track), 1.0)
            if crop in found and track.lost_s is not None and crop.change_from(track.crop) < reach:
                self._anchor(track, rgb, found.pop(crop))
        if found:
            self._tracks = [
                track for track in self._tracks if track.lost_s is None or _same_scene(track.last_picture, rgb)
            ]
        for crop in sorted(found, key=lambda crop: -crop.side_px)[: self._max_faces - len(self._tracks)]:
            self._tracks.append(_Track(next(self._identities), crop, found[crop], rgb))
            self._anchor(self._tracks[-1], rgb, found[crop])


def _same_scene(before: Pixels, now: Pixels) -> bool:
    """After a cut there is nobody to wait for."""
    change = cv2.absdiff(cv2.resize(before, (16, 16)), cv2.resize(now, (16, 16)))
    return bool(np.median(change) < 20)
