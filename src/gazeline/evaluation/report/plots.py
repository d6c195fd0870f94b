"""Matplotlib figures, as data URLs. A run keeps its colour through the page."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from gazeline.arrays import Floats
from gazeline.evaluation.report.analysis import Curve
from gazeline.evaluation.report.content import data_url
from gazeline.evaluation.report.results import Result

_WIDTH_IN = 11.0
_ERROR_LABEL = "mean error (deg)"
_MOST_NAMED_PEOPLE = 80
_FACTOR_LABELS = {
    "contrast": "RMS contrast (grey levels)",
    "sharpness": "Laplacian sharpness (grey levels)",
    "brightness": "brightness (grey levels)",
    "brightness_difference": "person's left minus right (grey levels)",
}


@contextmanager
def page_style() -> Iterator[None]:
    """Names stay plain text, which the browser sets, so Matplotlib's fonts need not have their letters."""
    settings: Any = {
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "gazeline",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _look(run: int, **changes: object) -> dict[str, Any]:
    return {
        "color": f"C{run % 10}",
        "linestyle": ("-", "--", ":")[run // 10 % 3],
        "marker": "os^"[run // 10 % 3],
        **changes,
    }


def _panels(count: int, columns: int, height_in: float) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(_WIDTH_IN, rows * height_in + 0.4), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _url(figure: Figure, legend: Sequence[Result] = ()) -> str:
    if legend:
        figure.set_figheight(figure.get_figheight() + 0.25 * math.ceil(len(legend) / 3))
        handles = [Line2D([], [], **_look(run)) for run in range(len(legend))]
        figure.legend(handles, [result.name for result in legend], loc="outside upper center", ncols=3)
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return data_url("image/svg+xml", svg.getvalue())


def against_published(results: Sequence[Result]) -> str:
    """A bar for each run, with its people and its published figure."""
    figure, (axes,) = _panels(1, 1, 0.7 + 0.35 * len(results))
    for run, result in enumerate(results):
        axes.barh(run, result.over_people("error_deg"), color=_look(run)["color"], alpha=0.55)
        errors_deg = [person.error_deg for person in result.people.values()]
        axes.plot(errors_deg, [run] * len(errors_deg), "|", color="0.35", markersize=6)
        if result.description.published_deg is not None:
            axes.plot(
                result.description.published_deg,
                run,
                "D",
                color="black",
                markeredgecolor="white",
                markersize=9,
            )
    axes.set_yticks(range(len(results)), [result.name for result in results])
    axes.set(xlabel=_ERROR_LABEL, ylim=(len(results) - 0.4, -0.6))
    return _url(figure)


def by_person(results: Sequence[Result]) -> str:
    """Each person's error, and its pitch and yaw parts."""
    people = sorted({name for result in results for name in result.people})
    place_of = {name: place for place, name in enumerate(people)}
    figure, panels = _panels(3, 1, 2.6)
    for axes, part in zip(panels, ("error", "pitch_error", "yaw_error"), strict=True):
        for run, result in enumerate(results):
            places = [place_of[name] + 0.5 * ((run + 0.5) / len(results) - 0.5) for name in result.people]
            errors_deg = [getattr(person, f"{part}_deg") for person in result.people.values()]
            axes.plot(places, errors_deg, markersize=4, **_look(run, linestyle=""))
        step = math.ceil(len(people) / _MOST_NAMED_PEOPLE)
        named = [name[:24] if axes is panels[-1] else "" for name in people[::step]]
        axes.set_xticks(range(0, len(people), step), named, rotation=90, fontsize=8)
        axes.set(ylabel=f"{part.replace('_', ' ')} (deg)", xlim=(-0.7, len(people) - 0.3), ylim=(0, None))
        axes.grid(color="0.92")
    return _url(figure, results)


def offset_against_remainder(results: Sequence[Result]) -> str:
    """A point for each person and run."""
    figure, (sizes, directions) = _panels(2, 2, 4.2)
    for run, result in enumerate(results):
        people, look = result.people.values(), _look(run, linestyle="", markersize=4)
        sizes.plot([one.offset_deg for one in people], [one.remaining_error_deg for one in people], **look)
        directions.plot(
            [one.yaw_offset_deg for one in people], [one.pitch_offset_deg for one in people], **look
        )
    sizes.set(xlabel="constant offset (deg)", ylabel="remaining error (deg)", xlim=(0, None), ylim=(0, None))
    sizes.axline((0, 0), slope=1, color="0.7", linewidth=1)
    directions.axhline(0, color="0.7", linewidth=1)
    directions.axvline(0, color="0.7", linewidth=1)
    directions.set(xlabel="yaw offset (deg)", ylabel="pitch offset (deg)")
    directions.invert_xaxis()
    return _url(figure, results)


def curves(results: Sequence[Result], curves_of: Mapping[str, Sequence[Curve]]) -> str:
    """A panel for each factor, with a line for each run."""
    figure, panels = _panels(len(curves_of), 2, 3.2)
    for axes, (factor, lines) in zip(panels, curves_of.items(), strict=True):
        for run, line in enumerate(lines):
            axes.plot(line.factor, line.error_deg, markersize=3, **_look(run))
        label = _FACTOR_LABELS.get(factor) or factor.replace("_deg", " (deg)").replace("_", " ")
        axes.set(xlabel=label, ylabel=_ERROR_LABEL, ylim=(0, 1.05 * axes.get_ylim()[1]))
        axes.grid(color="0.92")
    return _url(figure, results)


def angle_maps(
    of: str,
    edges_deg: list[Floats],
    errors_deg: Mapping[str, Floats],
    ranges_deg: Mapping[str, Sequence[tuple[float, float]]] | None = None,
) -> str:
    """A map of pitch by yaw for each run, as the camera sees it, with its box or else with numbers."""
    columns = min(max(len(errors_deg), 2), 3)
    figure, panels = _panels(len(errors_deg), columns, 8.5 / columns)
    pitches, yaws = edges_deg
    low, high = np.nanpercentile(list(errors_deg.values()), (2, 98))
    for axes, (name, cells) in zip(panels, errors_deg.items(), strict=True):
        extent = yaws[0], yaws[-1], pitches[0], pitches[-1]
        picture = axes.imshow(
            cells,
            "plasma_r",
            aspect="auto",
            interpolation="none",
            vmin=low,
            vmax=high,
            origin="lower",
            extent=extent,
        )
        if ranges_deg:
            (bottom, top), (right, left) = ranges_deg[name]
            axes.add_patch(
                Rectangle((right, bottom), left - right, top - bottom, fill=False, clip_on=False, lw=1.5)
            )
        else:
            for row, column in np.argwhere(np.isfinite(cells)):
                colour = "white" if cells[row, column] > low + 0.45 * (high - low) else "black"
                centre = yaws[column : column + 2].mean(), pitches[row : row + 2].mean()
                axes.text(*centre, f"{cells[row, column]:.1f}", ha="center", va="center", color=colour)
        axes.set(
            xlabel=f"{of} yaw (deg)", ylabel=f"{of} pitch (deg)", xlim=(yaws[-1], yaws[0]), facecolor="0.96"
        )
        axes.set_title(name, fontsize=10)
    figure.colorbar(picture, ax=panels[:columns], label=_ERROR_LABEL)
    return _url(figure)
