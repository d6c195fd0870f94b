"""The statistics behind the figures. Samples whose factor is NaN are left out."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from gazeline.arrays import Floats, Indices

RESTING_SHARE = 0.3
WINDOW_SHARE = 0.15
FEWEST_IN_CELL = 3
USABLE_WITHIN = 1.25
_CURVE_POINTS = 40


class Curve(NamedTuple):
    """Mean errors along a factor, with the number of samples behind each."""

    factor: Floats
    error_deg: Floats
    samples: Indices


@dataclass(frozen=True)
class PairedTest:
    """Two runs on the same people. Differences are the second minus the first."""

    people: int
    difference_deg: float
    t: float
    p: float
    cohens_d: float


def near_medians(factors_deg: Floats) -> Indices:
    """A mask of the samples whose (samples, factors) angles are together nearest to their medians."""
    known = factors_deg[:, np.isfinite(factors_deg).any(axis=0)]
    distance = np.nansum((known - np.nanmedian(known, axis=0)) ** 2, axis=1)
    resting: Indices = distance <= np.quantile(distance, RESTING_SHARE)
    return resting


def moving_average(factor: Floats, error_deg: Floats) -> Curve:
    """Means of both, over a window that slides along the samples in the factor's order."""
    # Shuffled first, or a run of equal values would be ordered by person.
    known = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(factor)))
    order = known[np.argsort(factor[known], kind="stable")]
    window = math.ceil(WINDOW_SHARE * len(order))
    starts = np.unique(np.linspace(0, len(order) - window, _CURVE_POINTS if window else 0).astype(int))

    def means(values: Floats) -> Floats:
        return np.array([values[order[start : start + window]].mean() for start in starts])

    return Curve(means(factor), means(error_deg), np.full(len(starts), window))


def binned_means(factor: Floats, error_deg: Floats, width: float) -> Curve:
    """Mean errors at the centres of bins, without those that hold too few samples to mean anything."""
    known = np.isfinite(factor)
    bins, bin_of, counts = np.unique(np.floor(factor[known] / width), return_inverse=True, return_counts=True)
    full = counts >= max(FEWEST_IN_CELL, len(bin_of) / 500)
    means = np.bincount(bin_of, error_deg[known]) / counts
    return Curve((bins[full] + 0.5) * width, means[full], counts[full])


def even_edges(values: Floats, bins: int) -> Floats:
    """Equal bins over the known values, at least one unit in all."""
    low, high = np.nanmin(values), np.nanmax(values)
    return np.linspace(min(low, (low + high - 1) / 2), max(high, (low + high + 1) / 2), bins + 1)


def cell_means(angles_deg: Floats, error_deg: Floats, edges: list[Floats]) -> tuple[Floats, Indices]:
    """Mean errors, NaN where samples are too few, and counts, on a grid of pitch by yaw."""
    known = np.isfinite(angles_deg).all(axis=1)
    counts = np.histogramdd(angles_deg[known], edges)[0]
    sums = np.histogramdd(angles_deg[known], edges, weights=error_deg[known])[0]
    return np.where(counts >= FEWEST_IN_CELL, sums / np.maximum(counts, 1), np.nan), counts.astype(int)


def usable_range(angle_deg: Floats, error_deg: Floats) -> tuple[float, float]:
    """The angles around the median, up to the first tenth of their span whose error is too high."""
    width_deg = float(np.diff(even_edges(angle_deg, 10))[0])
    curve = binned_means(angle_deg, error_deg, width_deg)
    bad = curve.factor[curve.error_deg > USABLE_WITHIN * error_deg.mean()]
    median = np.nanmedian(angle_deg)
    low = max(bad[bad <= median] + width_deg / 2, default=np.nanmin(angle_deg))
    high = min(bad[bad > median] - width_deg / 2, default=np.nanmax(angle_deg))
    return float(min(low, median)), float(max(high, median))


def paired_test(first_deg: Floats, second_deg: Floats) -> PairedTest | None:
    """A two-sided t-test on people's mean errors, where their differences vary."""
    difference = second_deg - first_deg
    if len(difference) < 2 or difference.std() < 1e-9:
        return None
    test = stats.ttest_rel(second_deg, first_deg)
    effect = difference.mean() / difference.std(ddof=1)
    return PairedTest(len(difference), *map(float, (difference.mean(), test.statistic, test.pvalue, effect)))
