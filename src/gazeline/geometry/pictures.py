"""Pictures that are read a part at a time, since a face is often a tenth of its frame."""

from typing import Protocol

from gazeline.arrays import Pixels


class Picture(Protocol):
    """An array of pixels, or something that makes only those that are asked for."""

    @property
    def shape(self) -> tuple[int, ...]:
        """Height, width and, unless grey, channels."""

    def __getitem__(self, rows_and_columns: tuple[slice, slice], /) -> Pixels: ...


def part_around(picture: Picture, x_px: float, y_px: float, reach_px: float) -> tuple[Pixels, int, int]:
    """The pixels within reach of a point on each axis, at least one, and their left and top."""
    height_px, width_px = picture.shape[:2]
    left = min(max(int(x_px - reach_px) - 1, 0), width_px - 1)
    top = min(max(int(y_px - reach_px) - 1, 0), height_px - 1)
    right, bottom = max(int(x_px + reach_px) + 3, left + 1), max(int(y_px + reach_px) + 3, top + 1)
    return picture[top:bottom, left:right], left, top
