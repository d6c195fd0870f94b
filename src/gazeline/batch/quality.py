"""How good a recording's gaze is, and the summary of a study."""

import math
from array import array
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.files import whole_or_absent
from gazeline.geometry.angles import direction_from_angles
from gazeline.outputs.text import path_cell, text_cell
from gazeline.results import Face, FrameResult
from gazeline.screen.profile import Profile
from gazeline.screen.quality import rms_step_deg

_NOBODY = Face(0, "")


@dataclass(frozen=True)
class RecordingQuality:
    """Figures for the participant, taken to be the largest face of each frame."""

    frames: int = 0
    duration_s: float | None = None
    face_share: float | None = None
    valid_share: float | None = None
    on_screen_share: float | None = None
    eye_distance_px: float | None = None
    """The face's size: the median distance between the eyes."""
    precision_rms_deg: float | None = None
    calibration_error_deg: float | None = None
    calibration_error_px: float | None = None


class QualityMeter:
    """Watches frames go by, and keeps a few numbers of each."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile
        self._values = array("d")

    def write(self, result: FrameResult) -> None:
        """Take the next frame."""
        face = max(result.faces, key=lambda face: _eye_distance_px(face) or 0, default=_NOBODY)
        point = (face.screen_x_px, face.screen_y_px) if self._profile else (face.pitch_deg, face.yaw_deg)
        row = result.time_s, _eye_distance_px(face), face.status == "ok", bool(face.on_screen), *point
        self._values.extend(math.nan if value is None else value for value in row)

    def quality(self) -> RecordingQuality:
        """The figures of the frames so far."""
        if not self._values:
            return RecordingQuality()
        rows = np.array(self._values).reshape(-1, 6)
        time_s, eye_distance_px, valid, on_screen = rows[:, :4].T
        if self._profile:
            # On the screen, where the calibration's gain has scaled the noise too.
            distance_mm = np.full(len(rows), self._profile.distance_mm)
            direction = np.column_stack([self._profile.screen.to_mm(rows[:, 4:]), distance_mm])
        else:
            direction = direction_from_angles(np.radians(rows[:, 4:]))
        period_s = _median(np.diff(time_s))
        held_out = self._profile.held_out if self._profile else None
        return RecordingQuality(
            frames=len(rows),
            duration_s=float(time_s[-1] - time_s[0]) + period_s if period_s else None,
            face_share=float(np.isfinite(eye_distance_px).mean()),
            valid_share=float(valid.mean()),
            on_screen_share=float(on_screen.mean()) if self._profile else None,
            eye_distance_px=_median(eye_distance_px),
            precision_rms_deg=rms_step_deg(direction) if period_s else None,
            calibration_error_deg=held_out.error_deg if held_out else None,
            calibration_error_px=held_out.error_px if held_out else None,
        )


def _eye_distance_px(face: Face) -> float | None:
    if face.left_eye_x_px is None or face.right_eye_x_px is None:
        return None
    return math.hypot(
        face.left_eye_x_px - face.right_eye_x_px, (face.left_eye_y_px or 0) - (face.right_eye_y_px or 0)
    )


def _median(values: Floats) -> float | None:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else None


@dataclass(frozen=True)
class SummaryRow:
    """What became of one recording."""

    participant: str
    recording: str
    table: str
    problem: str
    quality: RecordingQuality


def write_summary(path: Path, rows: Iterable[SummaryRow]) -> None:
    """Write the quality summary as CSV."""
    lines = [
        ["participant", "recording", "table", *(field.name for field in fields(RecordingQuality)), "problem"]
    ]
    for row in rows:
        frames, *figures = astuple(row.quality)
        lines.append(
            [
                text_cell(row.participant),
                *(path_cell(name) for name in (row.recording, row.table)),
                str(frames),
                *("" if figure is None else f"{figure:.4f}" for figure in figures),
                text_cell(row.problem),
            ]
        )
    with whole_or_absent(path) as draft:
        draft.write_bytes("".join(",".join(cells) + "\n" for cells in lines).encode())
