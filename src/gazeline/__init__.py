"""Gaze direction and point of regard from an ordinary camera."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# These libraries report usage on import unless told not to, and gazeline sends nothing.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from gazeline.errors import GazelineError as GazelineError
    from gazeline.geometry.camera import Camera as Camera
    from gazeline.geometry.camera_files import load_camera as load_camera
    from gazeline.media.images import read_image as read_image
    from gazeline.outputs.overlay import draw_overlay as draw_overlay
    from gazeline.outputs.reading import read_table as read_table
    from gazeline.outputs.table import open_table as open_table
    from gazeline.results import Face as Face
    from gazeline.results import FrameResult as FrameResult
    from gazeline.screen.calibration import Calibration as Calibration
    from gazeline.screen.display import Screen as Screen
    from gazeline.screen.profile import load_profile as load_profile
    from gazeline.screen.profile import save_profile as save_profile
    from gazeline.tracker import Tracker as Tracker
    from gazeline.tracker import track as track

# Imported on first use, so that `--help` is quick and training never loads OpenVINO.
_MODULE_OF_NAME = {
    "Calibration": "screen.calibration",
    "Camera": "geometry.camera",
    "Face": "results",
    "FrameResult": "results",
    "GazelineError": "errors",
    "Screen": "screen.display",
    "Tracker": "tracker",
    "draw_overlay": "outputs.overlay",
    "load_camera": "geometry.camera_files",
    "load_profile": "screen.profile",
    "open_table": "outputs.table",
    "read_image": "media.images",
    "read_table": "outputs.reading",
    "save_profile": "screen.profile",
    "track": "tracker",
}


def __dir__() -> list[str]:
    return sorted(_MODULE_OF_NAME)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF_NAME:
        raise AttributeError(f"module 'gazeline' has no attribute {name!r}")
    return getattr(import_module(f"gazeline.{_MODULE_OF_NAME[name]}"), name)
