"""The One Euro filter (Casiez, Roussel and Vogel, CHI 2012): smooth at rest, quick in motion."""

import math
from dataclasses import dataclass

from gazeline.screen.gaze_map import Pair


@dataclass(frozen=True)
class Smoothing:
    """The filter's settings. The defaults suit gaze at 15 to 60 Hz."""

    min_cutoff_hz: float = 0.3
    """Lower is steadier during a fixation."""
    beta_per_deg: float = 0.1
    """Hertz added per degree a second of speed; higher follows saccades sooner."""
    speed_cutoff_hz: float = 1.0
    reset_after_s: float = 0.3
    """After a longer gap the filter starts afresh."""


def _weight(cutoff_hz: float, step_s: float) -> float:
    return 1 / (1 + 1 / (2 * math.pi * cutoff_hz * step_s))


class OneEuroFilter:
    """Smooths one moving point. Both axes share a speed, so that a saccade stays straight."""

    def __init__(self, settings: Smoothing, deg_per_unit: float = 1.0) -> None:
        self._settings = settings
        self._deg_per_unit = deg_per_unit
        self._time_s = -math.inf
        self._point = self._velocity = 0j

    def is_stale(self, time_s: float) -> bool:
        """Whether a point at this time would start the filter afresh."""
        return not 0 <= time_s - self._time_s <= self._settings.reset_after_s

    def __call__(self, x: float, y: float, time_s: float) -> Pair:
        """Take the next point and return the smoothed one."""
        settings, point, step_s = self._settings, complex(x, y), time_s - self._time_s
        if self.is_stale(time_s):
            self._point, self._velocity = point, 0j
        elif step_s > 0:
            velocity = (point - self._point) / step_s
            self._velocity += _weight(settings.speed_cutoff_hz, step_s) * (velocity - self._velocity)
            speed_deg_s = abs(self._velocity) * self._deg_per_unit
            cutoff_hz = settings.min_cutoff_hz + settings.beta_per_deg * speed_deg_s
            self._point += _weight(cutoff_hz, step_s) * (point - self._point)
        self._time_s = time_s
        return self._point.real, self._point.imag
