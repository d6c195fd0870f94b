"""Small array helpers that the parts of the renderer share."""

import cv2
import numpy as np

from gazeline.arrays import Floats


def dot(first: Floats, second: Floats) -> Floats:
    """Row by row, for (n, 3) arrays."""
    products: Floats = np.einsum("ij,ij->i", first, second)
    return products


def normalized(vectors: Floats) -> Floats:
    """(n, 3) vectors at length one; zero vectors stay zero."""
    units: Floats = vectors / np.sqrt(dot(vectors, vectors) + 1e-12)[:, None]
    return units


def ramp(values: Floats, zero_at: float, one_at: float) -> Floats:
    """A smooth step from 0 to 1."""
    share = np.clip((values - float(zero_at)) / float(one_at - zero_at), 0, 1)
    steps: Floats = share * share * (3 - 2 * share)
    return steps


def bell(values: Floats, centre: float, width: float) -> Floats:
    """A Gaussian of height 1."""
    heights: Floats = np.exp(-0.5 * ((values - float(centre)) / float(width)) ** 2)
    return heights


def mix(base: Floats, other: Floats, share: Floats) -> Floats:
    """Blend (n, 3) colours by an (n) share of `other`."""
    blended: Floats = base + (other - base) * share[:, None]
    return blended


def smooth_noise(rng: np.random.Generator, height: int, width: int, grain_px: float) -> Floats:
    """A random picture of about unit deviation whose blobs are `grain_px` across."""
    coarse = rng.standard_normal((int(height / grain_px) + 2, int(width / grain_px) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def look_up(texture: Floats, x_px: Floats, y_px: Floats) -> Floats:
    """(n, channels) bilinear samples of a picture."""
    # remap takes at most 32,767 columns, so the points go in as rows of 256.
    places = np.zeros((len(x_px) // 256 + 1, 256, 2), np.float32)
    flat = places.reshape(-1, 2)
    flat[: len(x_px), 0], flat[: len(x_px), 1] = x_px, y_px
    samples = cv2.remap(texture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(samples).reshape(len(flat), -1)[: len(x_px)]


def sphere_distance(origin: Floats, rays: Floats, centre: Floats, radius: float) -> Floats:
    """How far unit rays from one origin go before they enter a sphere; infinite if they miss."""
    to_centre = (centre - origin).astype(np.float32)
    along = rays @ to_centre
    half_chord_squared = along * along - float(to_centre @ to_centre - radius**2)
    return np.where(half_chord_squared > 0, along - np.sqrt(np.abs(half_chord_squared)), np.float32(np.inf))
