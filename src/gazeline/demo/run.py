"""Tracking the shipped clip, and comparing the table with the clip's truth."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazeline.batch.inputs import Input
from gazeline.batch.one_table import track_to_table
from gazeline.batch.progress import Progress
from gazeline.batch.settings import Settings
from gazeline.errors import GazelineError
from gazeline.geometry.angles import angular_error_deg
from gazeline.outputs.reading import read_table
from gazeline.spreadsheet import read_sheet

CLIP_FOLDER = Path(__file__).with_name("clip")


@dataclass(frozen=True)
class DemoResult:
    """The files written, and how near the truth they are."""

    table: Path
    overlay: Path
    frames: int
    frames_with_gaze: int
    error_deg: float


def run_demo(folder: Path, model: str = "default") -> DemoResult:
    """Write the clip's table and overlay into `folder`."""
    table, overlay = folder / "demo.csv", folder / "demo-overlay.mp4"
    settings = Settings(model, camera=CLIP_FOLDER / "camera.yaml", max_faces=1)
    settings.check()
    with closing(Progress()) as progress:
        if track_to_table([Input("clip.mp4", CLIP_FOLDER / "clip.mp4", overlay)], table, settings, progress):
            raise GazelineError(f"{folder}: the demo did not finish")
    rows = read_table(table)
    truth = read_sheet(CLIP_FOLDER / "truth.csv")
    true_deg = np.array([(row.number("gaze_pitch_deg"), row.number("gaze_yaw_deg")) for row in truth])
    found_deg = np.column_stack([rows["pitch_deg"], rows["yaw_deg"]])
    error_deg = angular_error_deg(np.radians(found_deg), np.radians(true_deg))[rows["status"] == "ok"]
    return DemoResult(table, overlay, len(true_deg), len(error_deg), float(error_deg.mean()))
