"""A pinhole camera with OpenCV's lens model."""

import math
from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats

ASSUMED_DIAGONAL_FOV_DEG = 72.0
"""Typical of laptop and phone front cameras; MPIIGaze's laptop has 73."""


@dataclass(frozen=True)
class Camera:
    """Intrinsics. The size is that of the pictures that they hold for, if known."""

    fx_px: float
    fy_px: float
    cx_px: float
    cy_px: float
    width_px: int | None = None
    height_px: int | None = None
    distortion: tuple[float, ...] = ()

    @classmethod
    def assumed(cls, width_px: int, height_px: int, fov_deg: float = ASSUMED_DIAGONAL_FOV_DEG) -> "Camera":
        """A centred camera without distortion, from its diagonal field of view."""
        focal_px = math.hypot(width_px, height_px) / 2 / math.tan(math.radians(fov_deg) / 2)
        return cls(focal_px, focal_px, (width_px - 1) / 2, (height_px - 1) / 2, width_px, height_px)

    @property
    def matrix(self) -> Floats:
        """The 3x3 camera matrix."""
        return np.array([[self.fx_px, 0, self.cx_px], [0, self.fy_px, self.cy_px], [0, 0, 1.0]])
