"""Glasses: flat rims in front of the eyes, with lenses that shrink or enlarge and that mirror the lamps."""

from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats
from gazeline.synthesis.lighting import Lighting
from gazeline.synthesis.shading import dot, look_up, mix, normalized, ramp, smooth_noise


@dataclass(frozen=True)
class Glasses:
    """One pair, symmetric about the nose."""

    left_centre_mm: Floats
    half_size_mm: Floats
    squareness: float
    rim_mm: float
    rim_rgb: Floats
    power_dioptres: float
    reflectance: float
    curve_radius_mm: float
    tilt: float
    room: Floats
    """A blotchy picture of the room that the lenses mirror."""

    def _crossing(self, origin_mm: Floats, rays: Floats) -> tuple[Floats, Floats]:
        """Where rays cross the lenses' plane, and that place from the nearer lens's centre."""
        points_mm = origin_mm + rays * ((self.left_centre_mm[2] - origin_mm[2]) / rays[:, 2])[:, None]
        on_lens_mm = points_mm - self.left_centre_mm
        on_lens_mm[:, 0] = points_mm[:, 0] - np.sign(points_mm[:, 0]) * self.left_centre_mm[0]
        return points_mm, on_lens_mm

    def _outside_lens_mm(self, on_lens_mm: Floats) -> Floats:
        reach = (np.abs(on_lens_mm[:, :2] / self.half_size_mm) ** self.squareness).sum(axis=1)
        outside: Floats = (reach ** (1 / self.squareness) - 1) * self.half_size_mm.mean()
        return outside

    def bend(self, origin_mm: Floats, rays: Floats) -> Floats:
        """Rays from the same origin that reach what is seen through the lenses, about 15 mm behind them."""
        points_mm, on_lens_mm = self._crossing(origin_mm, rays)
        shift = -0.015 * self.power_dioptres * (self._outside_lens_mm(on_lens_mm) < 0).astype(np.float32)
        return normalized(points_mm + shift[:, None] * on_lens_mm - origin_mm)

    def cover(self, radiance: Floats, origin_mm: Floats, rays: Floats, lighting: Lighting) -> Floats:
        """Lay glare and rims over the (n, 3) radiance of the face."""
        points_mm, on_lens_mm = self._crossing(origin_mm, rays)
        outside_mm = self._outside_lens_mm(on_lens_mm)
        normals = normalized(on_lens_mm / self.curve_radius_mm + np.array([0, self.tilt, -1], np.float32))
        reflected = rays - 2 * dot(rays, normals)[:, None] * normals
        glare = np.minimum(lighting.mirrored_lamps(reflected, blur=0.02), 25) @ lighting.lamp_rgb
        glare += (
            look_up(self.room, 32 + 31 * reflected[:, 0], 32 + 31 * reflected[:, 1]) * lighting.ambient_rgb
        )
        seen = mix(radiance, 0.92 * radiance + self.reflectance * glare, ramp(outside_mm, 0.2, -0.2))
        rim = ramp(np.abs(outside_mm - self.rim_mm / 2), self.rim_mm / 2 + 0.2, self.rim_mm / 2 - 0.2)
        between_lenses = (np.abs(points_mm[:, 0]) < self.left_centre_mm[0]) & (outside_mm > 0)
        bridge = ramp(np.abs(on_lens_mm[:, 1] + 5), self.rim_mm / 2 + 0.6, self.rim_mm / 2) * between_lenses
        sheen = (0.4 + ramp(outside_mm, 0.6 * self.rim_mm, 0.2 * self.rim_mm)) * (0.5 + glare[:, 1]) ** 0.5
        return mix(seen, 0.6 * sheen[:, None] * self.rim_rgb, np.maximum(rim, bridge))


def random_glasses(rng: np.random.Generator, left_cornea_mm: Floats) -> Glasses:
    """Glasses that fit a face; some have slid down the nose."""
    half_width_mm = min(rng.uniform(22, 28), float(left_cornea_mm[0]) - 6.5)
    return Glasses(
        left_centre_mm=(left_cornea_mm + rng.uniform((-1, -1, -17), (2, 7, -9))).astype(np.float32),
        half_size_mm=np.array([half_width_mm, rng.triangular(11, 14, 23)], np.float32),
        squareness=rng.uniform(2.1, 4.5),
        rim_mm=rng.uniform(0.7, 1.5) if rng.random() < 0.45 else rng.uniform(2, 5),
        rim_rgb=(np.exp(rng.uniform(-4.6, -0.5)) * rng.uniform((1, 0.7, 0.5), 1)).astype(np.float32),
        power_dioptres=rng.normal(-2.5, 2.6),
        reflectance=float(np.exp(rng.uniform(np.log(0.004), np.log(0.08)))),
        curve_radius_mm=rng.uniform(70, 220),
        tilt=rng.uniform(0, 0.2),
        room=np.exp(1.1 * smooth_noise(rng, 64, 64, rng.uniform(1.5, 6))),
    )
