"""The screen as a rectangle of pixels with a physical size."""

import math
import re
from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.errors import GazelineError

MAX_SIDE_PX = 32_768
_SIDE_RANGE_MM = (40, 30_000)
_NUMBER = r"\s*(\d{1,6}(?:[.,]\d+)?)\s*"


class SizeError(GazelineError, ValueError):
    """As a ValueError, it is reported with the file's name when a profile is read."""


@dataclass(frozen=True)
class Screen:
    """The size of the lit area, as it is turned during use. Pixels count from its top-left corner."""

    width_px: int
    height_px: int
    width_mm: float
    height_mm: float

    def __post_init__(self) -> None:
        least_mm, most_mm = _SIDE_RANGE_MM
        if not all(0 < side <= MAX_SIDE_PX for side in (self.width_px, self.height_px)):
            raise SizeError(f"a screen of {self}: each side must have 1 to {MAX_SIDE_PX} pixels")
        if not all(least_mm <= side <= most_mm for side in (self.width_mm, self.height_mm)):
            raise SizeError(f"a screen of {self} is implausible; give its size in millimetres")
        if not 2 / 3 < self.mm_per_px[0] / self.mm_per_px[1] < 3 / 2:
            raise SizeError(f"a screen of {self} has two shapes; give both sizes as width x height")

    @classmethod
    def parse(cls, size_px: str, size_mm: str) -> "Screen":
        """From sizes as people type them: `1920x1080` and `531x298.5`."""
        return cls(*parse_size_px(size_px), *_parse_size(size_mm))

    def __str__(self) -> str:
        return f"{self.width_px}x{self.height_px} px and {self.width_mm:g}x{self.height_mm:g} mm"

    @property
    def size_px(self) -> Floats:
        """Width and height."""
        return np.array([self.width_px, self.height_px])

    @property
    def mm_per_px(self) -> Floats:
        """A pixel's width and height."""
        return np.array([self.width_mm / self.width_px, self.height_mm / self.height_px])

    @property
    def diagonal_mm(self) -> float:
        """From corner to corner."""
        return math.hypot(self.width_mm, self.height_mm)

    def to_mm(self, point_px: Floats) -> Floats:
        """(..., 2) pixels to millimetres right of and below the centre."""
        point_mm: Floats = (point_px - self.size_px / 2) * self.mm_per_px
        return point_mm

    def to_px(self, point_mm: Floats) -> Floats:
        """The inverse of `to_mm`."""
        point_px: Floats = point_mm / self.mm_per_px + self.size_px / 2
        return point_px

    def contains(self, point_px: Floats) -> Indices:
        """Which (..., 2) points lie on the screen."""
        return np.asarray(((point_px >= 0) & (point_px <= self.size_px)).all(axis=-1))


def parse_size_px(text: str) -> tuple[int, int]:
    """`1920x1080` as two whole numbers."""
    width_px, height_px = _parse_size(text)
    if width_px % 1 or height_px % 1 or not (width_px and height_px):
        raise SizeError(f"a screen of {text!r} pixels: give whole numbers above zero")
    return int(width_px), int(height_px)


def _parse_size(text: str) -> tuple[float, float]:
    size = re.fullmatch(rf"{_NUMBER}[xX*\u00d7]{_NUMBER}", text)
    if not size:
        raise SizeError(f"a screen of {text!r}: give width and height with an x between, as in 1920x1080")
    return float(size[1].replace(",", ".")), float(size[2].replace(",", "."))
