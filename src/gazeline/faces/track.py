"""One face's landmarks from frame to frame."""

import cv2

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.flow import Flow
from gazeline.faces.landmarks import crop_around, eye_centres_px
from gazeline.faces.mesh import Mesh
from gazeline.geometry.pictures import Picture

MAX_FLOW_FRAMES = 1
"""How many frames in a row may do without the mesh. With two, gaze would change by over 0.3 degree."""

_VELOCITY_S = 0.3

# Variances are in units of the mesh's own.
_MAX_FLOW_VARIANCE = 0.5
_DRIFT_PER_FRAME = 0.15
_SURPRISE = 0.02
"""A disagreement about the eyes of this share of the crop, some 5 mm, counts as one such unit."""


class Track:
    """A Kalman filter in which optical flow predicts and the mesh corrects.

    The mesh alone trembles by a third of a millimetre, which shows in the gaze. Flow is steadier and has
    no lag, but drifts.
    """

    def __init__(self, identity: int, since_s: float, rgb: Picture, landmarks: Floats) -> None:
        self.identity, self.since_s = identity, since_s
        self._velocity_px_s = 0j
        self.restart(rgb, landmarks)

    def restart(self, rgb: Picture, landmarks: Floats) -> None:
        """Measure flow from this picture on."""
        self.landmarks, self.crop, self.last_picture = landmarks, crop_around(landmarks), rgb
        self.lost_s: float | None = None
        self._flow, self._variance, self._flow_frames = Flow(rgb, landmarks, self.crop), 1.0, 0

    def note_step(self, before: Crop, step_s: float) -> None:
        """Keep a slow average of the velocity, which the last frames before an occlusion cannot spoil."""
        step_px = complex(self.crop.x_px - before.x_px, self.crop.y_px - before.y_px)
        self._velocity_px_s += (step_px - self._velocity_px_s * step_s) / max(step_s, _VELOCITY_S)

    def mismatch(self, crop: Crop, absence_s: float) -> float:
        """How far a face is, in sides, from where this one vanished or from where it was heading."""
        way_px = self._velocity_px_s * min(absence_s, 1.0)
        ahead = self.crop._replace(x_px=self.crop.x_px + way_px.real, y_px=self.crop.y_px + way_px.imag)
        return min(crop.change_from(self.crop), crop.change_from(ahead))

    def advance(self, rgb: Picture, mesh: Mesh, *, shortcuts: bool) -> bool:
        """Move on to the next frame, and say whether the face is still there."""
        moved, flow_variance = self._flow.follow(rgb, self.crop)
        self._flow_frames += 1
        crop = self.crop if moved is None else crop_around(moved)
        trusted = shortcuts and flow_variance < _MAX_FLOW_VARIANCE and self._flow_frames <= MAX_FLOW_FRAMES
        if moved is not None and trusted:
            self.landmarks, self.crop, self.last_picture = moved, crop, rgb
            return True
        measured = mesh.locate(rgb, crop)
        if measured is None:
            return False
        if moved is None:
            self.restart(rgb, measured)
            return True
        correction = measured - moved
        surprise = cv2.norm(eye_centres_px(correction)) / (_SURPRISE * crop.side_px)
        variance = self._variance + flow_variance + (_DRIFT_PER_FRAME * self._flow_frames) ** 2 + surprise**4
        gain = variance / (variance + 1)
        self.landmarks, self.last_picture = moved + gain * correction, rgb
        self.crop, self._variance, self._flow_frames = crop_around(self.landmarks), gain, 0
        self._flow.anchor(self.landmarks)
        return True
