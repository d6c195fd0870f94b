"""A tilted square of a picture, as the face networks take it."""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.pictures import Picture, similarity


class Crop(NamedTuple):
    """Its centre, its side, and its clockwise roll."""

    x_px: float
    y_px: float
    side_px: float
    roll_rad: float = 0.0

    def to_image(self, size: int) -> Floats:
        """The 3x3 map from the pixels of a `size` by `size` cut to those of the picture."""
        step_px, middle = cmath.rect(self.side_px / size, self.roll_rad), (size - 1) / 2
        return similarity(complex(self.x_px, self.y_px) - step_px * complex(middle, middle), step_px)

    def points_to_image(self, points: Floats, size: int) -> Floats:
        """(n, 3) points of a cut, with depth, in the picture's pixels."""
        (cos, _, x_px), (sin, _, y_px), _ = self.to_image(size).tolist()
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, self.side_px / size]])
        points_px: Floats = points @ turn + (x_px, y_px, 0)
        return points_px

    def cut(self, picture: Picture, size: int, max_density: int = 1) -> Pixels:
        """Sample it, black outside the picture. A density above one averages, so large faces do not alias."""
        density = min(max(round(self.side_px / size), 1), max_density)
        cut = picture.sample(self.to_image(size * density), size * density)
        return cut if density == 1 else cv2.resize(cut, (size, size), interpolation=cv2.INTER_AREA)

    def offset_from(self, other: "Crop") -> float:
        """The distance between the centres, in sides of the larger."""
        return math.hypot(self.x_px - other.x_px, self.y_px - other.y_px) / max(self.side_px, other.side_px)

    def change_from(self, other: "Crop") -> float:
        """About how far a point of the face moves between the two, in sides."""
        turn_rad = math.remainder(self.roll_rad - other.roll_rad, math.tau)
        return self.offset_from(other) + math.hypot(math.log(self.side_px / other.side_px), turn_rad) / 3

    def is_remnant_of(self, before: "Crop") -> bool:
        """Whether a face has shrunk as one does when it is half hidden, and the mesh fits what is left."""
        return self.side_px < 0.8 * before.side_px

    def same_face(self, other: "Crop") -> bool:
        """Whether the two are too close to be of different faces."""
        return self.offset_from(other) < 0.25
