"""Advice on where to sit and how to light the face."""

import math
from dataclasses import dataclass

import cv2

from gazeline.arrays import Pixels
from gazeline.results import Face

NEAREST_MM, FARTHEST_MM = 330, 850
MOST_TURN_DEG = 25
DARKEST, BRIGHTEST = 55, 215
"""Mean grey levels of the face."""
MOST_UNEVEN = 1.8
"""The brighter side of the face over the darker, or the whole picture over the face."""


@dataclass(frozen=True)
class Hint:
    """One line of the page's checklist."""

    text: str
    ok: bool


def hints_for(face: Face | None, rgb: Pixels) -> list[Hint]:
    """Distance, place, head and light: for each, what is right or what to change."""
    if face is None:
        return [Hint("No face in view", ok=False)]
    if face.origin_z_mm is None or face.left_eye_x_px is None or face.right_eye_x_px is None:
        return [Hint("Face the camera", ok=False)]
    height_px, width_px = rgb.shape[:2]
    left, right = (
        (face.left_eye_x_px, face.left_eye_y_px or 0),
        (face.right_eye_x_px, face.right_eye_y_px or 0),
    )
    x_px, y_px = (left[0] + right[0]) / 2, (left[1] + right[1]) / 2
    turn_deg = max(abs(face.head_yaw_deg or 0), abs(face.head_roll_deg or 0))
    return [
        _first_fault(
            f"About {round(face.origin_z_mm / 50) * 5} cm away",
            {
                "Move back a little": face.origin_z_mm < NEAREST_MM,
                "Move closer": face.origin_z_mm > FARTHEST_MM,
            },
        ),
        _first_fault(
            "Well inside the picture",
            {
                # The camera faces the person, so the picture's left is their right.
                "Move to your left": x_px < 0.25 * width_px,
                "Move to your right": x_px > 0.75 * width_px,
                "Tilt the camera up": y_px < 0.15 * height_px,
                "Tilt the camera down": y_px > 0.7 * height_px,
            },
        ),
        _first_fault("Facing the camera", {"Face the camera": turn_deg > MOST_TURN_DEG}),
        _light(rgb, round(x_px), round(y_px), max(round(0.8 * math.dist(left, right)), 2)),
    ]


def _light(rgb: Pixels, x_px: int, y_px: int, reach_px: int) -> Hint:
    band = rgb[max(y_px - reach_px // 2, 0) : max(y_px + reach_px, 0)]
    halves = band[:, max(x_px - reach_px, 0) : max(x_px, 0)], band[:, max(x_px, 0) : max(x_px + reach_px, 0)]
    darker, brighter = sorted(map(_brightness, halves))
    face = (darker + brighter) / 2
    return _first_fault(
        "Good light",
        {
            "Less light behind you": _brightness(rgb[::16, ::16]) > MOST_UNEVEN * face and face < 2 * DARKEST,
            "More light on your face": face < DARKEST,
            "Less light on your face": face > BRIGHTEST,
            "Light both sides of your face": brighter > MOST_UNEVEN * darker,
        },
    )


def _brightness(rgb: Pixels) -> float:
    return sum(cv2.mean(rgb)[:3]) / 3 if rgb.size else 0.0


def _first_fault(all_well: str, faults: dict[str, bool]) -> Hint:
    return next(
        (Hint(advice, ok=False) for advice, found in faults.items() if found), Hint(all_well, ok=True)
    )
