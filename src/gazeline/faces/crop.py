"""A tilted square of a picture, as the face networks take it."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.pictures import Picture, part_around


class Crop(NamedTuple):
    """Its centre, its side, and its clockwise roll."""

    x_px: float
    y_px: float
    side_px: float
    roll_rad: float = 0.0

    def to_image(self, size: int) -> Floats:
        """The 2x3 map from the pixels of a `size` by `size` cut to those of the picture."""
        step_px, middle = self.side_px / size, (size - 1) / 2
        cos, sin = step_px * math.cos(self.roll_rad), step_px * math.sin(self.roll_rad)
        return np.array(
            [[cos, -sin, self.x_px - middle * (cos - sin)], [sin, cos, self.y_px - middle * (sin + cos)]]
        )

    def points_to_image(self, points: Floats, size: int) -> Floats:
        """(n, 3) points of a cut, with depth, in the picture's pixels."""
        turn, shift = self._with_depth(size)
        points_px: Floats = points @ turn + shift
        return points_px

    def points_from_image(self, points_px: Floats, size: int) -> Floats:
        """The inverse of `points_to_image`."""
        turn, shift = self._with_depth(size)
        points: Floats = (points_px - shift) @ turn.T * (size / self.side_px) ** 2
        return points

    def _with_depth(self, size: int) -> tuple[Floats, Floats]:
        (cos, _, x_px), (sin, _, y_px) = self.to_image(size).tolist()
        rows = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, self.side_px / size], [x_px, y_px, 0]])
        return rows[:3], rows[3]

    def cut(self, image: Picture, size: int, max_density: int = 1) -> Pixels:
        """Sample it, black outside the picture. A density above one averages, so large faces do not alias."""
        density = min(max(round(self.side_px / size), 1), max_density)
        dense = size * density
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        reach_px = self.side_px / 2 * (abs(math.cos(self.roll_rad)) + abs(math.sin(self.roll_rad)))
        part, left, top = part_around(image, self.x_px, self.y_px, reach_px)
        in_part = Crop(self.x_px - left, self.y_px - top, self.side_px, self.roll_rad)
        cut = cv2.warpAffine(part, in_part.to_image(dense), (dense, dense), flags=flags)
        return cut if density == 1 else cv2.resize(cut, (size, size), interpolation=cv2.INTER_AREA)

    def offset_from(self, other: "Crop") -> float:
        """The distance between the centres, in sides of the larger."""
        return math.hypot(self.x_px - other.x_px, self.y_px - other.y_px) / max(self.side_px, other.side_px)

    def change_from(self, other: "Crop") -> float:
        """About how far a point of the face moves between the two, in sides."""
        turn_rad = math.remainder(self.roll_rad - other.roll_rad, math.tau)
        return self.offset_from(other) + math.hypot(math.log(self.side_px / other.side_px), turn_rad) / 3

    def same_face(self, other: "Crop") -> bool:
        """Whether the two are too close to be of different faces."""
        return self.offset_from(other) < 0.25
