"""Room, window and screen light. Soft shadows come from a fixed fan of directions around the face."""

from dataclasses import dataclass, replace

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import direction_from_angles, unit
from gazeline.synthesis.shading import ramp


def _fan(count: int) -> Floats:
    """Even directions over the front of the head and a little behind it."""
    depth = np.linspace(-0.98, 0.25, count)
    turn = np.arange(count) * np.pi * (3 - np.sqrt(5))
    ring = np.sqrt(1 - depth**2)
    return np.stack([ring * np.cos(turn), ring * np.sin(turn), depth], axis=1).astype(np.float32)


LIGHT_FAN = _fan(28)


@dataclass(frozen=True)
class Lighting:
    """Ambient light and two lamps, as arrays with one row per lamp."""

    ambient_rgb: Floats
    up: Floats
    lamp_directions: Floats
    lamp_rgb: Floats
    lamp_half_sizes: Floats
    """Half the width and height of each lamp, as sines of their angles."""

    def turned(self, rotation: Floats) -> "Lighting":
        """The same light in another frame."""
        directions = (self.lamp_directions @ rotation.T).astype(np.float32)
        return replace(self, up=rotation @ self.up, lamp_directions=directions)

    def lamp_spread(self) -> Floats:
        """(fan, lamp): the share of each lamp that arrives from each direction of the fan."""
        focus = 1 / (0.05 + self.lamp_half_sizes.mean(axis=1) ** 2)
        weights = np.exp((LIGHT_FAN @ self.lamp_directions.T - 1) * focus)
        spread: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
        return spread

    def fan_rgb(self) -> Floats:
        """(fan, 3): all light that arrives from each direction of the fan."""
        sky = (1 + 0.85 * LIGHT_FAN @ self.up) * 2.5 / len(LIGHT_FAN)
        arriving: Floats = (sky[:, None] * self.ambient_rgb + self.lamp_spread() @ self.lamp_rgb).astype(
            np.float32
        )
        return arriving

    def mirrored_lamps(self, reflected: Floats, blur: float = 0.03) -> Floats:
        """(n, lamp): the radiance, per unit of its power, that reflected rays pick up from each lamp."""
        radiance = np.empty((len(reflected), len(self.lamp_rgb)), np.float32)
        for lamp, (direction, (half_width, half_height)) in enumerate(
            zip(self.lamp_directions, self.lamp_half_sizes + blur, strict=True)
        ):
            upright = unit(self.up - (self.up @ direction) * direction)
            height, depth = reflected @ upright.astype(np.float32), reflected @ direction
            width = np.sqrt(np.maximum(1 - height**2 - depth**2, 0))
            outside = np.maximum(width - float(half_width), np.abs(height) - float(half_height))
            radiance[:, lamp] = (
                ramp(outside, blur, -blur) * (depth > 0) * float(0.8 / (half_width * half_height))
            )
        return radiance


def random_lighting(rng: np.random.Generator) -> Lighting:
    """Light in the camera's frame: a window or ceiling lamp, a screen near the camera, and the room."""
    from_window = rng.random() < 0.4
    key_deg = rng.uniform((-10, 45), (30, 95)) if from_window else rng.uniform((-15, 0), (70, 70))
    key_deg[1] *= rng.choice((-1, 1))
    screen_deg = rng.normal((-8, 0), (14, 18))
    powers = rng.dirichlet((1.2, 2.2 if from_window else 1.0, 0.6)) + np.array([0.04, 0, 0])
    warmth = rng.normal((0.03, 0.03, -0.1), 0.08)
    colours = (powers[:, None] * (1 + warmth[:, None] * np.array([1, 0, -1.3]))).astype(np.float32)
    return Lighting(
        ambient_rgb=colours[0],
        up=unit(np.array([0, -1, 0]) + rng.normal(0, 0.25, 3)),
        lamp_directions=direction_from_angles(np.radians([key_deg, screen_deg])).astype(np.float32),
        lamp_rgb=colours[1:],
        lamp_half_sizes=rng.uniform(((0.05, 0.05), (0.08, 0.06)), ((0.5, 0.45), (0.4, 0.25))),
    )
