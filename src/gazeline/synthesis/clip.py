"""A rendered sitting: one person looks from target to target on a screen below the camera."""

from collections.abc import Iterator

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import angles_from_direction, rotation_from_angles
from gazeline.synthesis.frames import RenderedFrame, Studio
from gazeline.synthesis.scene import Expression

FRAMES_PER_S = 20
FRAMES_PER_TARGET = 24
SCREEN_PX = np.array([1920, 1080])
SCREEN_MM = np.array([480, 270])
_SCREEN_BELOW_CAMERA_MM = 15
_GRID = [
    (0.5, 0.5),
    (0.1, 0.1),
    (0.5, 0.1),
    (0.9, 0.1),
    (0.9, 0.5),
    (0.9, 0.9),
    (0.5, 0.9),
    (0.1, 0.9),
    (0.1, 0.5),
]
_BLINK = (0.6, 1, 1, 0.5)
_TARGETS_PER_BLINK = 4


def clip_targets_px(frames: int, rng: np.random.Generator) -> Floats:
    """Nine targets on a grid, then as many random ones as the clip has time for."""
    count = -(-frames // FRAMES_PER_TARGET)
    shares = np.vstack([_GRID, rng.uniform(0.05, 0.95, (count, 2))])[:count]
    targets_px: Floats = np.rint(shares * SCREEN_PX)
    return targets_px


def clip_frames(
    studio: Studio, targets_px: Floats, frames: int, rng: np.random.Generator
) -> Iterator[RenderedFrame]:
    """The head sways and turns a little of the way to each target, and the eyes blink now and then."""
    rates_hz, phases = rng.uniform(0.08, 0.25, 6), rng.uniform(0, 2 * np.pi, 6)
    turn_rad = np.zeros(2)
    for frame in range(frames):
        target, shown_frames = divmod(frame, FRAMES_PER_TARGET)
        x_mm, y_mm = targets_px[target] / SCREEN_PX * SCREEN_MM
        # The screen faces the person, so its x runs against the camera's.
        target_mm = np.array([SCREEN_MM[0] / 2 - x_mm, _SCREEN_BELOW_CAMERA_MM + y_mm, 0])
        sway = np.sin(2 * np.pi * rates_hz * frame / FRAMES_PER_S + phases)
        origin_mm = np.array([0, 10, 520]) + sway[:3] * (25, 8, 25)
        turn_rad += 0.15 * (0.3 * angles_from_direction(target_mm - origin_mm) - turn_rad)
        head_rad = turn_rad + np.radians((8 + 2 * sway[3], 4 * sway[4]))
        blinking = target % _TARGETS_PER_BLINK == _TARGETS_PER_BLINK - 1 and shown_frames < len(_BLINK)
        expression = Expression(blink=_BLINK[shown_frames] if blinking else 0)
        yield studio.shoot(
            rotation_from_angles(head_rad, np.radians(3 * sway[5])), origin_mm, target_mm, expression
        )
