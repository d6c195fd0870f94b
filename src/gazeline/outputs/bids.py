"""BIDS eye tracking: one person's gaze on a fixed grid of times, with its JSON sidecars."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gazeline.arrays import Floats
from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent, write_json
from gazeline.outputs.reading import read_table, results_of
from gazeline.outputs.streaming import StreamedTable
from gazeline.results import FrameResult
from gazeline.screen.profile import Profile
from gazeline.screen.resampling import resample

_EXAMPLE = "sub-01_task-read_recording-eye1_physio.tsv.gz"
_PITCH = "pitch_deg", "deg", "Gaze pitch in the camera's frame; positive is up"
_YAW = "yaw_deg", "deg", "Gaze yaw in the camera's frame; positive is toward the picture's left"
_ANGLE_COLUMNS = {"x_coordinate": _YAW, "y_coordinate": _PITCH}
_SCREEN_COLUMNS = {
    "x_coordinate": ("screen_x_px", "pixel", "Point of regard, from the screen's left edge"),
    "y_coordinate": ("screen_y_px", "pixel", "Point of regard, from the screen's top edge"),
    "gaze_yaw": _YAW,
    "gaze_pitch": _PITCH,
}
_OPENNESS_COLUMNS = {
    f"{side}_openness": (f"{side}_openness", "arbitrary", f"The {side} eye, from 0 closed to 1 open")
    for side in ("left", "right")
}


class OnePerson:
    """Passes on the frames of one video of one face, which is all that a BIDS recording can hold."""

    def __init__(self, table: StreamedTable) -> None:
        self._table = table
        self._source: str | None = None

    def write(self, result: FrameResult) -> None:
        """Take the next frame."""
        if result.time_s is None:
            raise GazelineError(f"{result.source}: a still has no time, so it cannot be a BIDS recording")
        if self._source not in (None, result.source):
            raise GazelineError(f"{result.source}: a BIDS recording holds only one video; use --out-dir")
        if len(result.faces) > 1:
            raise GazelineError(f"{result.source}: a BIDS recording holds only one face; use --max-faces 1")
        self._source = result.source
        self._table.write(result)


def sidecar_path(path: Path) -> Path:
    """Where the description of a `.tsv.gz` table lies."""
    return path.with_suffix("").with_suffix(".json")


def check_destination(path: Path, profile: Profile | None) -> None:
    """Find now what would stop the conversion after the tracking."""
    if not path.name.endswith(".tsv.gz"):
        raise GazelineError(f"{path}: BIDS prescribes a name such as {_EXAMPLE}; use one, or --out-dir")
    if profile:
        _events_sidecar(path, profile)


def convert_to_bids(csv_table: Path, path: Path, rate_hz: float | None, profile: Profile | None) -> None:
    """Without `rate_hz`, the grid has the recording's usual rate, to the nearest whole number."""
    table = read_table(csv_table)
    rate_hz = rate_hz or _usual_rate_hz(table["time_s"])
    columns = {**(_SCREEN_COLUMNS if profile else _ANGLE_COLUMNS), **_OPENNESS_COLUMNS}
    with whole_or_absent(path) as draft:
        start_s = _write_rows(
            draft, resample(results_of(table), rate_hz), [name for name, *_ in columns.values()]
        )
        sidecar = {
            "SamplingFrequency": rate_hz,
            "StartTime": start_s,
            "Columns": ["timestamp", *columns],
            "PhysioType": "eyetrack",
            "RecordedEye": "cyclopean",
            "SampleCoordinateSystem": "gaze-on-screen" if profile else "custom",
            "EyeTrackingMethod": "appearance-based, from an ordinary camera",
            "RawDataFilters": "linear interpolation between frames, never across a blink or a gap",
            "Manufacturer": "gazeline",
            "timestamp": {"Description": "Time in the video", "Units": "s"},
            **{name: {"Description": text, "Units": unit} for name, (_, unit, text) in columns.items()},
        }
        write_json(sidecar_path(path), sidecar | (_calibration(profile) if profile else {}))
    if profile:
        write_json(_events_path(path, ".json"), _events_sidecar(path, profile))
        # A sidecar counts only where its table exists.
        if not _events_path(path, ".tsv").exists():
            _events_path(path, ".tsv").write_bytes(b"onset\tduration\n")


def describe_dataset(folder: Path) -> None:
    """Give a folder the files that make it a BIDS data set, unless it has them."""
    if not (folder / "dataset_description.json").exists():
        description = {"Name": folder.resolve().name, "BIDSVersion": "1.11.0", "DatasetType": "raw"}
        write_json(folder / "dataset_description.json", description)
    if not (folder / ".bidsignore").exists():
        (folder / ".bidsignore").write_bytes(b"quality.csv\n*.partial.csv\n*.profile.json\n")


def _usual_rate_hz(time_s: Floats) -> int:
    """From the mean step, as times can be rounded to milliseconds, without the steps over dropped frames."""
    steps_s = np.diff(np.unique(time_s))
    return max(round(1 / steps_s[steps_s < 1.5 * np.median(steps_s)].mean()), 1) if steps_s.size else 1


def _write_rows(path: Path, results: Iterable[FrameResult], fields: list[str]) -> float:
    """Returns the time of the first row."""
    start_s = None
    with gzip.open(path, "wt", compresslevel=6, newline="\n") as file:
        for result in results:
            start_s = result.time_s if start_s is None else start_s
            values = [getattr(result.faces[0], name) if result.faces else None for name in fields]
            cells = "\t".join("n/a" if value is None else f"{value:.4f}" for value in values)
            file.write(f"{result.time_s:.6f}\t{cells}\n")
    return start_s or 0.0


def _calibration(profile: Profile) -> dict[str, Any]:
    fields = {"CalibrationCount": 1, "CalibrationPosition": profile.targets_px, "CalibrationUnit": "pixel"}
    if profile.held_out:
        fields["AverageCalibrationError"] = profile.held_out.error_deg
        fields["MaximalCalibrationError"] = profile.held_out.worst_error_deg
    return fields


def _events_path(path: Path, suffix: str) -> Path:
    run = sidecar_path(path).stem.removesuffix("_physio").partition("_recording-")[0]
    return path.with_name(f"{run}_events{suffix}")


def _events_sidecar(path: Path, profile: Profile) -> dict[str, Any]:
    """BIDS keeps the screen with the task's events, which may be the user's own; those stay as they are."""
    file, screen = _events_path(path, ".json"), profile.screen
    ours = {
        "ScreenDistance": round(profile.distance_mm / 1000, 3),
        "ScreenOrigin": ["top", "left"],
        "ScreenResolution": [screen.width_px, screen.height_px],
        "ScreenSize": [screen.width_mm / 1000, screen.height_mm / 1000],
    }
    try:
        text = file.read_text(encoding="utf-8-sig") if file.exists() else "{}"
        sidecar = msgspec.json.decode(text, type=dict[str, Any])
        presentation = ours | msgspec.convert(sidecar.get("StimulusPresentation", {}), dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise GazelineError(f"{file}: not a readable BIDS sidecar: {error}") from error
    for key in ("ScreenOrigin", "ScreenResolution"):
        if presentation[key] != ours[key]:
            raise GazelineError(
                f"{file}: has {key} {presentation[key]}, and the gaze has {ours[key]}; correct or remove it"
            )
    return sidecar | {"StimulusPresentation": presentation}
