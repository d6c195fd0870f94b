"""Directions and their angles. Positive pitch is up; positive yaw is toward the image's left."""

import numpy as np

from gazeline.arrays import Floats


def unit(vectors: Floats) -> Floats:
    """Scale (..., 3) vectors to length one."""
    scaled: Floats = vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return scaled


def direction_from_angles(pitch_yaw_rad: Floats) -> Floats:
    """(..., 2) pitch and yaw to (..., 3) unit vectors in the camera frame."""
    cos, sin = np.cos(pitch_yaw_rad), np.sin(pitch_yaw_rad)
    direction = np.empty((*cos.shape[:-1], 3))
    direction[..., 0] = -cos[..., 0] * sin[..., 1]
    direction[..., 1] = -sin[..., 0]
    direction[..., 2] = -cos[..., 0] * cos[..., 1]
    return direction


def angles_from_direction(direction: Floats) -> Floats:
    """(..., 3) vectors of any length to (..., 2) pitch and yaw in radians."""
    x, y, z = direction[..., 0], direction[..., 1], direction[..., 2]
    angles = np.empty((*direction.shape[:-1], 2))
    angles[..., 0] = np.arctan2(-y, np.hypot(x, z))
    angles[..., 1] = np.arctan2(-x, -z)
    return angles


def angle_between_deg(first: Floats, second: Floats) -> Floats:
    """The angle between (..., 3) vectors; exact near zero, where an arccosine is not."""
    sine = np.linalg.norm(np.cross(first, second), axis=-1)
    angle_deg: Floats = np.degrees(np.arctan2(sine, (first * second).sum(axis=-1)))
    return angle_deg


def angular_error_deg(first_pitch_yaw_rad: Floats, second_pitch_yaw_rad: Floats) -> Floats:
    """The angle between two (..., 2) pairs of pitch and yaw."""
    return angle_between_deg(
        direction_from_angles(first_pitch_yaw_rad), direction_from_angles(second_pitch_yaw_rad)
    )


def head_angles(head_rotation: Floats) -> Floats:
    """(..., 2) pitch and yaw in radians of the way that a head faces. Its z axis points backwards."""
    return angles_from_direction(-head_rotation[..., 2])


def rotation_from_angles(pitch_yaw_rad: Floats, roll_rad: Floats | float = 0.0) -> Floats:
    """(..., 3, 3) rotation of a head or eye that faces that way. Positive roll is clockwise in the image."""
    backward = -direction_from_angles(pitch_yaw_rad)
    yaw_rad = pitch_yaw_rad[..., 1]
    level = np.stack([np.cos(yaw_rad), np.zeros_like(yaw_rad), -np.sin(yaw_rad)], axis=-1)
    down = np.cross(backward, level)
    cos, sin = np.cos(roll_rad)[..., None], np.sin(roll_rad)[..., None]
    return np.stack([cos * level + sin * down, cos * down - sin * level, backward], axis=-1)


def head_roll_rad(head_rotation: Floats) -> Floats:
    """The roll that `rotation_from_angles` takes."""
    roll_rad: Floats = np.arctan2(head_rotation[..., 1, 0], head_rotation[..., 1, 1])
    return roll_rad


def mirror_angles(pitch_yaw: Floats) -> Floats:
    """The angles of the mirrored picture."""
    mirrored: Floats = pitch_yaw * np.array([1, -1], dtype=pitch_yaw.dtype)
    return mirrored
