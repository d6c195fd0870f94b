"""A model's answer to each labelled row, and the table of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.files import whole_or_absent
from gazeline.geometry.angles import angular_error_deg
from gazeline.outputs.text import path_cell, text_cell

Angles = Sequence[float] | Floats
UNKNOWN = (math.nan, math.nan)
_COLUMNS = (
    "image,person,eye,status,pitch_deg,yaw_deg,error_deg,true_pitch_deg,true_yaw_deg,measured_error_deg,"
    "left_pitch_deg,left_yaw_deg,right_pitch_deg,right_yaw_deg"
)


@dataclass(frozen=True, slots=True)
class Answer:
    """Pitch and yaw in the labels' frame; unknown numbers are NaN."""

    image: str
    """As the labels spell it, or a store's row."""
    person: str
    eye: str
    """Empty where the answer is the whole face's."""
    true_rad: Angles
    true_openness: float
    status: str = "ok"
    gaze_rad: Angles = UNKNOWN
    expected_error_rad: float = math.nan
    left_rad: Angles = UNKNOWN
    right_rad: Angles = UNKNOWN

    def of_its_eye(self) -> "Answer":
        """With a single eye's answer repeated as that eye's own."""
        left_rad, right_rad = (self.gaze_rad if self.eye == side else UNKNOWN for side in ("left", "right"))
        return replace(self, left_rad=left_rad, right_rad=right_rad)


def stacked(answers: Sequence[Answer], field: str) -> Floats:
    """One field of every answer."""
    return np.array([getattr(answer, field) for answer in answers], dtype=float)


def write_answers(path: Path, answers: Sequence[Answer]) -> None:
    """A CSV row for each answer. As in the tracker's table, `error_deg` is what the network expects."""
    gaze_rad, true_rad = stacked(answers, "gaze_rad"), stacked(answers, "true_rad")
    measured_rad = np.radians(angular_error_deg(gaze_rad, true_rad))
    eyes_rad = stacked(answers, "left_rad"), stacked(answers, "right_rad")
    table = np.column_stack(
        [gaze_rad, stacked(answers, "expected_error_rad"), true_rad, measured_rad, *eyes_rad]
    )
    with whole_or_absent(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(_COLUMNS + "\n")
        for answer, row_deg in zip(answers, np.degrees(table), strict=True):
            texts = [path_cell(answer.image), text_cell(answer.person), answer.eye, text_cell(answer.status)]
            numbers = ["" if math.isnan(value) else f"{value:.4f}" for value in row_deg.tolist()]
            file.write(",".join(texts + numbers) + "\n")
