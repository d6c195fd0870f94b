"""Pictures that are sampled where a face is, since converting a whole frame costs more than its gaze."""

import copy
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.orientation import UPRIGHT, Orientation

_IDENTITY = np.eye(3)


class Picture:
    """An upright view of a grey or RGB array. Maps between pixels are 3x3."""

    def __init__(self, stored: Pixels) -> None:
        self.levels = stored
        """Stored pixels whose grey is the picture's, up to a gain and an offset."""
        self.to_levels: Floats = _IDENTITY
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
        turned.to_levels = self.to_levels @ orientation.to_stored(turned.width_px, turned.height_px)
        turned._turns += (orientation,)
        return turned

    @cached_property
    def rgb(self) -> Pixels:
        """All of it."""
        pixels = self._unturned()
        for turn in self._turns:
            pixels = turn.apply(pixels)
        return pixels

    def sample(self, to_picture: Floats, size: int) -> Pixels:
        """A square of RGB through an affine map, black outside the picture."""
        return warp_affine(self.levels, self.to_levels @ to_picture, (size, size))

    def sample_grey(self, to_picture: Floats, size: int) -> Pixels:
        """Like `sample`, of 8-bit brightness."""
        return cv2.cvtColor(self.sample(to_picture, size), cv2.COLOR_RGB2GRAY)

    def _unturned(self) -> Pixels:
        return self.levels


def warp_affine(pixels: Pixels, to_pixels: Floats, size: tuple[int, int], outside: int = 0) -> Pixels:
    """Bilinear samples, in an array of this width and height."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, to_pixels[:2], size, flags=flags, borderValue=outside)
