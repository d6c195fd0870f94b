"""How a stored picture is turned upright. Pixels and intrinsics turn together."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.camera import Camera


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

    def to_stored(self, width_px: int, height_px: int) -> Floats:
        """The 3x3 map from the pixels of the upright picture, which has this size, to the stored one's."""
        x_row = [-1, 0, width_px - 1] if self.flipped_x else [1, 0, 0]
        y_row = [0, -1, height_px - 1] if self.flipped_y else [0, 1, 0]
        return np.array([y_row, x_row, [0, 0, 1]] if self.transposed else [x_row, y_row, [0, 0, 1]], float)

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
