"""EYEDIAP (Funes Mora, Monay and Odobez): VGA video, with tables in metres in a world frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.datasets.public.files import lines_of, locate, named_if_damaged, numbers
from gazeline.datasets.reading import Reading, Request, UnusableError
from gazeline.datasets.samples import cut_parts, sample_of
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.errors import GazelineError
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import MODEL_EYE_DISTANCE_MM
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import AngleMeaning
from gazeline.media.frames import Frame
from gazeline.media.video import read_video

_FRAME_STEP = 15
_HEAD_AXES = np.diag([1.0, -1.0, -1.0])
"""Its heads have y up and z out of the face."""
_STATES = {"BK": "a blink", "NL": "not looking at the target"}


@dataclass(frozen=True)
class _Calibration:
    camera: Camera
    to_world: Floats
    position_m: Floats

    def to_camera_mm(self, world_m: Floats) -> Floats:
        points_mm: Floats = 1000 * (world_m - self.position_m) @ self.to_world
        return points_mm


def _read_calibration(path: Path) -> _Calibration:
    parts = re.split(r"\[(\w+)\]", path.read_text(encoding="utf-8", errors="replace"))
    sections = {
        name: body.replace(";", " ").split() for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }
    with named_if_damaged(path, UnusableError):
        fx_px, _, cx_px, _, fy_px, cy_px, *_ = numbers(sections["intrinsics"], 9).tolist()
        to_world, position_m = numbers(sections["R"], 9).reshape(3, 3), numbers(sections["T"], 3)
    return _Calibration(Camera(fx_px, fy_px, cx_px, cy_px), to_world, position_m)


class _Table:
    """Rows by frame index."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        rows = (line.rstrip(";").split(";") for _, line in lines_of(path))
        self._rows = {index.strip(): fields for index, *fields in rows}

    def last(self, count: int, frame: int) -> Floats:
        fields = self._rows.get(str(frame), [])
        if len(fields) < count or not (values := numbers(fields[-count:], count)).any():
            raise UnusableError(f"no values in {self._name}")
        return values


def _bad_states(path: Path) -> dict[int, str]:
    """A line ends in its state, and starts with its frame's index or else is that frame's line."""
    states = {}
    for number, line in lines_of(path) if path.is_file() else ():
        fields = re.split(r"[;,\s]+", line)
        if fields[-1] in _STATES:
            states[int(fields[0]) if fields[0].isdecimal() else number - 1] = _STATES[fields[-1]]
    return states


def _readable_frames(video: Path, request: Request) -> Iterator[Frame]:
    try:
        yield from read_video(video)
    except GazelineError as error:
        request.skip("the rest of a damaged video", error)


def _session_samples(session: Path, request: Request, info: StoreInfo) -> Iterator[Sample]:
    calibration = _read_calibration(session / "rgb_vga_calibration.txt")
    on_screen = "_FT_" not in session.name
    heads, eyes = _Table(session / "head_pose.txt"), _Table(session / "eye_tracking.txt")
    targets = _Table(session / ("screen_coordinates.txt" if on_screen else "ball_tracking.txt"))
    bad_states = _bad_states(session / "gaze_state.txt")
    for frame in _readable_frames(session / "rgb_vga.mov", request):
        if frame.index % _FRAME_STEP and not request.every_image:
            continue
        with request.skipping(f"{session}, frame {frame.index}"):
            if frame.index in bad_states:
                raise UnusableError(bad_states[frame.index])
            rotation = calibration.to_world.T @ heads.last(12, frame.index)[:9].reshape(3, 3) @ _HEAD_AXES
            eyes_mm = calibration.to_camera_mm(eyes.last(6, frame.index).reshape(2, 3))
            right_mm, left_mm = eyes_mm[np.argsort(eyes_mm @ rotation[:, 0])]
            target_m = targets.last(3, frame.index)
            # Screen targets alone are given in the camera's frame.
            target_mm = 1000 * target_m if on_screen else calibration.to_camera_mm(target_m)
            # Growing the scene about the camera keeps every angle, and gives patches the standard scale.
            growth = MODEL_EYE_DISTANCE_MM / np.linalg.norm(left_mm - right_mm)
            pose = HeadPose(rotation, growth * right_mm, growth * left_mm)
            parts = cut_parts(frame.rgb, calibration.camera, pose, growth * target_mm, info)
            yield sample_of(f"p{session.name.partition('_')[0]}", parts, info)


def read_eyediap(request: Request) -> Reading:
    """Every 15th frame of the screen sessions, unless others are asked for."""
    pattern = request.sessions or "*_[CD]S_*"
    sessions = [
        path.parent for path in locate(request.data, "*/rgb_vga.mov") if fnmatch(path.parent.name, pattern)
    ]
    if not sessions:
        raise GazelineError(f"{request.data}: no session is named like {pattern}; change --sessions")
    info = StoreInfo("eyediap", "non-commercial", AngleMeaning(), request.eye(), request.face())
    return info, (sample for session in sessions for sample in _session_samples(session, request, info))
