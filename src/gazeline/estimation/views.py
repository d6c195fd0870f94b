"""A face as its virtual cameras see it. Preparing data, evaluating and tracking all cut patches here."""

from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.angles import head_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.lens import distort_homography, project
from gazeline.geometry.normalization import normalizing_rotation
from gazeline.geometry.patches import PatchSpec, centre_and_steps, finish_patch, patch_to_image, warp_patch
from gazeline.geometry.pictures import Picture

GRID_CELLS = 25
_FACE_SIDE_MM = 150.0
_PERSPECTIVE_MARGIN = 1.25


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
        raw, in_picture = _warp(picture, homography, spec)
        distance_mm = float(centre_mm @ centre_mm) ** 0.5
        views.append(View(finish_patch(raw, spec), raw, rotation, distance_mm, head_rad, in_picture))
    return views


def _warp(picture: Picture, homography: Floats, spec: PatchSpec) -> tuple[Floats, bool]:
    """The patch, from only the pixels near it, and whether its centre is in the picture."""
    if spec.equalized and not spec.colour:
        pixels, homography = picture.levels, picture.to_levels @ homography
    else:
        pixels = picture.rgb
    centre_px, (across_px, down_px) = centre_and_steps(homography, spec)
    x_px, y_px = centre_px.real, centre_px.imag
    wide_px, high_px = across_px * spec.width_px, down_px * spec.height_px
    height_px, width_px = pixels.shape[:2]
    columns = _span(x_px, abs(wide_px.real) + abs(high_px.real), width_px)
    rows = _span(y_px, abs(wide_px.imag) + abs(high_px.imag), height_px)
    from_part = np.array([[1.0, 0, -columns.start], [0, 1, -rows.start], [0, 0, 1]]) @ homography
    return warp_patch(pixels[rows, columns], from_part, spec), 0 <= x_px < width_px and 0 <= y_px < height_px


def _span(centre_px: float, extent_px: float, length_px: int) -> slice:
    """The pixels of one axis that a patch may cover, and at least one."""
    reach_px = _PERSPECTIVE_MARGIN * extent_px / 2
    start = min(max(int(centre_px - reach_px) - 1, 0), length_px - 1)
    return slice(start, max(int(centre_px + reach_px) + 3, start + 1))
