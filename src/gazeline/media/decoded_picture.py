"""A decoded frame that stays in the decoder's planes: grey is its luma, and only samples become RGB."""

from collections.abc import Callable

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.pictures import Picture, rescaling, warp_affine

Converters = Callable[[int, int], VideoReformatter]
"""A converter for each width and height, since setting one up takes longer than using it."""

_BITS_OF_PLANAR = {
    f"yuv{kind}{chroma}p{suffix}": bits
    for chroma in (420, 422, 444)
    for kind, suffix, bits in (("", "", 8), ("j", "", 8), ("", "10le", 10))
}


def decoded_picture(frame: av.VideoFrame, width_px: int, converters: Converters) -> Picture:
    """The frame, stretched to `width_px` if its pixels are not square."""
    # A few codecs keep their rows from the bottom up.
    if frame.format.name in _BITS_OF_PLANAR and frame.planes[0].line_size > 0:
        return _PlanarPicture(frame, width_px, converters)
    return Picture(_to_rgb(frame, width_px, converters))


class _PlanarPicture(Picture):
    def __init__(self, frame: av.VideoFrame, width_px: int, converters: Converters) -> None:
        self._frame, self._stretched_px, self._converters = frame, width_px, converters
        self._extra_bits = _BITS_OF_PLANAR[frame.format.name] - 8
        super().__init__(self._array(frame.planes[0]))
        if width_px != self.width_px:
            self._to_levels, self.width_px = rescaling(self.width_px / width_px, 1), width_px

    def sample(self, to_picture: Floats, size: int) -> Pixels:
        frame, to_luma = self._frame, self.onto_levels(to_picture)
        cut = av.VideoFrame(size, size, frame.format.name)
        cut.colorspace, cut.color_range = frame.colorspace, frame.color_range
        black = 0 if frame.color_range == ColorRange.JPEG else 16
        for source, target, outside in zip(frame.planes, cut.planes, (black, 128, 128), strict=True):
            coarser = rescaling(target.width / size, target.height / size)
            self._array(target)[:] = warp_affine(
                self._array(source),
                coarser @ to_luma @ rescaling(size / target.width, size / target.height),
                (target.width, target.height),
                outside << self._extra_bits,
            )
        return _to_rgb(cut, size, self._converters)

    def sample_grey(self, to_picture: Floats, size: tuple[int, int]) -> Pixels:
        return cv2.convertScaleAbs(super().sample_grey(to_picture, size), alpha=0.5**self._extra_bits)

    def _unturned(self) -> Pixels:
        return _to_rgb(self._frame, self._stretched_px, self._converters)

    def _array(self, plane: av.video.plane.VideoPlane) -> Pixels:
        values: Pixels = np.frombuffer(memoryview(plane), "<u2" if self._extra_bits else "u1")
        return values.reshape(plane.height, -1)[:, : plane.width]


def _to_rgb(frame: av.VideoFrame, width_px: int, converters: Converters) -> Pixels:
    rgb = converters(width_px, frame.height).reformat(frame, width_px, format="rgb24", threads=1)
    return rgb.to_ndarray()
