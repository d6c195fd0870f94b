"""How a stored picture is turned upright. Pixels and intrinsics turn together."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Pixels
from gazeline.geometry.camera import Camera
from gazeline.geometry.pictures import Picture


@dataclass(frozen=True)
class Orientation:
    """One of the eight that EXIF and video tags can state; the steps apply in this order."""

    transposed: bool = False
    flipped_x: bool = False
    flipped_y: bool = False

    def apply(self, stored: Pixels) -> Pixels:
        """The upright picture."""
        return self._flip(cv2.transpose(stored) if self.transposed else stored)

    def undo(self, upright: Pixels) -> Pixels:
        """The stored picture."""
        return cv2.transpose(self._flip(upright)) if self.transposed else self._flip(upright)

    def size(self, width_px: int, height_px: int) -> tuple[int, int]:
        """The upright size from the stored one, or the reverse."""
        return (height_px, width_px) if self.transposed else (width_px, height_px)

    def turn_camera(self, camera: Camera, width_px: int, height_px: int) -> Camera:
        """Intrinsics of the stored picture as those of the upright one, which has the given size."""
        fx, fy, cx, cy = camera.fx_px, camera.fy_px, camera.cx_px, camera.cy_px
        # In OpenCV's order, terms 2 and 3 are the tangential ones along y and x, and 8-11 the thin prism's.
        lens = np.zeros(14)
        lens[: len(camera.distortion)] = camera.distortion
        along_x, along_y = [3, 8, 9], [2, 10, 11]
        if self.transposed:
            fx, fy, cx, cy = fy, fx, cy, cx
            lens[along_x + along_y] = lens[along_y + along_x]
        if self.flipped_x:
            cx = width_px - 1 - cx
            lens[along_x] *= -1
        if self.flipped_y:
            cy = height_px - 1 - cy
            lens[along_y] *= -1
        return Camera(fx, fy, cx, cy, width_px, height_px, tuple(lens[: len(camera.distortion)].tolist()))

    def _flip(self, picture: Pixels) -> Pixels:
        if not (self.flipped_x or self.flipped_y):
            return picture
        return cv2.flip(picture, -1 if self.flipped_x and self.flipped_y else int(self.flipped_x))


UPRIGHT = Orientation()


class TurnedPicture:
    """A stored picture seen upright. Only the parts that are asked for are turned."""

    def __init__(self, stored: Picture, orientation: Orientation) -> None:
        self.shape = (*orientation.size(*stored.shape[:2]), *stored.shape[2:])
        self._stored, self._orientation = stored, orientation

    def __getitem__(self, rows_and_columns: tuple[slice, slice], /) -> Pixels:
        turn, spans = self._orientation, []
        for span, length, flipped in zip(
            rows_and_columns, self.shape, (turn.flipped_y, turn.flipped_x), strict=False
        ):
            start, stop, _ = span.indices(length)
            spans.append(slice(length - stop, length - start) if flipped else slice(start, stop))
        rows, columns = spans[::-1] if turn.transposed else spans
        return turn.apply(self._stored[rows, columns])
