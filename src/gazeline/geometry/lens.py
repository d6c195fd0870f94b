"""Between pixels and rays, through the lens. Only points are undistorted, never whole pictures."""

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.camera import Camera


def pixels_to_rays(points_px: Floats, camera: Camera) -> Floats:
    """(n, 2) pixels to (n, 3) rays whose z is one."""
    rays = np.ones((len(points_px), 3))
    if any(camera.distortion):
        points = np.ascontiguousarray(points_px[:, None, :2], dtype=float)
        rays[:, :2] = cv2.undistortPoints(points, camera.matrix, np.array(camera.distortion)).reshape(-1, 2)
    else:
        rays[:, 0] = (points_px[:, 0] - camera.cx_px) / camera.fx_px
        rays[:, 1] = (points_px[:, 1] - camera.cy_px) / camera.fy_px
    return rays


def project(points_mm: Floats, camera: Camera) -> Floats:
    """(n, 3) points in the camera's frame to (n, 2) pixels."""
    still = np.zeros(3)
    points = np.ascontiguousarray(points_mm, dtype=float)
    points_px, _ = cv2.projectPoints(
        points, still, still, camera.matrix, np.array(camera.distortion or [0.0] * 4)
    )
    return points_px.reshape(-1, 2)


def distort_homography(homography: Floats, width_px: int, height_px: int, camera: Camera) -> Floats:
    """Aim a patch's homography at the picture as the lens bent it, which is almost projective locally."""
    if not any(camera.distortion):
        return homography
    # At these four points a quadratic bend equals its mean over the patch.
    anchors = (0.5 + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 12**0.5) * (width_px, height_px)
    rays = np.column_stack([anchors, np.ones(4)]) @ np.linalg.solve(camera.matrix, homography).T
    return cv2.getPerspectiveTransform(anchors.astype(np.float32), project(rays, camera).astype(np.float32))
