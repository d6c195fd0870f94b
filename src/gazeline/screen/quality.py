"""Accuracy and precision, as eye-tracking studies report them."""

from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import angle_between_deg
from gazeline.screen.display import Screen

RMS_PER_MEDIAN = float(np.log(2)) ** -0.5
"""Of the length of a round Gaussian in two dimensions."""


@dataclass(frozen=True)
class TargetError:
    """One look at a target, and where its mean gaze landed."""

    x_px: float
    y_px: float
    gaze_x_px: float
    gaze_y_px: float
    error_deg: float


@dataclass(frozen=True)
class Quality:
    """Errors on targets that the fit had not seen."""

    error_deg: float
    """Accuracy: from a target to the mean gaze on it, averaged over the targets."""
    error_mm: float
    error_px: float
    worst_error_deg: float
    precision_rms_deg: float | None
    """From one frame to the next during a look; None with one frame a target."""
    precision_sd_deg: float | None
    """From each frame to the mean of its look."""
    targets: tuple[TargetError, ...]

    def __str__(self) -> str:
        accuracy = (
            f"{self.error_deg:.2f} deg, {self.error_mm:.1f} mm, {self.error_px:.0f} px "
            f"(worst target {self.worst_error_deg:.2f} deg)"
        )
        if self.precision_rms_deg is None:
            return accuracy
        return (
            f"{accuracy}; precision {self.precision_rms_deg:.2f} deg RMS, {self.precision_sd_deg:.2f} deg SD"
        )


def visual_angle_deg(first_mm: Floats, second_mm: Floats, eyes_mm: Floats) -> Floats:
    """The angle between (n, 2) points of the screen, from (n, 3) places in the screen's frame."""
    first, second = (np.pad(point_mm, ((0, 0), (0, 1))) - eyes_mm for point_mm in (first_mm, second_mm))
    return angle_between_deg(first, second)


def measure_quality(
    screen: Screen, target_mm: Floats, gaze_mm: Floats, eyes_mm: Floats, scatter_deg: list[Floats]
) -> Quality:
    """Summarize looks. `scatter_deg` has the (frames, 2) deviations from the mean of each."""
    error_deg = visual_angle_deg(target_mm, gaze_mm, eyes_mm)
    target_px, gaze_px = screen.to_px(target_mm), screen.to_px(gaze_mm)
    steps_deg = np.concatenate([np.diff(look, axis=0) for look in scatter_deg])
    return Quality(
        error_deg=float(error_deg.mean()),
        error_mm=float(np.linalg.norm(gaze_mm - target_mm, axis=1).mean()),
        error_px=float(np.linalg.norm(gaze_px - target_px, axis=1).mean()),
        worst_error_deg=float(error_deg.max()),
        precision_rms_deg=_rms(steps_deg, len(steps_deg)),
        precision_sd_deg=_rms(np.concatenate(scatter_deg), len(steps_deg)),
        targets=tuple(
            TargetError(*row) for row in np.column_stack([target_px, gaze_px, error_deg]).round(3).tolist()
        ),
    )


def _rms(deviations: Floats, degrees_of_freedom: int) -> float | None:
    return float(np.sqrt((deviations**2).sum() / degrees_of_freedom)) if degrees_of_freedom else None


def rms_step_deg(direction: Floats) -> float | None:
    """Precision of free viewing, from one face's (n, 3) gaze in successive frames; NaN rows are passed over.

    The RMS step of Gaussian noise is worked out from the median step, which saccades hardly move.
    """
    steps_deg = angle_between_deg(direction[:-1], direction[1:])
    steps_deg = steps_deg[np.isfinite(steps_deg)]
    return float(np.median(steps_deg) * RMS_PER_MEDIAN) if len(steps_deg) else None
