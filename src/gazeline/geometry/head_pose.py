"""Where a head is and how it is turned, at the scale of the face model."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import FACE_CENTRE_MM, FACE_POINTS_MM, LEFT_EYE_MM, RIGHT_EYE_MM
from gazeline.geometry.lens import pixels_to_rays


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
