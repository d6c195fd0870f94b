"""A person's skin: tone, lid creases, wrinkles, brows, make-up, lips and hair, painted on the front view."""

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.synthesis.head_model import BROW_LANDMARKS, LIP_LANDMARKS, OUTWARD, HeadModel
from gazeline.synthesis.shading import look_up, mix, ramp, smooth_noise

_PX_PER_MM = 4
_EYE_BAND_MM = ((-72, -78), (72, -2))
_WHOLE_FACE_MM = ((-100, -135), (100, 135))
_SUBPIXEL_BITS = 3


def resample_curve(points: Floats, shares: Floats) -> Floats:
    """The points at `shares` (0 to 1) of the way along a polyline."""
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    return np.stack([np.interp(shares * along[-1], along, axis) for axis in points.T], axis=-1)


class Skin:
    """Four painted layers (darkness, redness, hair and gloss) and the colours that they blend."""

    def __init__(self, model: HeadModel, rng: np.random.Generator, *, whole_face: bool) -> None:
        corner_mm, far_corner_mm = np.array(_WHOLE_FACE_MM if whole_face else _EYE_BAND_MM, np.float32)
        self._corner_mm, self._rng = corner_mm, rng
        width, height = ((far_corner_mm - corner_mm) * _PX_PER_MM).astype(int)
        lightness = rng.beta(2.6, 1.1)
        self.tone_rgb = (
            (1 - lightness) * np.array([0.12, 0.055, 0.035]) + lightness * np.array([0.7, 0.47, 0.37])
        ).astype(np.float32)
        greyness = rng.uniform(0.05, 0.25) if rng.random() < 0.2 else rng.uniform(0.008, 0.04)
        self.hair_rgb = (greyness * np.array([1, 0.72, 0.5])).astype(np.float32)
        self.gloss = rng.uniform(0.02, 0.22)

        blotches = sum(
            smooth_noise(rng, height, width, grain) * rng.uniform(0.005, 0.04) for grain in (2.5, 7, 30)
        )
        self._darkness = np.asarray(blotches, np.float32)
        self._redness = np.abs(smooth_noise(rng, height, width, 50)) * 0.12
        self._hair = np.zeros((height, width), np.float32)
        style_seed = rng.integers(2**32)
        for side in range(2):
            # Both sides draw the same style; only single hairs and wrinkles differ.
            style = np.random.default_rng(style_seed)
            self._paint_lids(model, side, style)
            self._paint_brow(model, side, style)
        if whole_face:
            self._paint_lips_and_scalp(model)
        gloss = np.exp(0.35 * smooth_noise(rng, height, width, 2.5))
        layers = [np.exp(-self._darkness), self._redness.clip(0, 1), self._hair.clip(0, 1), gloss]
        self._layers = cv2.merge([layer.astype(np.float32) for layer in layers])

    def albedo_and_gloss(self, unfolded_mm: Floats) -> tuple[Floats, Floats]:
        """(n, 3) reflectance and (n) shine at texture positions."""
        places_px = (unfolded_mm - self._corner_mm) * _PX_PER_MM
        shade, redness, hair, gloss = look_up(self._layers, places_px[:, 0], places_px[:, 1]).T
        bare = (
            shade[:, None] * self.tone_rgb * (1 - redness[:, None] * np.array([0.1, 0.55, 0.45], np.float32))
        )
        return mix(bare, self.hair_rgb, hair), self.gloss * gloss * (1 - hair)

    def _stroke(
        self, layer: Floats, curves_mm: Floats, width_mm: float, blur_mm: float, strength: float
    ) -> None:
        """Add (curves, points, 2) blurred lines to a layer."""
        curves_px = (curves_mm - self._corner_mm) * _PX_PER_MM
        margin_px = (width_mm + 3 * blur_mm) * _PX_PER_MM + 2
        low = np.maximum(curves_px.min(axis=(0, 1)) - margin_px, 0).astype(int)
        high = (curves_px.max(axis=(0, 1)) + margin_px).astype(int)
        region = layer[low[1] : high[1], low[0] : high[0]]
        ink = np.zeros(region.shape, np.uint8)
        points = list(((curves_px - low) * 2**_SUBPIXEL_BITS).astype(np.int32))
        cv2.polylines(
            ink, points, False, (255,), max(round(width_mm * _PX_PER_MM), 1), cv2.LINE_AA, _SUBPIXEL_BITS
        )
        region += cv2.GaussianBlur(ink, (0, 0), blur_mm * _PX_PER_MM) * np.float32(strength / 255)

    def _paint_lids(self, model: HeadModel, side: int, style: np.random.Generator) -> None:
        shares = np.linspace(0, 1, 14)
        upper, lower = (
            resample_curve(model.unfolded_mm[lids[side]], shares)
            for lids in (model.upper_lids, model.lower_lids)
        )
        arch = np.sin(np.pi * (0.08 + 0.8 * shares))[:, None] ** 0.7

        def beside(lid: Floats, down_mm: float, start: int = 0, stop: int = 14) -> Floats:
            spread = (shares[:, None] - 0.5) * np.array([OUTWARD[side] * abs(down_mm) * 0.8, 0])
            drift = self._rng.normal(0, 0.04 * abs(down_mm), 2)
            curve: Floats = (lid + arch * np.array([0, down_mm]) + spread + drift)[None, start:stop]
            return curve

        draw, dark = style.uniform, self._darkness
        self._stroke(dark, beside(upper, -draw(-1, 3)), 12, 3, draw(0.05, 0.55))  # The socket's thin skin.
        self._stroke(dark, beside(upper, -draw(1, 5)), 5, 1.6, draw(-0.1, 0.5))  # Shaded lid.
        self._stroke(dark, beside(lower, draw(3, 7), 0, 11), 3, 1.6, draw(-0.05, 0.35))  # Dark circle.
        self._stroke(dark, beside(lower, draw(1.5, 3)), 1.5, 0.7, draw(-0.25, 0.1))  # The lower lid's roll.
        self._stroke(self._redness, np.stack([upper, lower]), 1.2, 0.5, draw(0.1, 0.6))
        self._stroke(
            dark, beside(upper, -draw(3, 10)), draw(0.3, 0.9), draw(0.2, 0.5), abs(draw(-0.4, 1.2))
        )  # Crease.
        for _ in range(style.integers(0, 7)):
            lid, down_mm = (upper, -draw(3, 14)) if style.random() < 0.4 else (lower, draw(2, 10))
            wrinkle = beside(lid, down_mm, int(style.integers(0, 5)), int(style.integers(8, 15)))
            self._stroke(dark, wrinkle, 0.3, draw(0.15, 0.5), draw(0.1, 0.5))
        self._stroke(dark, beside(upper, -0.5, 1), draw(0.6, 1.8), 0.35, draw(0.5, 2.2))  # Lash roots.
        tail = upper[-1] + np.array([[-3, -1.5], [0, -0.2], [draw(2, 7), draw(0, 3)]]) * (OUTWARD[side], 1)
        self._stroke(dark, tail[None], draw(0.8, 2.5), 0.7, draw(0.1, 1))  # The fold beyond the outer corner.
        duct = upper[0] + np.array([[1.5, -0.5], [-draw(0, 3), draw(0, 1.5)]]) * (OUTWARD[side], 1)
        self._stroke(dark, duct[None], draw(1, 2.5), 0.6, draw(0, 0.8))  # The inner corner.
        self._stroke(dark, beside(lower, 0.9, 3), 0.5, 0.35, draw(-0.1, 0.35))
        self._stroke(dark, beside(lower, -0.1), 0.7, 0.25, draw(-0.5, 0.15))  # The wet, pale edge.
        if style.random() < 0.14:  # Liner and eye shadow.
            self._stroke(dark, beside(upper, -1), draw(1, 2.2), 0.25, draw(1, 3))
            self._stroke(dark, beside(lower, 0.7, 2), draw(0.4, 1.2), 0.3, draw(0, 1.2))
            self._stroke(dark, beside(upper, -4, 2), 5, 1.2, draw(-0.2, 0.9))
        if style.random() < 0.2:  # A mole.
            self._stroke(
                dark, (upper[7] + self._rng.uniform(-16, 16, 2)) * np.ones((1, 2, 1)), draw(0.6, 2), 0.25, 0.9
            )

    def _paint_brow(self, model: HeadModel, side: int, style: np.random.Generator) -> None:
        spine = model.unfolded_mm[model.landmarks[list(BROW_LANDMARKS[side])]]
        spine = (
            spine
            + np.array([0, style.uniform(0, 8)])
            + style.normal(0, 0.8, spine.shape) * (OUTWARD[side], 1)
        )
        half_width_mm, density = style.uniform(1.3, 3), style.uniform(0.3, 1)
        self._stroke(
            self._hair,
            resample_curve(spine, np.linspace(0.05, 0.85, 9))[None],
            2 * half_width_mm,
            1.2,
            0.6 * density,
        )
        shares = self._rng.beta(1.2, 1.5, int(350 * density))
        roots = resample_curve(spine, shares)
        roots[:, 1] += 1 + self._rng.normal(0, half_width_mm, len(shares)) * (1 - 0.5 * shares)
        slant = self._rng.normal(1.0 - 1.5 * np.sqrt(shares), 0.2)
        tips = roots + 4.5 * np.stack([OUTWARD[side] * np.cos(slant), -np.sin(slant)], axis=1)
        self._stroke(self._hair, np.stack([roots, tips], axis=1), 0.2, 0.15, 0.55)

    def _paint_lips_and_scalp(self, model: HeadModel) -> None:
        outline = model.unfolded_mm[model.landmarks[list(LIP_LANDMARKS)]]
        lips: Floats = np.zeros_like(self._redness)
        cv2.fillPoly(lips, [((outline - self._corner_mm) * _PX_PER_MM).astype(np.int32)], (1.0,))
        lips = cv2.blur(lips, (7, 7))
        self._redness += lips * self._rng.uniform(0.5, 0.9)
        self._darkness += lips * 0.25
        height, width = lips.shape
        x_mm = self._corner_mm[0] + np.arange(width, dtype=np.float32) / _PX_PER_MM
        y_mm = self._corner_mm[1] + np.arange(height, dtype=np.float32)[:, None] / _PX_PER_MM
        hairline_mm = self._rng.uniform(-112, -98) + 70 * np.minimum(np.abs(x_mm) / 76, 1) ** 5
        self._hair += ramp(y_mm - hairline_mm + 1.5 * smooth_noise(self._rng, height, width, 6), 4, -4)
