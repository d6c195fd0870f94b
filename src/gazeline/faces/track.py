"""One face's landmarks from frame to frame."""

import math

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.flow import Flow
from gazeline.faces.landmarks import crop_around, eye_centres_px
from gazeline.faces.mesh import Mesh
from gazeline.geometry.pictures import Picture

_MESH_EVERY_S = 0.25
_MIN_STEP_S = 1 / 60
"""Flow drifts with every frame, however close their times."""
_SETTLING_RUNS = 5
"""The first runs come in a row, and are averaged."""
_MAX_FLOW_VARIANCE = 6.0
"""Summed since the mesh last ran, in units of the mesh's own variance."""
_SHARP_CROP_PX = 330.0
"""Below this the limit falls, since the gaze of a blurred eye leans more on where its patch is cut."""
_FLOW_VARIANCE_WEIGHT = 0.2

_MESH_MEMORY_S = 0.5
_EASING_S = 0.15
_SURPRISE = 0.025
"""A disagreement about the eyes of this share of the crop, some 6 mm, is settled at once."""

_VELOCITY_S = 0.3


class Track:
    """Optical flow moves the landmarks, and the mesh corrects their drift.

    The mesh alone trembles by a third of a millimetre, which shows in the gaze. Flow is steadier and has
    no lag. Corrections are eased in over a few frames, so that the mesh's rhythm does not show either.
    """

    def __init__(self, identity: int, since_s: float, picture: Picture, landmarks: Floats) -> None:
        self.identity, self.since_s = identity, since_s
        self._velocity_px_s = 0j
        self.restart(picture, landmarks)

    def restart(self, picture: Picture, landmarks: Floats) -> None:
        """Measure flow from this picture on."""
        self.landmarks, self.crop, self.last_picture = landmarks, crop_around(landmarks), picture
        self.lost_s: float | None = None
        self._flow = Flow(picture, landmarks, self.crop)
        self._corrected, self._withheld = landmarks, np.zeros_like(landmarks)
        self._mesh_runs, self._unchecked_s, self._flow_variance = 1, 0.0, 0.0

    def note_step(self, before: Crop, step_s: float) -> None:
        """Keep a slow average of the velocity, which the last frames before an occlusion cannot spoil."""
        step_px = complex(self.crop.x_px - before.x_px, self.crop.y_px - before.y_px)
        self._velocity_px_s += (step_px - self._velocity_px_s * step_s) / max(step_s, _VELOCITY_S)

    def heading(self, absence_s: float) -> Crop:
        """Where a vanished face is if it kept moving, for up to a second."""
        way_px = self._velocity_px_s * min(absence_s, 1.0)
        return self.crop._replace(x_px=self.crop.x_px + way_px.real, y_px=self.crop.y_px + way_px.imag)

    def mismatch(self, crop: Crop, absence_s: float) -> float:
        """How far a face is, in sides, from where this one vanished or from where it was heading."""
        return min(crop.change_from(self.crop), crop.change_from(self.heading(absence_s)))

    def advance(self, picture: Picture, step_s: float, mesh: Mesh, *, shortcuts: bool) -> bool:
        """Move on to the next frame, and say whether the face is still there."""
        moved, variance = self._flow.follow(picture, self._corrected, self.crop)
        step_s = max(step_s, _MIN_STEP_S)
        self._unchecked_s += step_s
        self._flow_variance += variance
        crop = self.crop if moved is None else crop_around(moved)
        if moved is None or not shortcuts or self._needs_mesh(step_s):
            measured = mesh.locate(picture, crop)
            if measured is None or crop_around(measured).is_remnant_of(crop):
                return False
            if moved is None:
                self.restart(picture, measured)
                return True
            moved = moved + self._correction(measured - moved, crop)
            crop = crop_around(moved)
        self._withheld *= math.exp(-step_s / _EASING_S)
        self._corrected, self.landmarks = moved, moved - self._withheld
        self.crop, self.last_picture = crop, picture
        return True

    def _needs_mesh(self, step_s: float) -> bool:
        due = self._unchecked_s + step_s / 2 >= _MESH_EVERY_S
        max_variance = _MAX_FLOW_VARIANCE * min(self.crop.side_px / _SHARP_CROP_PX, 1)
        return due or self._flow_variance >= max_variance or self._mesh_runs < _SETTLING_RUNS

    def _correction(self, disagreement: Floats, crop: Crop) -> Floats:
        """The share to accept grows with the time and the misfit of flow, as a Kalman filter's would."""
        surprise = (cv2.norm(eye_centres_px(disagreement)) / (_SURPRISE * crop.side_px)) ** 4
        doubt = self._unchecked_s / _MESH_MEMORY_S + _FLOW_VARIANCE_WEIGHT * self._flow_variance + surprise
        self._mesh_runs, self._unchecked_s, self._flow_variance = self._mesh_runs + 1, 0.0, 0.0
        correction: Floats = max(1 - math.exp(-doubt), 1 / self._mesh_runs) * disagreement
        self._withheld += correction * math.exp(-surprise)
        return correction
