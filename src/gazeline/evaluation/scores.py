"""Figures that say how good a set of answers is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.evaluation.answers import Answer, stacked
from gazeline.geometry.angles import angles_from_direction, angular_error_deg, direction_from_angles


@dataclass(frozen=True)
class AxisScore:
    """Pitch or yaw alone."""

    error_deg: float
    bias_deg: float
    """The mean of answer minus label."""
    slope: float | None
    """Of answers against labels; under one, answers are squeezed toward the centre."""


@dataclass(frozen=True)
class Honesty:
    """How well the network knows its own error."""

    expected_error_deg: float
    expected_over_real: float
    surer_half_over_other: float
    """The real error of the half with the lower expected errors, over that of the other half."""


@dataclass(frozen=True)
class Score:
    """Errors are angles between directions."""

    samples: int
    people: int
    error_deg: float
    median_error_deg: float
    p95_error_deg: float
    person_mean_error_deg: float
    """The mean of each person's mean, as papers report it."""
    constant_answer_error_deg: float
    """Of always answering the labels' mean."""
    left_error_deg: float | None
    right_error_deg: float | None
    pitch: AxisScore
    yaw: AxisScore
    honesty: Honesty | None


def group_means(groups: Indices, values: Floats) -> Floats:
    """The mean of the values of each group, numbered from zero; NaN for a group without any."""
    with np.errstate(invalid="ignore"):
        return np.bincount(groups, values) / np.bincount(groups)


def residuals_deg(predicted_rad: Floats, true_rad: Floats) -> Floats:
    """Answer minus label, the short way round."""
    residuals: Floats = (np.degrees(predicted_rad - true_rad) + 180) % 360 - 180
    return residuals


def _axis_score(predicted_rad: Floats, true_rad: Floats) -> AxisScore:
    residual_deg, true_deg = residuals_deg(predicted_rad, true_rad), np.degrees(true_rad)
    slope = 1 + float(np.polyfit(true_deg, residual_deg, 1)[0]) if np.ptp(true_deg) > 1 else None
    return AxisScore(float(np.abs(residual_deg).mean()), float(residual_deg.mean()), slope)


def _honesty(expected_deg: Floats, error_deg: Floats) -> Honesty | None:
    if len(error_deg) < 2 or np.isnan(expected_deg).any():
        return None
    surer, other = np.array_split(error_deg[np.argsort(expected_deg, kind="stable")], 2)
    mean_deg = expected_deg.mean()
    return Honesty(float(mean_deg), float(mean_deg / error_deg.mean()), float(surer.mean() / other.mean()))


def score(answers: Sequence[Answer]) -> Score | None:
    """Score answers that all have a direction and a label."""
    if not answers:
        return None
    gaze_rad, true_rad = stacked(answers, "gaze_rad"), stacked(answers, "true_rad")
    error_deg = angular_error_deg(gaze_rad, true_rad)
    people, person = np.unique([answer.person for answer in answers], return_inverse=True)
    centre_rad = angles_from_direction(direction_from_angles(true_rad).mean(axis=0))

    def eye_error_deg(field: str) -> float | None:
        errors_deg = angular_error_deg(stacked(answers, field), true_rad)
        return float(np.nanmean(errors_deg)) if np.isfinite(errors_deg).any() else None

    return Score(
        samples=len(answers),
        people=len(people),
        error_deg=float(error_deg.mean()),
        median_error_deg=float(np.median(error_deg)),
        p95_error_deg=float(np.percentile(error_deg, 95)),
        person_mean_error_deg=float(group_means(person, error_deg).mean()),
        constant_answer_error_deg=float(angular_error_deg(centre_rad, true_rad).mean()),
        left_error_deg=eye_error_deg("left_rad"),
        right_error_deg=eye_error_deg("right_rad"),
        pitch=_axis_score(gaze_rad[:, 0], true_rad[:, 0]),
        yaw=_axis_score(gaze_rad[:, 1], true_rad[:, 1]),
        honesty=_honesty(np.degrees(stacked(answers, "expected_error_rad")), error_deg),
    )
