"""Where a rendered head stands before the camera, and random looks and poses."""

from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.synthesis.person import Person

ANGLE_LIMIT_DEG = 47.0
"""Of head and gaze, on each axis, from the line of sight to the face."""


@dataclass(frozen=True)
class Placement:
    """A person's pose in the camera's frame, as the tracker reports it."""

    person: Person
    head_rotation: Floats
    origin_mm: Floats

    @property
    def model_rotation(self) -> Floats:
        """From the head model's frame to the camera's."""
        rotation: Floats = self.head_rotation @ self.person.face_axes.T
        return rotation

    def to_camera(self, points_mm: Floats) -> Floats:
        """Points of the head model's frame in the camera's."""
        moved: Floats = (points_mm - self.person.origin_mm) @ self.model_rotation.T + self.origin_mm
        return moved

    def to_model(self, points_mm: Floats) -> Floats:
        """The inverse of `to_camera`."""
        moved: Floats = (points_mm - self.origin_mm) @ self.model_rotation + self.person.origin_mm
        return moved


def random_target_mm(person: Person, rng: np.random.Generator) -> Floats:
    """A point in the head model's frame that the eyes can reach."""
    while True:
        pitch_deg, yaw_deg = rng.normal((-5, 0), (15, 19))
        if np.hypot((pitch_deg + 5) / 34, yaw_deg / 40) < 1:
            distance_mm = 1 / rng.uniform(1 / 2500, 1 / 300)
            target_mm: Floats = person.origin_mm + distance_mm * direction_from_angles(
                np.radians([pitch_deg, yaw_deg])
            )
            return target_mm


def random_head_rotation(person: Person, target_mm: Floats, rng: np.random.Generator) -> Floats:
    """A head rotation before a camera straight ahead, for which the gaze at a target stays within limits."""
    gaze = person.face_axes.T @ (target_mm - person.origin_mm)
    while True:
        head_deg = rng.normal((7, 0), (17, 21))
        rotation = rotation_from_angles(np.radians(head_deg), np.radians(rng.normal(0, 7)))
        gaze_deg = np.degrees(angles_from_direction(rotation @ gaze))
        if np.abs([head_deg, gaze_deg]).max() < ANGLE_LIMIT_DEG:
            return rotation
