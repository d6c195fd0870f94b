"""Pictures that are sampled where a face is, since converting a whole frame costs more than its gaze."""

import copy
from functools import cached_property, lru_cache
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.orientation import UPRIGHT, Orientation


class Picture:
    """An upright view of a grey or RGB array. Maps between pixels are 3x3."""

    def __init__(self, stored: Pixels) -> None:
        self.levels = stored
        """Stored pixels whose grey is the picture's, up to a gain and an offset."""
        self._to_levels: Floats | None = None
        self.height_px: int = stored.shape[0]
        self.width_px: int = stored.shape[1]
        self._turns: tuple[Orientation, ...] = ()

    def turned(self, orientation: Orientation) -> Self:
        """The same pixels, seen another way."""
        if orientation == UPRIGHT:
            return self
        turned = copy.copy(self)
        vars(turned).pop("rgb", None)
        turned.width_px, turned.height_px = orientation.size(self.width_px, self.height_px)
        turned._to_levels = self.onto_levels(orientation.to_stored(turned.width_px, turned.height_px))
        turned._turns += (orientation,)
        return turned

    def onto_levels(self, to_picture: Floats) -> Floats:
        """A map to the picture's pixels as one to those of `levels`."""
        return to_picture if self._to_levels is None else self._to_levels @ to_picture

    @cached_property
    def rgb(self) -> Pixels:
        """All of it."""
        pixels = self._unturned()
        for turn in self._turns:
            pixels = turn.apply(pixels)
        return pixels

    def sample(self, to_picture: Floats, size: int) -> Pixels:
        """A square of RGB through an affine map, black outside the picture."""
        return warp_affine(self.levels, self.onto_levels(to_picture), (size, size))

    def sample_grey(self, to_picture: Floats, size: tuple[int, int]) -> Pixels:
        """Like `sample`, of 8-bit brightness, in this width and height."""
        return grey_of(warp_affine(self.levels, self.onto_levels(to_picture), size))

    def _unturned(self) -> Pixels:
        return self.levels


def grey_of(picture: Floats | Pixels) -> NDArray[Any]:
    """The grey levels of a grey or RGB picture."""
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture


def similarity(origin_px: complex, step_px: complex) -> Floats:
    """The map that puts the first pixel at `origin_px`, and its neighbour a step on; both are x + iy."""
    cos, sin = step_px.real, step_px.imag
    return np.array([[cos, -sin, origin_px.real], [sin, cos, origin_px.imag], [0, 0, 1]])


@lru_cache(maxsize=32)
def rescaling(across: float, down: float) -> Floats:
    """The map to the pixels of a picture that has so many times as many, between the same edges."""
    return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])


def warp_affine(pixels: Pixels, to_pixels: Floats, size: tuple[int, int], outside: int = 0) -> Pixels:
    """Bilinear samples, in an array of this width and height."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, to_pixels[:2], size, flags=flags, borderValue=outside)
