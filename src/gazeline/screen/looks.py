"""From frames to looks: the stretches in which the eyes were on a target, each as one mean ray."""

from dataclasses import dataclass

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.geometry.rays import Rays
from gazeline.screen.display import Screen

TRAVEL_S = 0.5
"""The eyes need this long to reach a new target, the camera's delay included."""
_TRAVEL_SHARE = 0.4
"""The most that is dropped of a brief showing."""
_MOVING_STEP_DIAGONALS = 0.08
_MOVING_HOLD_S = 0.3
"""A target that takes shorter steps than the above, more often than this, is moving."""
_PURSUIT_LOOK_S = 0.4
_PURSUIT_LAGS_S = np.arange(0, 0.31, 0.02)
_STRAY_SPREADS = 3.0
"""A frame this many median distances from its look's centre is a stray: 3.5 sigma of a round Gaussian."""
_LEAST_STRAY_RAD = np.radians(1.0)


@dataclass(frozen=True)
class Samples:
    """Frames in the order of their showing: the gaze, and the (n, 2) target from the screen's centre."""

    rays: Rays
    target_mm: Floats
    time_s: Floats
    """NaN for stills."""

    def __getitem__(self, rows: Indices) -> "Samples":
        return Samples(self.rays[rows], self.target_mm[rows], self.time_s[rows])


@dataclass(frozen=True)
class Looks:
    """The mean ray and target of each look, and the frames behind it."""

    rays: Rays
    target_mm: Floats
    frames: list[Samples]

    @classmethod
    def of(cls, frames: list[Samples]) -> "Looks":
        """Average each run of frames."""
        rays = [look.rays for look in frames]
        mean_rays = Rays(
            origin_mm=np.array([each.origin_mm.mean(axis=0) for each in rays]),
            to_virtual=np.array([each.to_virtual.mean(axis=0) for each in rays]),
            gaze_rad=np.array([each.gaze_rad.mean(axis=0) for each in rays]),
            head_rad=np.array([each.head_rad.mean(axis=0) for each in rays]),
        )
        # Rounded, so that two looks at one target have equal targets whatever their lengths.
        return cls(mean_rays, np.array([look.target_mm.mean(axis=0) for look in frames]).round(4), frames)

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, chosen: Indices) -> "Looks":
        rows = np.arange(len(self))[chosen]
        return Looks(self.rays[rows], self.target_mm[rows], [self.frames[row] for row in rows])


def find_looks(samples: Samples, screen: Screen) -> tuple[list[Samples], list[Floats]]:
    """Drop blinks, travel and strays. Returns each look's frames, and the still targets left with none."""
    looks, unseen_mm = [], []
    for stretch, moving in _stretches(samples, screen):
        shown_s = stretch.time_s - stretch.time_s[0]
        travelling = shown_s < np.minimum(TRAVEL_S, _TRAVEL_SHARE * shown_s[-1])
        usable = np.flatnonzero(stretch.rays.known & ~travelling)
        if moving:
            looks += _pursuit_looks(stretch, usable) if len(usable) else []
        elif len(usable):
            looks.append(stretch[usable[_are_typical(stretch.rays.gaze_rad[usable])]])
        else:
            unseen_mm.append(stretch.target_mm[0])
    return looks, unseen_mm


def _stretches(samples: Samples, screen: Screen) -> list[tuple[Samples, bool]]:
    """Cut the frames into showings of a still target and runs of a moving one."""
    count = len(samples.time_s)
    step_mm = np.linalg.norm(np.diff(samples.target_mm, axis=0), axis=1)
    paused = abs(np.diff(samples.time_s)) > TRAVEL_S + 2 * _frame_interval_s(samples.time_s)
    starts = np.r_[0, np.flatnonzero((step_mm > 0) | paused) + 1]
    brief = samples.time_s[np.r_[starts[1:], count] - 1] - samples.time_s[starts] < _MOVING_HOLD_S
    glides = (step_mm < _MOVING_STEP_DIAGONALS * screen.diagonal_mm) & ~paused
    joined = np.r_[False, brief[:-1] & brief[1:] & glides[starts[1:] - 1]]
    moving = np.r_[joined[1:], False][~joined]
    rows = np.split(np.arange(count), starts[~joined][1:])
    return [(samples[part], bool(flag)) for part, flag in zip(rows, moving, strict=True)]


def _frame_interval_s(time_s: Floats) -> float:
    return float(np.median(abs(np.diff(time_s)))) if len(time_s) > 1 else 0.0


def _are_typical(gaze_rad: Floats) -> Indices:
    distance_rad = np.linalg.norm(gaze_rad - np.median(gaze_rad, axis=0), axis=1)
    return np.asarray(distance_rad <= max(_STRAY_SPREADS * np.median(distance_rad), _LEAST_STRAY_RAD))


def _pursuit_looks(run: Samples, usable: Indices) -> list[Samples]:
    """Pair each frame with where the target was a moment before: the eyes and the camera both lag."""
    time_s, gaze_rad = run.time_s[usable], run.rays.gaze_rad[usable]

    def lagged_mm(lag_s: float) -> Floats:
        return np.column_stack([np.interp(time_s - lag_s, run.time_s, axis) for axis in run.target_mm.T])

    def unexplained_rad(lag_s: float) -> Floats:
        terms = np.column_stack([lagged_mm(lag_s), np.ones(len(usable))])
        typical = _are_typical(gaze_rad - terms @ np.linalg.lstsq(terms, gaze_rad)[0])
        residual_rad: Floats = gaze_rad - terms @ np.linalg.lstsq(terms[typical], gaze_rad[typical])[0]
        return residual_rad

    lag_s = min(_PURSUIT_LAGS_S, key=lambda lag_s: np.linalg.norm(unexplained_rad(lag_s), axis=1).mean())
    followed, residual_rad = Samples(run.rays[usable], lagged_mm(lag_s), time_s), unexplained_rad(lag_s)
    windows = np.split(np.arange(len(usable)), np.flatnonzero(np.diff(time_s // _PURSUIT_LOOK_S)) + 1)
    return [followed[rows[_are_typical(residual_rad[rows])]] for rows in windows]
