"""One picture with its place in time."""

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.geometry.orientation import UPRIGHT, Orientation

MAX_SIDE_PX = 32_000


class Frame:
    """An upright RGB picture. A still has index 0 and no time."""

    def __init__(
        self,
        rgb: Pixels,
        index: int = 0,
        time_s: float | None = None,
        source: str = "",
        orientation: Orientation = UPRIGHT,
    ) -> None:
        self._rgb = rgb
        self.height_px: int = rgb.shape[0]
        self.width_px: int = rgb.shape[1]
        self.index, self.time_s, self.source = index, time_s, source
        self.orientation = orientation
        """What was done to the stored picture, which a camera file describes."""

    @property
    def rgb(self) -> Pixels:
        """The whole (height, width, 3) picture."""
        return self._rgb

    def unmirrored(self) -> "Frame":
        """This frame with left and right swapped back, as the camera saw it."""
        rgb = Orientation(flipped_x=True).apply(self.rgb)
        return Frame(rgb, self.index, self.time_s, self.source, self.orientation)


def refuse_huge_picture(source: object, width_px: int, height_px: int, max_pixels: int) -> None:
    """Stop before a picture past the stated limit is decoded."""
    if width_px * height_px > max_pixels or max(width_px, height_px) > MAX_SIDE_PX:
        raise GazelineError(
            f"{source}: {width_px}x{height_px} is past the limit of {max_pixels // 10**6} megapixels "
            f"and {MAX_SIDE_PX} pixels a side; scale it down"
        )
