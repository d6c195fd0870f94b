"""Results drawn on their pictures: an arrow from each eye, and each face's identity."""

import cmath
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import cv2

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.media.frames import Frame
from gazeline.media.sources import is_image
from gazeline.results import Face, FrameResult

_COLOURS = ((0, 230, 118), (255, 196, 0), (64, 196, 255), (255, 82, 162), (179, 136, 255), (255, 110, 64))
_OUTLINE = (20, 20, 20)
_ARROW_EYE_DISTANCES = 2.5
_FRACTION_BITS = 4
_SLIDE_S = 0.5
"""How long each still is shown in a video."""


def draw_overlay(rgb: Pixels, result: FrameResult) -> Pixels:
    """A copy of the picture with its faces marked. An arrow shrinks to a dot for a look into the camera."""
    picture = rgb.copy()
    for face in result.faces:
        _draw_face(picture, face)
    return picture


def _draw_face(picture: Pixels, face: Face) -> None:
    right = complex(face.right_eye_x_px or 0, face.right_eye_y_px or 0)
    left = complex(face.left_eye_x_px or 0, face.left_eye_y_px or 0)
    x_mm, y_mm, z_mm = face.origin_x_mm or 0, face.origin_y_mm or 0, face.origin_z_mm or math.inf
    size_px = abs(left - right) / max(math.cos(math.radians(face.head_yaw_deg or 0)), 0.5)
    colour, width = _COLOURS[face.face % len(_COLOURS)], max(round(size_px / 45), 1)
    strokes = []
    if face.gaze_x is not None and face.gaze_y is not None and face.gaze_z is not None:
        # How the picture of a point moves as it leaves the eye along the gaze.
        seen = complex(face.gaze_x, face.gaze_y) - face.gaze_z * complex(x_mm, y_mm) / z_mm
        arrow = seen * size_px * _ARROW_EYE_DISTANCES
        barb = -arrow * min(0.4, 0.2 * size_px / max(abs(arrow), 1))
        for eye in (right, left):
            tip = eye + arrow
            strokes += [(eye, tip), (tip, tip + barb * (0.9 + 0.45j)), (tip, tip + barb * (0.9 - 0.45j))]
    for ink, thickness in ((_OUTLINE, width + 2), (colour, width)):
        for start, end in strokes:
            cv2.line(picture, _fixed(start), _fixed(end), ink, thickness, cv2.LINE_AA, _FRACTION_BITS)
    label = str(face.face) if face.status == "ok" else f"{face.face} {face.status.replace('_', ' ')}"
    forehead = (left + right) / 2 + cmath.rect(0.9 * size_px, math.radians((face.head_roll_deg or 0) - 90))
    _draw_label(picture, label, forehead, max(size_px / 130, 0.4), colour)


def _draw_label(picture: Pixels, text: str, centre: complex, scale: float, colour: tuple[int, ...]) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    margin = max(height // 4, 2)
    x, y = round(centre.real - width / 2), max(round(centre.imag), height + margin)
    cv2.rectangle(picture, (x - margin, y - height - margin), (x + width + margin, y + margin), colour, -1)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, _OUTLINE, 1, cv2.LINE_AA)


def _fixed(point: complex) -> tuple[int, int]:
    return round(point.real * 2**_FRACTION_BITS), round(point.imag * 2**_FRACTION_BITS)


class Overlay(Protocol):
    """What `open_overlay` gives."""

    def write(self, frame: Frame, result: FrameResult) -> None:
        """Draw a result on its frame, and add that to the file."""


class _Still:
    def __init__(self, path: Path) -> None:
        self._path = path

    def write(self, frame: Frame, result: FrameResult) -> None:
        from gazeline.media.images import write_image

        if frame.index:
            raise GazelineError(
                f"{self._path}: a picture cannot hold a video's overlay; end the name in .mp4"
            )
        write_image(self._path, draw_overlay(frame.rgb, result))


class _Video:
    def __init__(self, path: Path) -> None:
        from gazeline.media.video_writer import VideoWriter

        self.writer = VideoWriter(path)
        self._stills = 0

    def write(self, frame: Frame, result: FrameResult) -> None:
        time_s = self._stills * _SLIDE_S if frame.time_s is None else frame.time_s
        self._stills += frame.time_s is None
        self.writer.write(draw_overlay(frame.rgb, result), time_s)


@contextmanager
def open_overlay(path: Path) -> Iterator[Overlay]:
    """A picture or a video, by the name's ending."""
    if is_image(path):
        yield _Still(path)
    else:
        video = _Video(path)
        with video.writer:
            yield video
