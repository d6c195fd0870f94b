"""From rays to the screen: the person's correction, then the screen's pose.

The screen's frame has its origin at the centre, x to the person's right, y down and z into the screen.
"""

from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import direction_from_angles, rotation_from_angles
from gazeline.geometry.rays import Rays, hit_plane_mm

Pair = tuple[float, float]
Triple = tuple[float, float, float]

_FACING_THE_PERSON = np.array([-1.0, 1.0, -1.0])


@dataclass(frozen=True)
class GazeMap:
    """What calibration fits. Pairs are (pitch, yaw), and the defaults correct nothing."""

    camera_mm: Triple = (0, 0, 0)
    """Where the camera is, in the screen's frame."""
    tilt_deg: Triple = (0, 0, 0)
    """The screen's pitch, yaw and roll; zero when it faces the way the camera does."""
    offset_deg: Pair = (0, 0)
    """What is measured while the person looks into the camera."""
    gain: Pair = (1, 1)
    """True over measured angle."""
    cross_talk: Pair = (0, 0)
    """Pitch added per unit of yaw, and yaw per unit of pitch."""
    bend_per_rad: tuple[float, float, float, float, float, float] = (0, 0, 0, 0, 0, 0)
    """Added to pitch and to yaw per unit of pitch², then of pitch x yaw, then of yaw²."""
    head_gain: tuple[float, float, float, float] = (0, 0, 0, 0)
    """Added to pitch and to yaw per unit of head pitch away from the usual, then of head yaw."""
    usual_head_deg: Pair = (0, 0)
    """The head's mean pose during calibration."""

    @cached_property
    def vector(self) -> Floats:
        """All fields in a row."""
        return np.concatenate(astuple(self), dtype=float)

    @classmethod
    def from_vector(cls, vector: Floats) -> "GazeMap":
        """The inverse of `vector`."""
        return cls(*(tuple(vector[part].tolist()) for part in _PARTS))

    def point_mm(self, rays: Rays) -> Floats:
        """(n, 2) points of regard from the screen's centre; NaN without gaze, or for a look away."""
        return points_mm(self.vector, rays)

    def eyes_mm(self, rays: Rays) -> Floats:
        """(n, 3) origins of the rays, in the screen's frame."""
        eyes_mm: Floats = rays.origin_mm @ _screen_axes(np.array(self.tilt_deg)) + self.camera_mm
        return eyes_mm


_PARTS = [slice(*ends) for ends in pairwise(accumulate(map(len, astuple(GazeMap())), initial=0))]


def _screen_axes(tilt_deg: Floats) -> Floats:
    tilt_rad = np.radians(tilt_deg)
    axes: Floats = rotation_from_angles(tilt_rad[..., :2], tilt_rad[..., 2]) * _FACING_THE_PERSON
    return axes


def points_mm(vectors: Floats, rays: Rays) -> Floats:
    """(..., n, 2) points of regard under each of many maps at once, given as `GazeMap.vector`."""
    camera_mm, tilt_deg, offset_deg, gain, cross_talk, bend_per_rad, head_gain, usual_head_deg = (
        vectors[..., None, part] for part in _PARTS
    )
    per_output = (*vectors.shape[:-1], -1, 2)
    seen = rays.gaze_rad - np.radians(offset_deg)
    turned = rays.head_rad - np.radians(usual_head_deg)
    gaze_rad = (
        gain * seen
        + cross_talk * seen[..., ::-1]
        + (seen[..., [0, 0, 1]] * seen[..., [0, 1, 1]]) @ bend_per_rad.reshape(per_output)
        + np.where(np.isnan(turned), 0, turned) @ head_gain.reshape(per_output)
    )
    direction = (direction_from_angles(gaze_rad)[..., None, :] @ rays.to_virtual)[..., 0, :]
    axes = _screen_axes(tilt_deg[..., 0, :])
    return hit_plane_mm(rays.origin_mm @ axes + camera_mm, direction @ axes)
