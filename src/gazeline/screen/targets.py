"""The file of calibration targets, and which frames belong to each."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.errors import GazelineError
from gazeline.results import FrameResult
from gazeline.screen.display import Screen
from gazeline.screen.gaze_map import Pair
from gazeline.spreadsheet import Row, read_sheet

log = logging.getLogger(__name__)

Paired = Iterator[tuple[FrameResult, Pair]]
"""Frames, each with the target that was showing."""

_OVERLAP_S = 0.05
"""Logged times may overlap this much, from rounding or a screen's refresh."""
_MOST_MISSING = 0.25


@dataclass(frozen=True)
class TimedTargets:
    """Spans of a video, in order, during each of which the target goes straight from one place to another."""

    file: Path
    start_s: Floats
    end_s: Floats
    start_px: Floats
    end_px: Floats

    def pair(self, results: Iterable[FrameResult]) -> Paired:
        """The frames of a video that fall in a span. Reading stops after the last."""
        time_s = 0.0
        for result in results:
            if result.time_s is None:
                raise GazelineError(f"{self.file}: has times, but the recording is of stills; add `image`")
            time_s = result.time_s
            if time_s >= self.end_s[-1]:
                break
            span = self.start_s.searchsorted(time_s, "right") - 1
            if span >= 0 and time_s < self.end_s[span]:
                share = (time_s - self.start_s[span]) / (self.end_s[span] - self.start_s[span])
                x_px, y_px = self.start_px[span] + share * (self.end_px[span] - self.start_px[span])
                yield result, (x_px, y_px)
        if missing := int((self.start_s > time_s).sum()):
            late = f"{self.file}: {missing} of {len(self.start_s)} targets come after the recording's end"
            if missing > _MOST_MISSING * len(self.start_s):
                raise GazelineError(f"{late} at {time_s:.1f} s; give times in seconds from its start")
            log.warning("%s, and are left out", late)


@dataclass(frozen=True)
class StillTargets:
    """Images, each with its target."""

    rows: list[Row]
    points_px: list[Pair]

    def images(self, folder: Path) -> list[Path]:
        """The files, whose names count from the recording's folder or else from the targets file's."""
        sheet = self.rows[0].sheet
        in_folder = replace(sheet, file=folder / sheet.file.name)
        paths = []
        for row in self.rows:
            places = (replace(row, sheet=in_folder).path("image"), row.path("image"))
            paths.append(next(filter(Path.is_file, places), places[0]))
            if not paths[-1].is_file():
                raise row.error(f"{paths[-1]} does not exist")
        return paths

    def pair(self, results: Iterable[FrameResult]) -> Paired:
        """The rows of a saved table whose `source` ends as an image's name does."""
        by_name: dict[str, list[FrameResult]] = {}
        for result in results:
            by_name.setdefault(_parts(result.source)[-1], []).append(result)
        for row, point_px in zip(self.rows, self.points_px, strict=True):
            parts = _parts(row.text("image"))
            named = by_name.get(parts[-1], [])
            found = [result for result in named if _parts(result.source)[-len(parts) :] == parts] or named
            if len(found) != 1:
                raise row.error(f"{len(found)} frames of the table are from {row.text('image')}, not one")
            yield found[0], point_px


def _parts(name: str) -> list[str]:
    return name.replace("\\", "/").split("/")


def read_targets(path: Path, screen: Screen) -> TimedTargets | StillTargets:
    """Read `x_px` and `y_px` with `start_s` and `end_s`, with `image`, or with a moving target's `time_s`."""
    sheet = read_sheet(path, required=("x_px", "y_px"))
    rows = list(sheet)
    if not rows:
        raise GazelineError(f"{path}: lists no target")
    points_px = [_point_px(row, screen) for row in rows]
    if 0 < np.max(points_px) <= 1:
        raise GazelineError(f"{path}: x_px and y_px look like shares of the screen; give them in pixels")

    def is_filled(column: str) -> bool:
        return any(row.text(column) for row in rows)

    if is_filled("start_s"):
        return _still_spans(path, rows, np.array(points_px))
    if is_filled("image"):
        return StillTargets(rows, points_px)
    if is_filled("time_s") and len(rows) > 1:
        return _moving_spans(path, rows, np.array(points_px))
    raise GazelineError(
        f"{path}: needs start_s and end_s for a video, image for a folder, or time_s for a moving target"
    )


def _point_px(row: Row, screen: Screen) -> Pair:
    x_px, y_px = row.number("x_px"), row.number("y_px")
    if not screen.contains(np.array([x_px, y_px])):
        raise row.error(
            f"({x_px:g}, {y_px:g}) is off a screen of {screen.width_px}x{screen.height_px}; "
            "count pixels from its top-left corner"
        )
    return x_px, y_px


def read_span_s(row: Row) -> Pair:
    """A row's `start_s` and `end_s`."""
    start_s, end_s = row.number("start_s"), row.number("end_s")
    if end_s <= start_s:
        raise row.error(f"end_s ({end_s:g}) must come after start_s ({start_s:g})")
    return start_s, end_s


def _still_spans(path: Path, rows: list[Row], points_px: Floats) -> TimedTargets:
    start_s, end_s = np.array([read_span_s(row) for row in rows]).T
    order = start_s.argsort(kind="stable")
    for earlier, later in pairwise(order):
        if start_s[later] < end_s[earlier] - _OVERLAP_S:
            raise rows[later].error(f"starts before the target of line {rows[earlier].line} has ended")
    return TimedTargets(path, start_s[order], end_s[order], points_px[order], points_px[order])


def _moving_spans(path: Path, rows: list[Row], points_px: Floats) -> TimedTargets:
    time_s = np.array([row.number("time_s") for row in rows])
    order = time_s.argsort(kind="stable")
    earlier, later = order[:-1], order[1:]
    return TimedTargets(path, time_s[earlier], time_s[later], points_px[earlier], points_px[later])
