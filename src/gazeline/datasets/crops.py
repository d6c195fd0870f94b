"""Crops with known eye corners, posed so that they can be cut like whole frames."""

import math

import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.reading import UnusableError
from gazeline.datasets.samples import Part, cut_parts, target_along
from gazeline.datasets.store import StoreInfo
from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import MODEL_EYE_DISTANCE_MM
from gazeline.geometry.head_pose import HeadPose

_FAR_AWAY_MM = 1e6
"""The head is placed so far away that both eyes share the line of sight that the labels refer to."""
_STEEPEST_YAW_RAD = math.radians(70)
_EYE_WIDTHS = 0.15, 0.7
"""Over the distance between the eyes. Real ones lie between 0.3 and 0.6."""


def _eye_line_px(corners_px: Floats) -> Floats:
    """From the right eye's centre to the left one's."""
    across_px: Floats = corners_px[2:].mean(axis=0) - corners_px[:2].mean(axis=0)
    if not np.isfinite(across_px).all():
        raise UnusableError("an eye corner is not given")
    if math.hypot(*across_px) < 4:
        raise UnusableError("the eyes are under 4 px apart; give the corners in pixels")
    if across_px[0] <= 0:
        raise UnusableError("the right eye is on the image's right; name the person's own sides")
    return across_px


def pose_of_crop(corners_px: Floats, head_rad: Floats) -> tuple[Camera, HeadPose]:
    """A camera and pose that put the model's eyes on the midpoints of (4, 2) corners, from right to left."""
    across_px = _eye_line_px(corners_px)
    roll = rotation_from_angles(np.zeros(2), math.atan2(across_px[1], across_px[0]))
    level_head_rad = angles_from_direction(direction_from_angles(np.nan_to_num(head_rad)) @ roll)
    level_head_rad[1] = np.clip(level_head_rad[1], -_STEEPEST_YAW_RAD, _STEEPEST_YAW_RAD)
    px_per_mm = math.hypot(*across_px) / math.cos(level_head_rad[1]) / MODEL_EYE_DISTANCE_MM
    camera = Camera(px_per_mm * _FAR_AWAY_MM, px_per_mm * _FAR_AWAY_MM, *corners_px.mean(axis=0))
    return camera, HeadPose.rigid(roll @ rotation_from_angles(level_head_rad), np.array([0, 0, _FAR_AWAY_MM]))


def cut_crop(
    rgb: Pixels, corners_px: Floats, gaze_rad: Floats, head_rad: Floats, info: StoreInfo
) -> dict[str, Part]:
    """The labelled parts of a crop, if its corners are good enough to train on."""
    across_px = _eye_line_px(corners_px)
    widths = (corners_px[1::2] - corners_px[::2]) @ across_px / (across_px @ across_px)
    if widths.min() < _EYE_WIDTHS[0] or widths.max() > _EYE_WIDTHS[1]:
        raise UnusableError("the corners are not shaped like two eyes")
    if (corners_px < 0).any() or (corners_px > np.array(rgb.shape[1::-1]) - 1).any():
        raise UnusableError("an eye is cut off")
    camera, pose = pose_of_crop(corners_px, head_rad)
    parts = cut_parts(rgb, camera, pose, target_along(gaze_rad, pose), info)
    head_known = np.isfinite(head_rad).all()
    return {
        name: Part(part.picture, part.gaze_rad, part.head_rad if head_known else None)
        for name, part in parts.items()
    }
