"""The statistics behind the figures. Samples whose factor is NaN are left out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from gazeline.arrays import Floats, Indices

RESTING_SHARE = 0.3
WINDOW_SHARE = 0.15
FEWEST_IN_CELL = 3
USABLE_WITHIN = 1.25
BAND_DEG = 5
_CURVE_POINTS = 25
_NARROWEST_MAP_DEG = 20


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


def _enough(counts: Indices, samples: int) -> Indices:
    return counts >= max(FEWEST_IN_CELL, samples / 500)


def moving_average(factor: Floats, error_deg: Floats) -> Curve:
    """Means of both in a window that slides along the factor, so that points stand only where samples do."""
    order = np.argsort(factor)[: np.isfinite(factor).sum()]
    factor, error_deg = factor[order].astype(float), error_deg[order]
    if not len(factor):
        return Curve(factor, error_deg, order)
    low, high = np.percentile(factor, (0.5, 99.5))
    # Centred on samples, or on a coarse grid a window would catch only the fringe of a level.
    centres = factor[np.searchsorted(factor, np.linspace(low, high, _CURVE_POINTS))]
    reach = WINDOW_SHARE * (high - low) / 2
    edges = np.searchsorted(factor, centres - reach), np.searchsorted(factor, centres + reach, "right")
    starts, ends = np.unique(edges, axis=1)
    full = _enough(ends - starts, len(factor))
    starts, ends = starts[full], ends[full]
    sums = (np.r_[0, np.cumsum(values)] for values in (factor, error_deg))
    factor_means, error_means = ((summed[ends] - summed[starts]) / (ends - starts) for summed in sums)
    return Curve(factor_means, error_means, ends - starts)


def binned_means(factor: Floats, error_deg: Floats, width: float) -> Curve:
    """Mean errors at the centres of bins, without those that hold too few samples to mean anything."""
    known = np.isfinite(factor)
    bins, bin_of, counts = np.unique(np.floor(factor[known] / width), return_inverse=True, return_counts=True)
    full = _enough(counts, len(bin_of))
    means = np.bincount(bin_of, error_deg[known]) / counts
    return Curve((bins[full] + 0.5) * width, means[full], counts[full])


def even_edges(angle_deg: Floats, bins: int) -> Floats:
    """Equal bins over the known angles. An angle that hardly varies is not magnified."""
    low, high = np.nanmin(angle_deg), np.nanmax(angle_deg)
    margin = max(_NARROWEST_MAP_DEG - (high - low), 0) / 2
    return np.linspace(low - margin, high + margin, bins + 1, dtype=float)


def cell_means(angles_deg: Floats, error_deg: Floats, edges: list[Floats]) -> tuple[Floats, Indices]:
    """Mean errors, NaN where samples are too few, and counts, on a grid of pitch by yaw."""
    known = np.isfinite(angles_deg).all(axis=1)
    counts = np.histogramdd(angles_deg[known], edges)[0]
    sums = np.histogramdd(angles_deg[known], edges, weights=error_deg[known])[0]
    return np.where(counts >= FEWEST_IN_CELL, sums / np.maximum(counts, 1), np.nan), counts.astype(int)


def usable_range(angle_deg: Floats, error_deg: Floats) -> tuple[float, float]:
    """The angles around the median, up to the first band whose error is too high or the last with data."""
    curve = binned_means(angle_deg, error_deg, BAND_DEG)
    median, half = np.nanmedian(angle_deg), BAND_DEG / 2
    bad = curve.factor[curve.error_deg > USABLE_WITHIN * error_deg.mean()]
    first, last = curve.factor[[0, -1]] if len(curve.factor) else (median, median)
    low = max(np.nanmin(angle_deg), first - half, *(bad[bad <= median] + half))
    high = min(np.nanmax(angle_deg), last + half, *(bad[bad > median] - half))
    return float(min(low, median)), float(max(high, median))


def paired_test(first_deg: Floats, second_deg: Floats) -> PairedTest | None:
    """A two-sided t-test on people's mean errors, where their differences vary."""
    difference = second_deg - first_deg
    if len(difference) < 2 or difference.std() < 1e-9:
        return None
    test = stats.ttest_rel(second_deg, first_deg)
    effect = difference.mean() / difference.std(ddof=1)
    return PairedTest(len(difference), *map(float, (difference.mean(), test.statistic, test.pvalue, effect)))
