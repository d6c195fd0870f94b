"""The text files of a labelled folder: `labels.csv`, and the optional `about.yaml` and `camera.yaml`."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from gazeline.errors import GazelineError
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import load_camera
from gazeline.spreadsheet import Row, Sheet, read_sheet

PictureKind = Literal["patches", "crops", "frames"]
_CORNERS = ("right_outer", "right_inner", "left_inner", "left_outer")
_CORNER_COLUMNS = tuple(f"{corner}_{axis}" for corner in _CORNERS for axis in "xy")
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
    corners_px: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class About:
    """What the optional `about.yaml` says, or else the folder's name and an unknown licence."""

    name: str
    licence: str


@dataclass(frozen=True)
class LabelledFolder:
    """Every row, checked before any picture is opened."""

    file: Path
    kind: PictureKind
    labels: list[Label]
    about: About
    camera: Camera | None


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


def _has_all(sheet: Sheet, columns: tuple[str, ...]) -> bool:
    absent = [column for column in columns if column not in sheet.columns]
    if 0 < len(absent) < len(columns):
        given = next(column for column in columns if column not in absent)
        raise GazelineError(f"{sheet.file}: has {given} but lacks {', '.join(absent)}; give all or none")
    return not absent


def _picture_kind(sheet: Sheet) -> PictureKind:
    if "eye" in sheet.columns:
        return "patches"
    return "crops" if _has_all(sheet, _CORNER_COLUMNS) else "frames"


def _label(row: Row, kind: PictureKind) -> Label:
    person = row.text("person")
    if not person:
        raise row.error("person is empty; name the person in every row")
    eye = _SIDES.get(row.text("eye").lower(), "")
    if kind == "patches" and not eye:
        raise row.error(f"eye is {row.text('eye')!r}; write left or right")
    corners = _CORNERS if kind == "crops" else ()
    return Label(
        image=row.path("image"),
        name=row.text("image"),
        person=person,
        gaze_rad=_angles_rad(row, "gaze"),
        head_rad=_angles_rad(row, "head"),
        openness=_number_within(row, "openness", 0, 1),
        eye=eye,
        moment=row.text("moment"),
        corners_px=tuple(
            tuple(_number_within(row, f"{corner}_{axis}", -1e5, 1e5) for axis in "xy") for corner in corners
        ),
    )


def _refuse_radians(sheet: Sheet, labels: list[Label]) -> None:
    angles_deg = [
        math.degrees(angle) for label in labels for angle in label.gaze_rad if not math.isnan(angle)
    ]
    if any(angles_deg) and max(map(abs, angles_deg)) <= math.pi:
        raise next(iter(sheet)).error(
            f"no gaze angle from here on is beyond {max(map(abs, angles_deg)):.2f}, "
            "so they look like radians; convert them to degrees"
        )


def _read_about(folder: Path) -> About:
    path = folder / "about.yaml"
    fields = {}
    if path.is_file():
        try:
            # The base loader keeps a name such as 2024 as text.
            written = yaml.load(path.read_bytes(), Loader=yaml.BaseLoader) or {}
            fields = {
                key.lower(): " ".join(text.split())
                for key, text in msgspec.convert(written, dict[str, str]).items()
            }
        except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
            cause = " ".join(str(error).split())
            raise GazelineError(f"{path}: expected lines such as `licence: CC BY 4.0`: {cause}") from error
    licence = fields.get("licence") or fields.get("license") or "unknown"
    return About(fields.get("name") or folder.resolve().name, licence)


def open_labelled_folder(data: Path, camera_file: Path | None = None) -> LabelledFolder:
    """Read a folder's labels, or a labels file of any name. `camera_file` overrides its `camera.yaml`."""
    file = data if data.is_file() else data / "labels.csv"
    if not file.is_file():
        cause = "has no labels.csv, so it is not a labelled folder" if data.is_dir() else "no such folder"
        raise GazelineError(f"{data}: {cause}")
    sheet = read_sheet(file, required=("image", "person", "gaze_pitch_deg", "gaze_yaw_deg"))
    kind = _picture_kind(sheet)
    _has_all(sheet, ("head_pitch_deg", "head_yaw_deg"))
    labels = [_label(row, kind) for row in sheet]
    if not labels:
        raise GazelineError(f"{file}: has no rows below its header")
    _refuse_radians(sheet, labels)
    if not camera_file and file.with_name("camera.yaml").is_file():
        camera_file = file.with_name("camera.yaml")
    camera = load_camera(camera_file) if camera_file else None
    return LabelledFolder(file, kind, labels, _read_about(file.parent), camera)
