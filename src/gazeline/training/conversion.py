"""Bringing stores to one kind of patch and one meaning of angles, or refusing to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.geometry.normalization import AngleMeaning, scale_direction
from gazeline.geometry.patches import PatchSpec, finish_patch, warp_patch


def common_inputs(declared: NetworkInputs, stores: Sequence[Store]) -> NetworkInputs:
    """What these stores can feed a network, which is then what the tracker has to feed it.

    A network that learned from small grey patches is never given the sharp colour ones that it asked for.
    """
    return replace(
        declared,
        eye=declared.eye and _common_patch(declared.eye, stores, "eye"),
        face=declared.face and _common_patch(declared.face, stores, "face"),
        face_grid=declared.face_grid and all("face_grid" in store for store in stores),
    )


def _mm_per_px(spec: PatchSpec) -> float:
    return spec.distance_mm / spec.focal_px


def _common_patch(declared: PatchSpec, stores: Sequence[Store], part: str) -> PatchSpec:
    specs: list[PatchSpec] = []
    for store in stores:
        if (spec := getattr(store.info, part)) is None:
            raise GazelineError(f"{store.folder}: has no {part} patches; choose a network that needs none")
        specs.append(spec)
    narrowest = min(specs, key=lambda spec: spec.width_px * _mm_per_px(spec))
    zoom = min(
        max(declared.height_px / narrowest.height_px, declared.width_px / narrowest.width_px),
        *(_mm_per_px(narrowest) / _mm_per_px(spec) for spec in specs),
    )
    common = PatchSpec(
        height_px=round(narrowest.height_px * zoom),
        width_px=round(narrowest.width_px * zoom),
        focal_px=narrowest.focal_px * zoom,
        distance_mm=narrowest.distance_mm,
        colour=declared.colour and all(spec.colour for spec in specs),
        equalized=declared.equalized or any(spec.equalized for spec in specs),
    )
    for store, spec in zip(stores, specs, strict=True):
        require_cover(store, spec, common)
    return common


def require_cover(store: Store, held: PatchSpec | None, wanted: PatchSpec) -> None:
    """Stop unless the store's patches can be turned into the wanted ones."""
    if held is not None:
        zoom = _mm_per_px(wanted) / _mm_per_px(held)
        fits = min(held.height_px / wanted.height_px, held.width_px / wanted.width_px) >= 0.98 * zoom
        if fits and held.colour >= wanted.colour and held.equalized <= wanted.equalized:
            return
    raise GazelineError(f"{store.folder}: its patches ({held}) cannot be made into {wanted}; leave it out")


def convert_patches(patches: Pixels, held: PatchSpec, wanted: PatchSpec) -> Pixels:
    """Crop, shrink, grey and equalize a batch of patches, as far as the two kinds differ."""
    if held == wanted:
        return patches
    zoom = wanted.distance_mm / held.distance_mm
    homography = held.matrix @ np.diag([zoom, zoom, 1.0]) @ np.linalg.inv(wanted.matrix)
    # Equalized anew, as the tracker would equalize this very patch.
    return np.stack([finish_patch(warp_patch(patch, homography, wanted), wanted) for patch in patches])


def common_angles(
    inputs: NetworkInputs, stores: Sequence[Store], labels: Literal["2018", "scaled"] | None
) -> AngleMeaning:
    """The meaning that the stores share, or the usual one where they differ."""
    meanings = [store.info.angles for store in stores]
    return AngleMeaning(
        labels=labels or ("scaled" if all(meaning.labels == "scaled" for meaning in meanings) else "2018"),
        origin="eye" if inputs.single_eye else "face",
        frame="head" if all(meaning.frame == "head" for meaning in meanings) else "camera",
    )


def column_or_nan(store: Store, column: str, *shape: int) -> Floats:
    """A numeric column that the store may lack."""
    return store[column] if column in store else np.full((len(store), *shape), np.nan, np.float32)


def read_angles(store: Store, part: str, wanted: AngleMeaning, distance_mm: float) -> tuple[Floats, Floats]:
    """Gaze and head angles of `left`, `right` or `face` in every row, for a virtual camera this far away."""
    if part == "face" and "face_gaze_rad" not in store:
        # The eyes' virtual cameras lie to either side of the face's, so their turns cancel.
        left, right = (read_angles(store, side, wanted, distance_mm) for side in ("left", "right"))
        return (left[0] + right[0]) / 2, (left[1] + right[1]) / 2
    gaze_rad, head_rad = (column_or_nan(store, f"{part}_{name}_rad", 2) for name in ("gaze", "head"))
    held, spec = store.info.angles, (part == "face" and store.info.face) or store.info.eye
    held_distance_mm = spec.distance_mm if spec else distance_mm
    same_scale = held.labels == wanted.labels and (held.labels == "2018" or held_distance_mm == distance_mm)
    if same_scale and held.frame == wanted.frame:
        return gaze_rad, head_rad

    real_mm = column_or_nan(store, f"{part}_distance_mm")
    direction = direction_from_angles(gaze_rad)
    if held.labels == "scaled":
        direction = scale_direction(direction, real_mm / held_distance_mm)
    if held.frame != wanted.frame:
        turn = rotation_from_angles(head_rad)
        direction = np.einsum("nij,nj->ni" if held.frame == "head" else "nji,nj->ni", turn, direction)
    if wanted.labels == "scaled":
        direction = scale_direction(direction, distance_mm / real_mm)
    converted_rad = angles_from_direction(direction).astype(np.float32)
    if np.isfinite(gaze_rad).any() and not np.isfinite(converted_rad).any():
        raise GazelineError(
            f"{store.folder}: has {held.labels} labels relative to the {held.frame}, and lacks the distances "
            f"or head poses to make them {wanted.labels} ones relative to the {wanted.frame}; train it apart"
        )
    return converted_rad, head_rad
