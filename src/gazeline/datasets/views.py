"""An eye or a face as one virtual camera sees it, and the store row that such views make."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.lighting import measure_lighting
from gazeline.datasets.reading import Request, UnusableError
from gazeline.datasets.store import Sample
from gazeline.geometry.angles import angles_from_direction, head_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import FACE_CENTRE_MM, LEFT_EYE_MM, RIGHT_EYE_MM
from gazeline.geometry.normalization import normalize_direction, normalizing_rotation
from gazeline.geometry.patches import PatchSpec, finish_patch, patch_to_image, warp_patch

PICTURE_COLUMN = {"left": "left_eye", "right": "right_eye", "face": "face"}


@dataclass(frozen=True, slots=True)
class View:
    """An unmirrored picture from before equalization, with what is known about it."""

    picture: Pixels
    gaze_rad: ArrayLike | None = None
    head_rad: ArrayLike | None = None
    distance_mm: float | None = None
    openness: float | None = None


def fitted(picture: Pixels, spec: PatchSpec) -> Pixels:
    """A normalized patch of any resolution, at that of `spec`."""
    height_px, width_px = picture.shape[:2]
    if (height_px, width_px) == (spec.height_px, spec.width_px):
        return picture
    if not 0.9 < width_px / height_px * spec.height_px / spec.width_px < 1.1:
        raise UnusableError(f"the patch is not shaped like {spec.height_px}x{spec.width_px}")
    interpolation = cv2.INTER_AREA if width_px > spec.width_px else cv2.INTER_LINEAR
    return cv2.resize(picture, (spec.width_px, spec.height_px), interpolation=interpolation)


def sample_from_views(person: str, views: Mapping[str, View], request: Request) -> Sample:
    """One row from its `left`, `right` and `face` views."""
    values: dict[str, ArrayLike] = {}
    pictures = {}
    for part, view in views.items():
        if spec := request.face if part == "face" else request.eye:
            pictures[part] = fitted(view.picture, spec)
            values[PICTURE_COLUMN[part]] = finish_patch(pictures[part], spec)
        for measure in ("gaze_rad", "head_rad", "distance_mm", "openness"):
            if (value := getattr(view, measure)) is not None:
                values[f"{part}_{measure}"] = value
    return Sample(person, {**values, **measure_lighting(pictures)})


def posed_views(
    rgb, camera: Camera, head_rotation: Floats, origin_mm: Floats, gaze: Floats, request
) -> dict[str, View]:
    views = {}
    for part, point in (("left", LEFT_EYE_MM), ("right", RIGHT_EYE_MM), ("face", FACE_CENTRE_MM)):
        if spec := request.face if part == "face" else request.eye:
            centre = origin_mm + head_rotation @ point
            rotation = normalizing_rotation(centre, head_rotation)
            views[part] = View(
                warp_patch(rgb, patch_to_image(spec, camera, rotation, centre), spec),
                angles_from_direction(normalize_direction(gaze, rotation)),
                head_angles(rotation @ head_rotation),
            )
    return views
