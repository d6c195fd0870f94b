"""One picture with its place in time."""

import cv2
import numpy as np

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.geometry.orientation import UPRIGHT, Orientation
from gazeline.geometry.pictures import Picture

MAX_SIDE_PX = 32_000
MAX_IMAGE_PIXELS = 120_000_000


class Frame:
    """An upright RGB picture. A still has index 0 and no time."""

    def __init__(
        self,
        picture: Picture | Pixels,
        index: int = 0,
        time_s: float | None = None,
        source: str = "",
        orientation: Orientation = UPRIGHT,
    ) -> None:
        self.picture = picture if isinstance(picture, Picture) else Picture(picture)
        self.width_px, self.height_px = self.picture.width_px, self.picture.height_px
        self.index, self.time_s, self.source = index, time_s, source
        self.orientation = orientation
        """What was done to the stored picture, which a camera file describes."""

    @property
    def rgb(self) -> Pixels:
        """The whole (height, width, 3) picture."""
        return self.picture.rgb

    def unmirrored(self) -> "Frame":
        """This frame with left and right swapped back, as the camera saw it."""
        flipped = self.picture.turned(Orientation(flipped_x=True))
        return Frame(flipped, self.index, self.time_s, self.source, self.orientation)


def as_rgb(picture: Pixels) -> Pixels:
    """A caller's 8-bit RGB, RGBA or grey array as contiguous RGB."""
    picture = np.ascontiguousarray(picture)
    channels = picture.shape[2] if picture.ndim == 3 else 1 if picture.ndim == 2 else 0
    if picture.dtype != np.uint8 or channels not in (1, 3, 4) or not picture.size:
        raise GazelineError(
            f"a picture must be a uint8 array of (height, width, 3), not {picture.dtype} of {picture.shape}"
        )
    refuse_huge_picture("the picture", picture.shape[1], picture.shape[0], MAX_IMAGE_PIXELS)
    if channels == 3:
        return picture
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB if channels == 1 else cv2.COLOR_RGBA2RGB)


def refuse_huge_picture(source: object, width_px: int, height_px: int, max_pixels: int) -> None:
    """Stop before a picture past the stated limit is decoded."""
    if width_px * height_px > max_pixels or max(width_px, height_px) > MAX_SIDE_PX:
        raise GazelineError(
            f"{source}: {width_px}x{height_px} is past the limit of {max_pixels // 10**6} megapixels "
            f"and {MAX_SIDE_PX} pixels a side; scale it down"
        )
