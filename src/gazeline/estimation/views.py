"""A face as its virtual cameras see it. Preparing data, evaluating and tracking all cut patches here."""

import math
from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.angles import head_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.lens import distort_homography, project
from gazeline.geometry.normalization import normalizing_rotation
from gazeline.geometry.patches import PatchSpec, finish_patch, patch_to_image, warp_patch
from gazeline.geometry.pictures import Picture

GRID_CELLS = 25
_FACE_SIDE_MM = 150.0


@dataclass(frozen=True, slots=True)
class View:
    """What one virtual camera sees."""

    patch: Pixels
    raw: Floats
    """The patch before equalization and rounding."""
    rotation: Floats
    """From the real camera's frame to the virtual one's."""
    distance_mm: float
    head_rad: Floats
    in_picture: bool


@dataclass(frozen=True, slots=True)
class FaceViews:
    """The unmirrored views of one face; those that were not asked for are None."""

    pose: HeadPose
    camera: Camera
    left: View | None
    right: View | None
    face: View | None

    @property
    def face_grid(self) -> Floats:
        """The flattened 25x25 mask of the face's place in the frame."""
        camera, centre_mm = self.camera, self.pose.face_centre_mm
        size_px = np.array([camera.width_px or 2 * camera.cx_px, camera.height_px or 2 * camera.cy_px])
        cells_px = (np.arange(GRID_CELLS)[:, None] + 0.5) / GRID_CELLS * size_px
        reach_px = np.maximum(_FACE_SIDE_MM * camera.fx_px / centre_mm[2], size_px / GRID_CELLS) / 2
        inside = np.abs(cells_px - project(centre_mm[None], camera)) <= reach_px
        return np.outer(inside[:, 1], inside[:, 0]).astype(np.float32).ravel()


def cut_face(
    picture: Picture, camera: Camera, pose: HeadPose, eye: PatchSpec | None, face: PatchSpec | None = None
) -> FaceViews:
    """Cut both eyes, the face, or all three from a grey or RGB picture that `camera` took."""
    left = right = whole = None
    if eye:
        left, right = _cut(picture, camera, pose, np.array([pose.left_eye_mm, pose.right_eye_mm]), eye)
    if face:
        (whole,) = _cut(picture, camera, pose, pose.face_centre_mm[None], face)
    return FaceViews(pose, camera, left, right, whole)


def _cut(picture: Picture, camera: Camera, pose: HeadPose, centres_mm: Floats, spec: PatchSpec) -> list[View]:
    rotations = normalizing_rotation(centres_mm, pose.rotation)
    heads_rad = head_angles(rotations @ pose.rotation)
    views = []
    for centre_mm, rotation, head_rad in zip(centres_mm, rotations, heads_rad, strict=True):
        homography = patch_to_image(spec, camera, rotation, centre_mm)
        homography = distort_homography(homography, spec.width_px, spec.height_px, camera)
        if spec.equalized and not spec.colour:
            raw = warp_patch(picture.levels, picture.onto_levels(homography), spec)
        else:
            raw = warp_patch(picture.rgb, homography, spec)
        x, y, depth = homography.dot((spec.width_px / 2, spec.height_px / 2, 1.0)).tolist()
        in_picture = 0 <= x / depth < picture.width_px and 0 <= y / depth < picture.height_px
        distance_mm = math.hypot(*centre_mm.tolist())
        views.append(View(finish_patch(raw, spec), raw, rotation, distance_mm, head_rad, in_picture))
    return views
