"""Data normalization (Zhang, Sugano and Bulling, ETRA 2018) and its inverse.

A virtual camera looks straight at an eye or a face from a fixed distance, level with the head.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import unit

_NEXT = np.array([1, 2, 0])


@dataclass(frozen=True)
class AngleMeaning:
    """What the gaze angles of a sample store or a network stand for."""

    labels: Literal["2018", "scaled"] = "2018"
    """`scaled` angles (Sugano et al. 2014) are distorted by the patch's change of distance."""
    origin: Literal["eye", "face"] = "eye"
    """Which patch's virtual camera they are seen from."""
    frame: Literal["camera", "head"] = "camera"
    """Whether they are relative to that virtual camera or to the head."""


def normalizing_rotation(centre_mm: Floats, head_rotation: Floats) -> Floats:
    """(..., 3, 3) rotation from the real camera's frame to that of the virtual one aimed at `centre_mm`."""
    forward = unit(centre_mm)
    across = head_rotation[..., 0]
    right = unit(across - np.vecdot(across, forward)[..., None] * forward)
    rotation = np.empty((*right.shape, 3))
    rotation[..., 0, :] = right
    # The cross product, spelled out because np.cross costs more than the rest of this function.
    rotation[..., 1, :] = (forward * right.take(_NEXT, -1) - forward.take(_NEXT, -1) * right).take(_NEXT, -1)
    rotation[..., 2, :] = forward
    return rotation


def normalize_direction(direction: Floats, rotation: Floats) -> Floats:
    """A (..., 3) direction in the real camera's frame, as the virtual camera sees it."""
    return unit((rotation @ direction[..., None])[..., 0])


def denormalize_direction(direction: Floats, rotation: Floats) -> Floats:
    """The inverse of `normalize_direction`."""
    return normalize_direction(direction, rotation.swapaxes(-1, -2))


def scale_direction(direction: Floats, depth_scale: Floats | float) -> Floats:
    """Turn 2018 labels into scaled ones with virtual over real distance, or back with its inverse."""
    scaled = np.array(direction, dtype=float)
    scaled[..., 2] *= depth_scale
    return unit(scaled)
