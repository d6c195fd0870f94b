"""The folder that `gazeline analyze` writes: five tables, and two pictures for each trial."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from gazeline.files import whole_or_absent
from gazeline.media.images import write_image
from gazeline.outputs.gaze_pictures import TrialPictures
from gazeline.outputs.text import text_cell
from gazeline.screen.analysis import Blink, Dwell, Fixation, Saccade, Summary, TrialGaze

_USUAL_SCREEN_DEG = 45


def write_analysis(
    folder: Path, trials: Sequence[TrialGaze], screen_px: tuple[int, int] | None, deg_per_px: float | None
) -> None:
    """Write a new folder. Pictures need the screen's size; heat is blurred by a degree."""
    tables: dict[str, tuple[type[Any], Iterable[Sequence[Any]]]] = {
        "trials": (Summary, ([gaze.summary] for gaze in trials)),
        "fixations": (Fixation, (gaze.fixations for gaze in trials)),
        "saccades": (Saccade, (gaze.saccades for gaze in trials)),
        "blinks": (Blink, (gaze.blinks for gaze in trials)),
        "dwell": (Dwell, (gaze.dwells for gaze in trials)),
    }
    with whole_or_absent(folder) as draft:
        draft.mkdir()
        for name, (kind, rows_by_trial) in tables.items():
            rows = [["trial_number", "trial", *(field.name for field in fields(kind))]]
            for number, (gaze, own) in enumerate(zip(trials, rows_by_trial, strict=True), 1):
                rows += [[str(number), text_cell(gaze.trial.name), *map(_cell, astuple(row))] for row in own]
            (draft / f"{name}.csv").write_text(
                "".join(",".join(row) + "\n" for row in rows), encoding="utf-8"
            )
        if screen_px:
            heat_sigma_px = 1 / (deg_per_px or _USUAL_SCREEN_DEG / max(screen_px))
            for number, gaze in enumerate(trials, 1):
                # The number keeps apart trials whose names are equal, or differ only in what is replaced.
                stem = f"{number:0{len(str(len(trials)))}}-" + re.sub(r"[^\w-]+", "_", gaze.trial.name)[:50]
                pictures = TrialPictures(gaze, screen_px)
                write_image(draft / f"{stem}-heat-map.png", pictures.heat_map(heat_sigma_px))
                write_image(draft / f"{stem}-scan-path.png", pictures.scan_path())


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return text_cell(value)
    return str(value) if isinstance(value, int) else "" if math.isnan(value) else f"{value:.4f}"
