"""Crops with known eye corners, posed so that they can be cut like whole frames."""

import math

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import MODEL_EYE_DISTANCE_MM

FAR_AWAY_MM = np.array([0, 0, 1e6])
"""Where the head is placed: so far that both eyes share the line of sight that the labels refer to."""
_STEEPEST_YAW_RAD = math.radians(70)


def pose_of_crop(corners_px: Floats, head_rad: Floats) -> tuple[Camera, Floats]:
    """The camera and head rotation that put the model's eyes on the midpoints of (4, 2) corners."""
    right_px, left_px = corners_px.reshape(2, 2, 2).mean(axis=1)
    across_px = left_px - right_px
    roll = rotation_from_angles(np.zeros(2), math.atan2(across_px[1], across_px[0]))
    level_head_rad = angles_from_direction(direction_from_angles(np.nan_to_num(head_rad)) @ roll)
    level_head_rad[1] = np.clip(level_head_rad[1], -_STEEPEST_YAW_RAD, _STEEPEST_YAW_RAD)
    px_per_mm = math.hypot(*across_px) / math.cos(level_head_rad[1]) / MODEL_EYE_DISTANCE_MM
    focal_px = px_per_mm * FAR_AWAY_MM[2]
    return Camera(focal_px, focal_px, *(left_px + right_px) / 2), roll @ rotation_from_angles(level_head_rad)


def corner_fault(corners_px: Floats, image_shape: tuple[int, ...]) -> str | None:
    """Why (4, 2) corners are no good to train on, if so."""
    right_px, left_px = corners_px.reshape(2, 2, 2).mean(axis=1)
    across_px = left_px - right_px
    widths = (corners_px[1::2] - corners_px[::2]) @ across_px / (across_px @ across_px)
    if across_px[0] <= 0:
        return "the right eye's corners are not on the image's left"
    if widths.min() < 0.15 or widths.max() > 0.7:
        return "the corners are not shaped like two eyes"
    if (corners_px < 0).any() or (corners_px > np.array(image_shape[1::-1]) - 1).any():
        return "an eye is cut off"
    return None
