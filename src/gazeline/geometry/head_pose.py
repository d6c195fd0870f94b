"""Where a head is and how it is turned, at the scale of the face model."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import rotation_from_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import (
    FACE_CENTRE_MM,
    FACE_POINTS_MM,
    LEFT_EYE_MM,
    MODEL_EYE_DISTANCE_MM,
    RIGHT_EYE_MM,
)
from gazeline.geometry.lens import pixels_to_rays
from gazeline.geometry.vectors import cross, level_axes

# Measured on the mesh: its line from forehead to cheeks, against the model's from eyes to mouth.
_MESH_HEIGHT_MM = 93.0
_MESH_TO_MODEL = rotation_from_angles(np.radians([8.0, 0.0]))


@dataclass(frozen=True, slots=True)
class HeadPose:
    """A head in the camera's frame. The rotation's columns are the face model's axes."""

    rotation: Floats
    right_eye_mm: Floats
    left_eye_mm: Floats

    @classmethod
    def rigid(cls, rotation: Floats, position_mm: Floats) -> "HeadPose":
        """The face model, turned and then moved."""
        return cls(rotation, rotation @ RIGHT_EYE_MM + position_mm, rotation @ LEFT_EYE_MM + position_mm)

    @property
    def position_mm(self) -> Floats:
        """The point between the eyes."""
        midpoint_mm: Floats = (self.right_eye_mm + self.left_eye_mm) / 2
        return midpoint_mm

    @property
    def face_centre_mm(self) -> Floats:
        """The mean of the face model's points, at which face patches are aimed."""
        centre_mm: Floats = self.position_mm + self.rotation @ FACE_CENTRE_MM
        return centre_mm


def pose_from_six_points(points_px: Floats, camera: Camera) -> HeadPose:
    """Fit the face model to its (6, 2) points in a picture, as the makers of MPIIGaze did."""
    rays = np.ascontiguousarray(pixels_to_rays(np.asarray(points_px, dtype=float), camera)[:, :2])
    problem = FACE_POINTS_MM, rays, np.eye(3), np.zeros(4)
    _, turn, shift = cv2.solvePnP(*problem, flags=cv2.SOLVEPNP_SQPNP)
    turn, shift = cv2.solvePnPRefineLM(*problem, turn, shift)
    return HeadPose.rigid(cv2.Rodrigues(turn)[0], shift.ravel())


def pose_from_depths(points_px: Floats, weights: Floats, camera: Camera) -> HeadPose:
    """The pose from (n, 3) pixels with relative depths along the line of sight.

    The (4, n) weights make of them the right eye, the left eye, a vector across the face to the person's
    left, and one down it. Sums of many points are steadier than a fit to six, and need no typical face.
    """
    rays = pixels_to_rays(points_px, camera)
    lengths = np.sqrt(np.vecdot(rays, rays))
    # Off the axis a pixel spans a smaller angle: by the cosine one way, and by its square the other.
    depths = 1 + points_px[:, 2] / (camera.fx_px * lengths[0] ** 1.5)
    right_eye, left_eye, across, down = ((weights * (depths / lengths)) @ rays).tolist()
    # Width alone would shrink and grow a little as the head turns, and height alone as it nods.
    scale = (MODEL_EYE_DISTANCE_MM / math.dist(right_eye, left_eye)) ** 0.7
    scale *= (_MESH_HEIGHT_MM / math.hypot(*down)) ** 0.3
    rotation = np.array(level_axes(across, cross(across, down))).T @ _MESH_TO_MODEL
    return HeadPose(rotation, np.array(right_eye) * scale, np.array(left_eye) * scale)
