"""The `labels.csv` of a labelled folder."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gazeline.errors import GazelineError
from gazeline.spreadsheet import Row, Sheet, read_sheet

PictureKind = Literal["patches", "crops", "frames"]
CORNER_COLUMNS = tuple(
    f"{corner}_{axis}"
    for corner in ("right_outer", "right_inner", "left_inner", "left_outer")
    for axis in "xy"
)
_SIDES = {"left": "left", "l": "left", "right": "right", "r": "right"}


@dataclass(frozen=True, slots=True)
class Label:
    """One row. Angles are pitch and yaw; unknown numbers are NaN."""

    image: Path
    name: str
    """The image as the row spells it."""
    person: str
    gaze_rad: tuple[float, float]
    head_rad: tuple[float, float]
    openness: float
    eye: str
    moment: str
    corners_px: tuple[float, ...]


@dataclass(frozen=True)
class Labels:
    """Every row, checked before any picture is opened."""

    file: Path
    kind: PictureKind
    rows: list[Label]


def _number_within(row: Row, column: str, low: float, high: float) -> float:
    value = row.optional_number(column)
    if value is None:
        return math.nan
    if not low <= value <= high:
        raise row.error(f"{column} is {value:g}; it must lie between {low:g} and {high:g}")
    return value


def _angles_rad(row: Row, of: str) -> tuple[float, float]:
    pitch_deg = _number_within(row, f"{of}_pitch_deg", -90, 90)
    yaw_deg = _number_within(row, f"{of}_yaw_deg", -180, 180)
    return math.radians(pitch_deg), math.radians(yaw_deg)


def _picture_kind(sheet: Sheet) -> PictureKind:
    if "eye" in sheet.columns:
        return "patches"
    absent = [column for column in CORNER_COLUMNS if column not in sheet.columns]
    if 0 < len(absent) < len(CORNER_COLUMNS):
        raise GazelineError(f"{sheet.file}: has some eye corners but lacks {', '.join(absent)}; add them")
    return "frames" if absent else "crops"


def _label(row: Row, kind: PictureKind) -> Label:
    person = row.text("person")
    if not person:
        raise row.error("person is empty; name the person in every row")
    eye = _SIDES.get(row.text("eye").lower(), "")
    if kind == "patches" and not eye:
        raise row.error(f"eye is {row.text('eye')!r}; write left or right")
    corner_columns = CORNER_COLUMNS if kind == "crops" else ()
    return Label(
        image=row.path("image"),
        name=row.text("image"),
        person=person,
        gaze_rad=_angles_rad(row, "gaze"),
        head_rad=_angles_rad(row, "head"),
        openness=_number_within(row, "openness", 0, 1),
        eye=eye,
        moment=row.text("moment"),
        corners_px=tuple(_number_within(row, column, -1e5, 1e5) for column in corner_columns),
    )


def _refuse_radians(sheet: Sheet, labels: list[Label]) -> None:
    angles_deg = [
        math.degrees(angle) for label in labels for angle in label.gaze_rad if not math.isnan(angle)
    ]
    if any(angles_deg) and max(map(abs, angles_deg)) <= math.pi:
        raise next(iter(sheet)).error(
            f"no gaze angle from here on is beyond {max(map(abs, angles_deg)):.2f}, so they look like radians; "
            "convert them to degrees"
        )


def read_labels(data: Path) -> Labels:
    """Read the labels of a folder, or a labels file of any name."""
    file = data if data.is_file() else data / "labels.csv"
    if not file.is_file():
        cause = "has no labels.csv, so it is not a labelled folder" if data.is_dir() else "no such folder"
        raise GazelineError(f"{data}: {cause}")
    sheet = read_sheet(file, required=("image", "person", "gaze_pitch_deg", "gaze_yaw_deg"))
    kind = _picture_kind(sheet)
    labels = [_label(row, kind) for row in sheet]
    if not labels:
        raise GazelineError(f"{file}: has no rows below its header")
    _refuse_radians(sheet, labels)
    return Labels(file, kind, labels)
