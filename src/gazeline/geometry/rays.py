"""Gaze rays, and where they meet a plane."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.geometry.angles import angles_from_direction, head_angles, rotation_from_angles
from gazeline.geometry.normalization import normalize_direction, normalizing_rotation

RAY_COLUMNS = (
    "origin_x_mm",
    "origin_y_mm",
    "origin_z_mm",
    "gaze_x",
    "gaze_y",
    "gaze_z",
    "head_pitch_deg",
    "head_yaw_deg",
    "head_roll_deg",
)


@dataclass(frozen=True)
class Rays:
    """n gaze rays, each with its angles as a level camera aimed at the eyes sees them.

    A network sees them so, and there its errors and the person's offset stay put as the head moves.
    """

    origin_mm: Floats
    """(n, 3) in the real camera's frame."""
    to_virtual: Floats
    """(n, 3, 3) from the real camera's frame to the virtual one's."""
    gaze_rad: Floats
    """(n, 2) pitch and yaw in the virtual camera; NaN without gaze."""
    head_rad: Floats
    """(n, 2) likewise; NaN where the head's pose is unknown."""

    @classmethod
    def in_camera(cls, origin_mm: Floats, direction: Floats, head_deg: Floats) -> "Rays":
        """From (n, 3) origins, directions, and head pitch, yaw and roll, all in the real camera's frame."""
        head_rad = np.radians(head_deg)
        head = rotation_from_angles(head_rad[:, :2], head_rad[:, 2])
        to_virtual = normalizing_rotation(origin_mm, np.where(np.isnan(head), np.eye(3), head))
        gaze_rad = angles_from_direction(normalize_direction(direction, to_virtual))
        return cls(origin_mm, to_virtual, gaze_rad, head_angles(to_virtual @ head))

    @classmethod
    def from_columns(cls, table: Mapping[str, Floats]) -> "Rays":
        """From the `RAY_COLUMNS` of a table."""
        return cls.from_rows(np.column_stack([table[column] for column in RAY_COLUMNS]))

    @classmethod
    def from_rows(cls, rows: Floats) -> "Rays":
        """From (n, 9) values of `RAY_COLUMNS`."""
        return cls.in_camera(rows[:, 0:3], rows[:, 3:6], rows[:, 6:9])

    def __len__(self) -> int:
        return len(self.origin_mm)

    def __getitem__(self, rows: Indices) -> "Rays":
        return Rays(self.origin_mm[rows], self.to_virtual[rows], self.gaze_rad[rows], self.head_rad[rows])

    @cached_property
    def known(self) -> Indices:
        """Which rays have a direction."""
        return np.asarray(np.isfinite(self.gaze_rad).all(axis=1))


def hit_plane_mm(origin_mm: Floats, direction: Floats) -> Floats:
    """(..., 2) x and y where rays from negative z meet the plane z = 0; NaN for those that never do."""
    approach = np.where((direction[..., 2] > 0) & (origin_mm[..., 2] < 0), direction[..., 2], np.nan)
    hit_mm: Floats = origin_mm[..., :2] - direction[..., :2] * (origin_mm[..., 2] / approach)[..., None]
    return hit_mm
