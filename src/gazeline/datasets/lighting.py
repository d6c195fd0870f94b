"""Measures of light and focus, which the reports hold errors against."""

from collections.abc import Mapping
from statistics import fmean

import cv2

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.pictures import grey_of

_EQUALIZED_WITHIN = 8.0
"""Equalizing again moves an equalized patch by fewer grey levels than this, even after a JPEG."""


def _is_equalized(grey: Pixels) -> bool:
    return cv2.norm(grey, cv2.equalizeHist(grey), cv2.NORM_L1) < _EQUALIZED_WITHIN * grey.size


def _spread(values: Pixels) -> float:
    return float(cv2.meanStdDev(values)[1].item())


def measure_lighting(pictures: Mapping[str, Floats | Pixels]) -> dict[str, float]:
    """The lighting columns of a row, in grey levels, from its `left`, `right` and `face` pictures.

    Contrast and sharpness are the eyes', as Park, Spurr and Hilliges define them.
    Pictures that came equalized say nothing about the light, and give no columns.
    """
    greys = {part: cv2.convertScaleAbs(grey_of(picture)) for part, picture in pictures.items()}
    greys = {part: grey for part, grey in greys.items() if not _is_equalized(grey)}
    if not greys:
        return {}
    eyes = [greys[side] for side in ("left", "right") if side in greys]
    detailed = eyes or [greys["face"]]
    halves = eyes
    if "face" in greys:
        middle = greys["face"].shape[1] // 2
        halves = [greys["face"][:, middle:], greys["face"][:, :middle]]
    means = [cv2.mean(half)[0] for half in halves]
    return {
        "brightness": fmean(means),
        "contrast": fmean(map(_spread, detailed)),
        "sharpness": fmean(_spread(cv2.Laplacian(grey, cv2.CV_16S)) / 6 for grey in detailed),
        **({"brightness_difference": means[0] - means[1]} if len(means) == 2 else {}),
    }
