"""Eyelashes: curves that grow from the lids' edges."""

import numpy as np

from gazeline.arrays import Floats
from gazeline.synthesis.shading import normalized
from gazeline.synthesis.skin import resample_curve

LASH_WIDTH_MM = 0.09


class LashRow:
    """The lashes of one lid, which keep their places and bends as it moves."""

    def __init__(
        self, rng: np.random.Generator, count: int, length_mm: float, lift: float, curl: float
    ) -> None:
        """`lift` is the slope at the root and `curl` its growth toward the tip; positive is down."""
        self._shares = 0.1 + 0.9 * rng.beta(1.6, 1.05, count)
        self._lengths_mm = (
            length_mm * rng.uniform(0.55, 1.1, count) * np.sin(np.pi * (0.05 + 0.74 * self._shares))
        )
        self._scatter = rng.normal((0, lift, 0), 0.14, (count, 3))
        self._curl = np.array([0, curl, 0])

    def curves_mm(self, lid_mm: Floats, globe_centre_mm: Floats) -> Floats:
        """(lash, 4, 3) points for the lid's present edge."""
        roots_mm = resample_curve(lid_mm, self._shares)
        # Lashes swing further than the lid does, so a lowered lid points them down over the eye.
        outward = normalized((roots_mm - globe_centre_mm) * np.array([0.6, 1.3, 1]))
        along = np.linspace(0, 1, 4)[None, :, None]
        course = (outward + self._scatter)[:, None] * along + self._curl * along**2
        curves_mm: Floats = (
            roots_mm[:, None] + (0.3 * outward)[:, None] + self._lengths_mm[:, None, None] * course
        )
        return curves_mm


def random_lashes(rng: np.random.Generator) -> tuple[LashRow, LashRow]:
    """An upper and a lower row."""
    length_mm = rng.uniform(3.5, 8.5)
    upper = LashRow(rng, int(rng.integers(60, 170)), length_mm, rng.uniform(0.1, 0.8), -rng.uniform(0.1, 0.7))
    return upper, LashRow(rng, int(rng.integers(3, 28)), 0.45 * length_mm, 0.1, 0.3)
