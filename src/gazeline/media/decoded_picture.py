"""A decoded frame that becomes RGB only where it is looked at."""

from collections.abc import Callable

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from gazeline.arrays import Pixels

_PLANAR_420 = ("yuv420p", "yuvj420p")
_GRID_PX = 64
"""Parts are widened to this grid, so that few sizes occur and each keeps its converter."""


class DecodedPicture:
    """A part has exactly the values that converting the whole frame gives."""

    def __init__(
        self, frame: av.VideoFrame, width_px: int, converter_for: Callable[[int, int], VideoReformatter]
    ) -> None:
        self.shape = (frame.height, width_px, 3)
        self._frame, self._converter_for = frame, converter_for
        self._parts: list[tuple[int, int, Pixels]] = []

    def __getitem__(self, rows_and_columns: tuple[slice, slice], /) -> Pixels:
        top, bottom, _ = rows_and_columns[0].indices(self.shape[0])
        left, right, _ = rows_and_columns[1].indices(self.shape[1])
        for y, x, rgb in self._parts:
            if y <= top and x <= left and bottom <= y + rgb.shape[0] and right <= x + rgb.shape[1]:
                break
        else:
            self._parts.append(self._convert(top, bottom, left, right))
            y, x, rgb = self._parts[-1]
        return rgb[top - y : bottom - y, left - x : right - x]

    def _convert(self, top: int, bottom: int, left: int, right: int) -> tuple[int, int, Pixels]:
        frame, (height_px, width_px, _) = self._frame, self.shape
        top, left = top - top % _GRID_PX, left - left % _GRID_PX
        rows = min(bottom + -bottom % _GRID_PX, height_px) - top
        columns = min(right + -right % _GRID_PX, width_px) - left
        # Only here does FFmpeg convert each pixel without regard to its neighbours.
        plain = (
            frame.format.name in _PLANAR_420
            and width_px == frame.width
            and not (height_px % 2 or width_px % 8)
        )
        if plain and rows * columns < height_px * width_px / 2:
            frame = _cropped(frame, top, left, rows, columns)
        else:
            top, left, rows, columns = 0, 0, height_px, width_px
        rgb = self._converter_for(rows, columns).reformat(frame, columns, format="rgb24", threads=1)
        return top, left, rgb.to_ndarray()


def _cropped(frame: av.VideoFrame, top: int, left: int, rows: int, columns: int) -> av.VideoFrame:
    part = av.VideoFrame(columns, rows, frame.format.name)
    part.colorspace, part.color_range = frame.colorspace, frame.color_range
    for source, target, step in zip(frame.planes, part.planes, (1, 2, 2), strict=True):
        _array(target)[:] = _array(source)[top // step :, left // step :][: target.height, : target.width]
    return part


def _array(plane: av.video.plane.VideoPlane) -> Pixels:
    return np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
