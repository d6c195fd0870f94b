"""From labelled eyes and faces to rows of a store."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.lighting import measure_lighting
from gazeline.datasets.reading import UnusableError
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.estimation.views import cut_face
from gazeline.geometry.angles import angles_from_direction, direction_from_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import normalize_direction
from gazeline.geometry.patches import PatchSpec, finish_patch
from gazeline.geometry.pictures import Picture

SIDES = ("left", "right")
PICTURE_COLUMN = {"left": "left_eye", "right": "right_eye", "face": "face"}


@dataclass(frozen=True, slots=True)
class Part:
    """An eye or a face: its unmirrored patch before equalization, and what is known about it."""

    picture: Floats | Pixels | None
    gaze_rad: ArrayLike | None = None
    head_rad: ArrayLike | None = None
    distance_mm: float | None = None
    openness: float | None = None
    grid: Floats | None = None


def fitted(picture: Pixels, spec: PatchSpec) -> Pixels:
    """A normalized patch of any resolution, at that of `spec`."""
    height_px, width_px = picture.shape[:2]
    if (height_px, width_px) == (spec.height_px, spec.width_px):
        return picture
    if not 0.9 < width_px / height_px * spec.height_px / spec.width_px < 1.1:
        raise UnusableError(
            f"the image is not shaped like a patch {spec.width_px} wide and {spec.height_px} high"
        )
    interpolation = cv2.INTER_AREA if width_px > spec.width_px else cv2.INTER_LINEAR
    return cv2.resize(picture, (spec.width_px, spec.height_px), interpolation=interpolation)


def sample_of(person: str, parts: Mapping[str, Part], info: StoreInfo) -> Sample:
    """One row, from any of `left`, `right` and `face`."""
    values: dict[str, ArrayLike] = {}
    pictures = {}
    for name, part in parts.items():
        spec = info.face if name == "face" else info.eye
        if spec and part.picture is not None:
            pictures[name] = fitted(part.picture, spec)
            values[PICTURE_COLUMN[name]] = finish_patch(pictures[name], spec)
        for measure in ("gaze_rad", "head_rad", "distance_mm", "openness", "grid"):
            if (value := getattr(part, measure)) is not None:
                values[f"{name}_{measure}"] = value
    return Sample(person, {**values, **measure_lighting(pictures)})


def target_along(gaze_rad: Floats, pose: HeadPose) -> Floats:
    """Where the eyes meet if only a direction is known: as far away as the camera, as the tracker assumes."""
    target_mm: Floats = pose.position_mm + np.linalg.norm(pose.position_mm) * direction_from_angles(gaze_rad)
    return target_mm


def cut_parts(
    rgb: Pixels, camera: Camera, pose: HeadPose, target_mm: Floats, info: StoreInfo
) -> dict[str, Part]:
    """Cut a face's patches as the tracker does, and label each with its own direction to the target."""
    if not pose.position_mm[2] > 0:
        raise UnusableError("the head is not in front of the camera")
    views = cut_face(Picture(rgb), camera, pose, info.eye, info.face)
    parts = {}
    for name, view, centre_mm in (
        ("left", views.left, pose.left_eye_mm),
        ("right", views.right, pose.right_eye_mm),
        ("face", views.face, pose.face_centre_mm),
    ):
        if view:
            gaze_rad = angles_from_direction(normalize_direction(target_mm - centre_mm, view.rotation))
            grid = views.face_grid if name == "face" else None
            parts[name] = Part(view.raw, gaze_rad, view.head_rad, view.distance_mm, grid=grid)
    return parts
