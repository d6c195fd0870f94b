"""What the page sends: frames as binary messages, and commands as JSON."""

import io
import math
import struct
import warnings
from typing import Annotated

import cv2
import msgspec
import numpy as np
from PIL import Image

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.media.frames import refuse_huge_picture

MAX_MESSAGE_BYTES = 8 << 20
MAX_FRAME_PIXELS = 9_000_000
"""4K has 8.3 million."""

_TIME = struct.Struct("<d")
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class ShownTarget(msgspec.Struct):
    """A place, in shares of the screen's width and height, and when a target stood there."""

    place: tuple[_Share, _Share]
    start_s: float
    end_s: float


class Targets(msgspec.Struct):
    """A round of targets, which the frames just sent were looking at."""

    screen_px: tuple[int, int]
    targets: Annotated[list[ShownTarget], msgspec.Meta(min_length=1, max_length=100)]


class Calibrate(Targets, tag="calibrate"):
    """Fit a new profile."""

    screen_mm: tuple[float, float]


class Validate(Targets, tag="validate"):
    """Measure the profile's accuracy and precision."""


class CorrectDrift(Targets, tag="correct_drift"):
    """Move the profile's offset."""


class ChooseModel(msgspec.Struct, tag="choose_model"):
    """Use one of the models on offer."""

    name: str


class ForgetProfile(msgspec.Struct, tag="forget_profile"):
    """The camera is another one now."""


class StartRecording(msgspec.Struct, tag="start_recording"):
    """Begin a table, and with `video` keep the pictures too."""

    video: bool = False


class StopRecording(msgspec.Struct, tag="stop_recording"):
    """Finish the files."""


Command = Calibrate | Validate | CorrectDrift | ChooseModel | ForgetProfile | StartRecording | StopRecording
_COMMANDS = msgspec.json.Decoder(Command)


def read_command(text: str) -> Command:
    """Parse a text message."""
    try:
        command: Command = _COMMANDS.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GazelineError(f"not a command: {error}") from error
    return command


def read_frame_time_s(message: bytes) -> float:
    """A frame begins with its capture time in Unix seconds, as a little-endian double."""
    time_s: float = _TIME.unpack_from(message)[0] if len(message) >= _TIME.size else math.nan
    if not math.isfinite(time_s):
        raise GazelineError("a frame must begin with its time")
    return time_s


def read_frame_picture(message: bytes) -> Pixels:
    """The JPEG that follows the time, as RGB."""
    jpeg = message[_TIME.size :]
    try:
        # Pillow reads the size without decoding, and OpenCV decodes faster.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as header,
        ):
            refuse_huge_picture("the camera's picture", *header.size, MAX_FRAME_PIXELS)
        rgb = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
    except (OSError, Image.DecompressionBombError):
        rgb = None
    if rgb is None:
        raise GazelineError("the camera's picture is not a readable JPEG")
    return rgb
