"""The files that describe an experiment: its trials, and its areas of interest."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.errors import GazelineError
from gazeline.screen.targets import read_span_s
from gazeline.spreadsheet import Row, read_sheet

_BOX_COLUMNS = ("x_px", "y_px", "width_px", "height_px")


@dataclass(frozen=True)
class Trial:
    """A span of the recording, and perhaps a picture of what the screen showed."""

    name: str
    start_s: float
    end_s: float
    image: Path | None = None


@dataclass(frozen=True)
class Area:
    """A rectangle from its top-left corner. Rectangles of one name are one area."""

    name: str
    x_px: float
    y_px: float
    width_px: float
    height_px: float
    trial: str = ""
    """The trials that it belongs to, by name; empty for all."""

    def contains(self, point_px: Floats) -> Indices:
        """Which (n, 2) points lie inside. An edge that two areas share belongs to one."""
        inside_px = point_px - (self.x_px, self.y_px)
        return np.asarray(((inside_px >= 0) & (inside_px < (self.width_px, self.height_px))).all(axis=1))


def read_trials(path: Path, within: Trial) -> list[Trial]:
    """Read `start_s` and `end_s`, and optionally `trial` (a name) and `image`."""
    trials = []
    for number, row in enumerate(read_sheet(path, required=("start_s", "end_s")), 1):
        image = row.path("image") if row.text("image") else None
        if image and not image.is_file():
            raise row.error(f"{image} does not exist")
        trials.append(Trial(row.text("trial") or row.text("name") or str(number), *read_span_s(row), image))
    if not trials:
        raise GazelineError(f"{path}: lists no trial")
    length_s = within.end_s - within.start_s
    if max(trial.end_s for trial in trials) > within.end_s + 10 * length_s:
        raise GazelineError(
            f"{path}: the trials run far past the recording, which ends at {within.end_s:.1f} s; "
            "give times in seconds, on the table's clock"
        )
    return trials


def read_areas(path: Path, trials: list[Trial]) -> list[Area]:
    """Read `area` (a name), `x_px`, `y_px`, `width_px` and `height_px`, and optionally `trial`."""
    known = {"", *(trial.name for trial in trials)}
    areas = [_area(row, known) for row in read_sheet(path, required=_BOX_COLUMNS)]
    if not areas:
        raise GazelineError(f"{path}: lists no area")
    if all(max(area.width_px, area.height_px) <= 1 for area in areas):
        raise GazelineError(f"{path}: the sizes look like shares of the screen; give them in pixels")
    return areas


def _area(row: Row, trial_names: set[str]) -> Area:
    name = row.text("area") or row.text("aoi") or row.text("name")
    x_px, y_px, width_px, height_px = map(row.number, _BOX_COLUMNS)
    if not name:
        raise row.error("has no name; give one in a column `area`")
    if min(width_px, height_px) <= 0:
        raise row.error("width_px and height_px must be above zero")
    if row.text("trial") not in trial_names:
        raise row.error(f"no trial is named {row.text('trial')!r}; name it in --trials, or empty the cell")
    return Area(name, x_px, y_px, width_px, height_px, row.text("trial"))
