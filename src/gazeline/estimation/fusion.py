"""One line of sight from two eyes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gazeline.arrays import Floats
from gazeline.estimation.views import FaceViews, View

CLOSED_BELOW = 0.22
"""The openness under which an eye shows too little to give a direction."""

_FADING_YAW_RAD = math.radians(35), math.radians(60)
"""Between these turns of the head, the nose comes to hide the far eye."""

_ERROR_CORRELATION = 0.5
"""Both eyes share a person and a light, so the second removes only part of the error."""


@dataclass(frozen=True, slots=True)
class EyeEstimate:
    """One eye's unit vector in the real camera's frame."""

    direction: Floats
    error_rad: float | None = None
    openness: float | None = None


@dataclass(frozen=True, slots=True)
class GazeEstimate:
    """A face's unit vector from between the eyes, in the real camera's frame. A hidden eye is None."""

    direction: Floats
    error_rad: float | None
    openness: Sequence[float | None]
    """Of the left eye and the right."""
    closed: bool
    left: EyeEstimate | None = None
    right: EyeEstimate | None = None


def is_closed(openness: float | None) -> bool:
    """Whether an eye is known to be closed."""
    return openness is not None and openness < CLOSED_BELOW


def fuse_eyes(left: EyeEstimate, right: EyeEstimate, views: FaceViews) -> GazeEstimate:
    """Weigh the eyes by their expected errors, leaving out one that is closed, behind the nose or cut off."""
    assert views.left and views.right
    # A head turned to the image's left, with positive yaw, takes its right eye away from the camera.
    left_seen, right_seen = _visibility(views.left, away=-1), _visibility(views.right, away=1)
    closed = (is_closed(left.openness) or left_seen < 0.5) and (is_closed(right.openness) or right_seen < 0.5)
    left_weight, right_weight = left_seen * _trust(left), right_seen * _trust(right)
    share = left_weight / (left_weight + right_weight) if left_weight + right_weight else 0.5
    # Eyes converge, so each is off the common line by some 3 degrees at a desk. Equal shares cancel that;
    # for unequal ones the target is taken to be as far away as the camera.
    apart = (views.pose.left_eye_mm - views.pose.right_eye_mm) / views.left.distance_mm
    direction = share * left.direction + (1 - share) * right.direction + (share - 0.5) * apart
    error_rad = None
    if left.error_rad is not None and right.error_rad is not None:
        first, second = share * left.error_rad, (1 - share) * right.error_rad
        error_rad = math.sqrt(first**2 + second**2 + 2 * _ERROR_CORRELATION * first * second)
    return GazeEstimate(
        direction / math.sqrt(direction @ direction),
        error_rad,
        (left.openness if left_seen else None, right.openness if right_seen else None),
        closed,
        left if left_seen else None,
        right if right_seen else None,
    )


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0.0), 1.0)


def _visibility(eye: View, away: int) -> float:
    return 1 - _ramp(away * float(eye.head_rad[1]), *_FADING_YAW_RAD) if eye.in_picture else 0.0


def _trust(eye: EyeEstimate) -> float:
    """Inverse variance, fading as the lid comes down so that the answer does not jump."""
    lid = 1.0 if eye.openness is None else max(_ramp(eye.openness, CLOSED_BELOW, 2 * CLOSED_BELOW), 1e-3)
    return lid / (eye.error_rad or 1.0) ** 2
