"""The analyses of error against pose, gaze, light and focus."""

from collections.abc import Callable, Sequence

import numpy as np

from gazeline.arrays import Floats
from gazeline.evaluation.report import analysis, plots
from gazeline.evaluation.report.analysis import Curve
from gazeline.evaluation.report.content import Section, Table, Value
from gazeline.evaluation.report.results import POSE_FACTORS, Result

_BIN_GREY_LEVELS = 5
_NO_LIGHTING = "The data came equalized, or has too few samples for this."


def _curve_section(
    results: Sequence[Result],
    factors: Sequence[str],
    curve_of: Callable[[Result, str], Curve],
    *,
    name: str,
    title: str,
    text: str,
) -> Section:
    every = {factor: [curve_of(result, factor) for result in results] for factor in factors}
    curves = {factor: lines for factor, lines in every.items() if any(len(line.factor) for line in lines)}
    if not curves:
        return Section(title, _NO_LIGHTING)
    rows = [
        {"run": result.name, "factor": factor, "value": value, "error_deg": error_deg, "samples": samples}
        for factor, lines in curves.items()
        for result, line in zip(results, lines, strict=True)
        for value, error_deg, samples in zip(*(column.tolist() for column in line), strict=True)
    ]
    return Section(title, text, plots.curves(results, curves), Table(name, rows, shown=False))


def pose_and_gaze(results: Sequence[Result]) -> Section:
    """Each angle alone, with the other three at rest."""

    def curve(result: Result, factor: str) -> Curve:
        others = np.column_stack([result.factors[other] for other in POSE_FACTORS if other != factor])
        resting = analysis.near_medians(others)
        return analysis.moving_average(result.factors[factor][resting], result.error_deg[resting])

    text = (
        f"Each panel takes the {analysis.RESTING_SHARE:.0%} of samples whose other angles are nearest to "
        f"their medians, and a moving average over {analysis.WINDOW_SHARE:.0%} of the range."
    )
    return _curve_section(results, POSE_FACTORS, curve, name="pose", title="Head pose and gaze", text=text)


def image_quality(results: Sequence[Result]) -> Section:
    """Contrast and sharpness, over all samples."""
    return _curve_section(
        results,
        ("contrast", "sharpness"),
        lambda result, factor: analysis.moving_average(result.factors[factor], result.error_deg),
        name="image-quality",
        title="Contrast and sharpness",
        text=f"Of the eyes before equalization; averaged over {analysis.WINDOW_SHARE:.0%} of the range.",
    )


def lighting(results: Sequence[Result]) -> Section:
    """Brightness, and light from one side."""
    return _curve_section(
        results,
        ("brightness", "brightness_difference"),
        lambda result, factor: analysis.binned_means(
            result.factors[factor], result.error_deg, _BIN_GREY_LEVELS
        ),
        name="brightness",
        title="Brightness",
        text=f"Of the face or else the eyes, before equalization, in bins of {_BIN_GREY_LEVELS} grey levels. "
        "Nearly empty bins are left out.",
    )


def _angles_deg(result: Result, of: str) -> Floats:
    return np.column_stack([result.factors[f"{of}_pitch_deg"], result.factors[f"{of}_yaw_deg"]])


def _map_section(results: Sequence[Result], of: str, bins: int, title: str, text: str) -> Section:
    results = [result for result in results if np.isfinite(_angles_deg(result, of)).any()]
    if not results:
        return Section(title, f"The data has no {of} angles.")
    pooled_deg = np.concatenate([_angles_deg(result, of) for result in results])
    edges = [analysis.even_edges(axis, bins) for axis in pooled_deg.T]
    pitches, yaws = ((axis[1:] + axis[:-1]) / 2 for axis in edges)
    maps = {}
    rows: list[dict[str, Value]] = []
    for result in results:
        maps[result.name], counts = analysis.cell_means(_angles_deg(result, of), result.error_deg, edges)
        rows += [
            {
                "run": result.name,
                "pitch_deg": float(pitches[row]),
                "yaw_deg": float(yaws[column]),
                "error_deg": float(maps[result.name][row, column]),
                "samples": int(counts[row, column]),
            }
            for row, column in np.argwhere(np.isfinite(maps[result.name]))
        ]
    if not rows:
        return Section(title, f"No cell has {analysis.FEWEST_IN_CELL} samples.")
    ranges = {result.name: _usable_ranges(result) for result in results} if of == "head" else None
    text += f" Blank cells have fewer than {analysis.FEWEST_IN_CELL} samples."
    return Section(
        title, text, plots.angle_maps(of, edges, maps, ranges), Table(f"{of}-map", rows, shown=False)
    )


def _usable_ranges(result: Result) -> list[tuple[float, float]]:
    return [analysis.usable_range(axis, result.error_deg) for axis in _angles_deg(result, "head").T]


def gaze_grid(results: Sequence[Result]) -> Section:
    """Error by where the person looks."""
    return _map_section(results, "gaze", 5, "Gaze grid", "5x5 cells of true gaze, as the camera sees it.")


def head_pose_map(results: Sequence[Result]) -> Section:
    """Error by how the head is turned."""
    return _map_section(
        results, "head", 50, "Head-pose map", "50x50 cells of head pose; the box is the usable range."
    )


def _mean(error_deg: Floats) -> float | None:
    return float(error_deg.mean()) if len(error_deg) >= analysis.FEWEST_IN_CELL else None


def usable_range(results: Sequence[Result]) -> Section:
    """The box of the head-pose map, in numbers."""
    rows: list[dict[str, Value]] = []
    for result in results:
        head_deg = _angles_deg(result, "head")
        if np.isfinite(head_deg).any():
            low, high = np.array(_usable_ranges(result)).T
            inside = ((low <= head_deg) & (head_deg <= high)).all(axis=1)
            rows.append(
                {
                    "run": result.name,
                    "lowest_pitch_deg": float(low[0]),
                    "highest_pitch_deg": float(high[0]),
                    "lowest_yaw_deg": float(low[1]),
                    "highest_yaw_deg": float(high[1]),
                    "share_inside": float(inside.mean()),
                    "error_inside_deg": _mean(result.error_deg[inside]),
                    "error_outside_deg": _mean(result.error_deg[~inside]),
                }
            )
    if not rows:
        return Section("Usable range of head pose", "The data has no head angles.")
    text = (
        f"Each axis is cut into bands of {analysis.BAND_DEG} degrees. The range runs from the median pose to "
        f"the first band whose error is over {analysis.USABLE_WITHIN} times the run's mean, "
        "or to where the samples thin out."
    )
    return Section("Usable range of head pose", text, table=Table("usable-range", rows))
