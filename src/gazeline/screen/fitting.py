"""Fitting a map to looks: Gauss-Newton under each prior, and then the prior with the most evidence."""

from dataclasses import dataclass, replace

import numpy as np

from gazeline.arrays import Floats
from gazeline.screen.camera_places import CameraPlace
from gazeline.screen.display import Screen
from gazeline.screen.gaze_map import GazeMap, points_mm
from gazeline.screen.looks import Looks
from gazeline.screen.priors import NO_SPREAD, Prior, priors

_NOISE_DEG = np.geomspace(0.003, 100, 120)
"""The levels tried for the error of a look across the screen."""
_UPRIGHT_RATIOS = np.array([0.5, 1, 2, 4])
"""And for the error up and down over that. Lids hide the iris, so it is often the larger."""
_NOISE_LOG_PRIOR = -0.5 * (np.log(_NOISE_DEG) ** 2 + (np.log(_UPRIGHT_RATIOS[:, None] / 1.3) / 0.5) ** 2)
_MOST_INDEPENDENT_LOOKS = 25
"""A network errs alike on nearby targets, so further looks must not outweigh the prior."""
_MISSED_DEG = 90.0
_NUDGE = 1e-5
_MAX_STEPS = 40


@dataclass(frozen=True)
class Fit:
    """The most probable map, and how well its prior explains the looks."""

    gaze_map: GazeMap
    camera_at: CameraPlace
    log_evidence: float


def fit_map(looks: Looks, screen: Screen, camera_at: CameraPlace | None = None) -> Fit:
    """Fit one or more looks. Without `camera_at`, every place is tried."""
    fits = (_fit_under(prior, looks) for prior in priors(looks, screen, camera_at))
    return max(fits, key=lambda fit: fit.log_evidence)


def fit_offset(gaze_map: GazeMap, looks: Looks) -> GazeMap:
    """The same map with the offset that puts the looks, on average, on their targets."""
    offsets = np.array([replace(NO_SPREAD, offset_deg=axis).vector for axis in ((0, 0), (1, 0), (0, 1))])
    vector = gaze_map.vector
    for _ in range(3):
        miss_mm = (points_mm(vector + _NUDGE * offsets, looks.rays) - looks.target_mm).mean(axis=1)
        vector = vector - np.linalg.lstsq((miss_mm[1:] - miss_mm[0]).T / _NUDGE, miss_mm[0])[0] @ offsets[1:]
    return GazeMap.from_vector(vector)


def _fit_under(prior: Prior, looks: Looks) -> Fit:
    # Misses are measured on the screen, since true angles could be shrunk by moving the screen away.
    deg_per_mm = np.degrees(1 / np.linalg.norm(looks.rays.origin_mm, axis=1).mean())

    def misses_deg(variables: Floats) -> Floats:
        miss_deg = (points_mm(prior.vectors(variables), looks.rays) - looks.target_mm) * deg_per_mm
        return np.where(np.isnan(miss_deg), _MISSED_DEG, miss_deg).reshape(len(variables), -1)

    variables = np.zeros(len(prior.spread))
    nudges = _NUDGE * np.eye(len(variables) + 1, len(variables), k=-1)
    shares = 0.5 ** np.arange(8)[:, None]
    for _ in range(_MAX_STEPS):
        nudged_deg = misses_deg(variables + nudges)
        slopes = (nudged_deg[1:] - nudged_deg[0]).T / _NUDGE
        goal, noise_deg, log_evidence = _solve_linear(slopes, slopes @ variables - nudged_deg[0])
        trials = variables + shares * (goal - variables)
        costs = ((misses_deg(trials) / noise_deg) ** 2).sum(axis=1) + (trials**2).sum(axis=1)
        variables, before = trials[costs.argmin()], variables
        if abs(variables - before).max() < 0.005:
            break
    gaze_map = GazeMap.from_vector(prior.vectors(variables))
    return Fit(gaze_map, prior.camera_at, log_evidence + np.log(prior.odds))


def _solve_linear(slopes: Floats, wanted: Floats) -> tuple[Floats, Floats, float]:
    """Bayesian regression with standard normal weights, on rows that are x and y by turns.

    Returns the weights' mean, each row's likeliest noise, and the log evidence.
    """
    looks = len(wanted) // 2
    scales = np.tile(_UPRIGHT_RATIOS[:, None] ** [0, 1], looks)
    left, strengths, right = np.linalg.svd(slopes / scales[..., None], full_matrices=False)
    scaled = (wanted / scales)[..., None]
    along = left.swapaxes(1, 2) @ scaled
    unexplained = ((scaled - left @ along) ** 2).sum(axis=1)
    # The axes are now ratio, singular value and noise level.
    signal, noise = strengths[..., None] ** 2, _NOISE_DEG**2
    log_evidence = (
        _NOISE_LOG_PRIOR
        - 0.5 * (along**2 / (signal + noise) + np.log1p(signal / noise)).sum(axis=1)
        - 0.5 * unexplained / noise
        - min(looks, _MOST_INDEPENDENT_LOOKS) * np.log(_UPRIGHT_RATIOS[:, None] * noise)
    )
    ratio, level = np.unravel_index(log_evidence.argmax(), log_evidence.shape)
    weights = (along[ratio, :, 0] * strengths[ratio] / (strengths[ratio] ** 2 + noise[level])) @ right[ratio]
    return weights, scales[ratio] * _NOISE_DEG[level], log_evidence[ratio, level]
