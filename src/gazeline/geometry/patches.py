"""Cutting normalized patches. Training and tracking both use these functions."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.camera import Camera
from gazeline.geometry.pictures import grey_of, rescaling

_PERSPECTIVE_MARGIN = 1.25
_FINE_LEVELS = 1024
_SMOOTHED_LEVELS = 61


@dataclass(frozen=True)
class PatchSpec:
    """A virtual camera, and what is done to its picture."""

    height_px: int
    width_px: int
    focal_px: float
    distance_mm: float
    colour: bool = False
    equalized: bool = True

    @property
    def matrix(self) -> Floats:
        """The virtual camera's 3x3 matrix."""
        return Camera(self.focal_px, self.focal_px, self.width_px / 2, self.height_px / 2).matrix

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one patch's array."""
        return (self.height_px, self.width_px, 3) if self.colour else (self.height_px, self.width_px)


STANDARD_EYE = PatchSpec(height_px=36, width_px=60, focal_px=960.0, distance_mm=600.0)
STANDARD_FACE = PatchSpec(height_px=120, width_px=120, focal_px=960.0, distance_mm=1000.0)


def patch_to_image(spec: PatchSpec, camera: Camera, rotation: Floats, centre_mm: Floats) -> Floats:
    """The 3x3 homography from patch pixels to those of an undistorted picture."""
    zoom = spec.distance_mm / spec.focal_px / math.hypot(*centre_mm.tolist())
    rays = np.array([[zoom, 0, -zoom * spec.width_px / 2], [0, zoom, -zoom * spec.height_px / 2], [0, 0, 1]])
    homography: Floats = camera.matrix.dot(rotation.T).dot(rays)
    return homography


def warp_patch(image: Pixels, homography: Floats, spec: PatchSpec) -> Floats:
    """Sample a patch through `patch_to_image`'s homography, with unrounded levels; grey unless in colour."""
    # Only the pixels near the patch are converted. Points are x + iy.
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    u, v = spec.width_px / 2, spec.height_px / 2
    depth = g * u + h * v + i
    centre_px = complex(a * u + b * v + c, d * u + e * v + f) / depth
    across_px, down_px = (complex(a, d) - g * centre_px) / depth, (complex(b, e) - h * centre_px) / depth
    columns = _span(centre_px.real, abs(across_px.real) * u + abs(down_px.real) * v, image.shape[1])
    rows = _span(centre_px.imag, abs(across_px.imag) * u + abs(down_px.imag) * v, image.shape[0])
    part = image[rows, columns]
    # Bilinear sampling alone would alias a large source, and blur any by an amount that varies with position.
    density = min(max(round(abs(across_px)), 2), 4)
    to_part = np.array([[1.0, 0, -columns.start], [0, 1, -rows.start], [0, 0, 1]])
    patch = cv2.warpPerspective(
        (part if spec.colour else grey_of(part)).astype(np.float32),
        to_part.dot(homography).dot(rescaling(1 / density, 1 / density)),
        (spec.width_px * density, spec.height_px * density),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(patch, (spec.width_px, spec.height_px), interpolation=cv2.INTER_AREA)


def _span(centre_px: float, reach_px: float, length_px: int) -> slice:
    """The pixels of one axis that a patch may cover, and at least one."""
    reach_px *= _PERSPECTIVE_MARGIN
    start = min(max(int(centre_px - reach_px) - 1, 0), length_px - 1)
    return slice(start, max(int(centre_px + reach_px) + 3, start + 1))


def _equalize(grey: Floats | Pixels) -> Pixels:
    """Histogram equalization without steps.

    A dim or tiny eye has few levels, each with many pixels. With plain counts those would jump together at
    the least movement, and the gaze with them.
    """
    if grey.dtype == np.uint8:  # It came ready cut, and if it was equalized, it stays as it is.
        return cv2.equalizeHist(cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX))
    levels = cv2.normalize(grey, None, 0, _FINE_LEVELS - 1, cv2.NORM_MINMAX, cv2.CV_32S).astype(np.intp)
    at_most = np.bincount(levels.ravel(), minlength=_FINE_LEVELS).cumsum(dtype=np.int32)
    ranks = cv2.blur(at_most[None], (_SMOOTHED_LEVELS, 1), borderType=cv2.BORDER_REPLICATE)
    return cv2.normalize(ranks, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U).take(levels)


def finish_patch(patch: Floats | Pixels, spec: PatchSpec) -> Pixels:
    """Give a warped patch 8 bits, and the colours and equalization of `spec`."""
    if not spec.colour:
        grey = grey_of(patch)
        return _equalize(grey) if spec.equalized else cv2.convertScaleAbs(grey)
    rgb = cv2.convertScaleAbs(patch if patch.ndim == 3 else cv2.cvtColor(patch, cv2.COLOR_GRAY2RGB))
    if not spec.equalized:
        return rgb
    luma_chroma = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)
    luma_chroma[..., 0] = cv2.equalizeHist(luma_chroma[..., 0])
    return cv2.cvtColor(luma_chroma, cv2.COLOR_YCrCb2RGB)
