"""Finding the cells of runs, and merging them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.errors import GazelineError
from gazeline.evaluation.predictions import (
    LIGHTING,
    PREDICTIONS_FILE,
    Answers,
    Predictions,
    read_predictions,
)
from gazeline.evaluation.scores import group_means, residuals_deg
from gazeline.geometry.angles import angular_error_deg

POSE_FACTORS = ("head_pitch_deg", "head_yaw_deg", "gaze_pitch_deg", "gaze_yaw_deg")


@dataclass(frozen=True)
class PersonErrors:
    """One person's means."""

    samples: int
    error_deg: float
    pitch_error_deg: float
    yaw_error_deg: float
    pitch_offset_deg: float
    yaw_offset_deg: float
    offset_deg: float
    remaining_error_deg: float
    """After that constant offset is taken from every answer."""


class Result:
    """All folds and seeds of one run on one set of test data."""

    def __init__(self, name: str, cells: Sequence[Predictions]) -> None:
        self.name = name
        self.cells = sorted(cells, key=lambda saved: (saved.cell.fold, saved.cell.seed))
        self.description = self.cells[0].cell
        columns = ([getattr(saved.answers, field.name) for saved in self.cells] for field in fields(Answers))
        self.answers = Answers(*map(np.concatenate, columns))
        self.error_deg = self.answers.error_deg
        self.seed = np.concatenate([np.full(len(saved.answers.row), saved.cell.seed) for saved in self.cells])

    @cached_property
    def factors(self) -> dict[str, Floats]:
        """What each sample's error is held against; NaN where the data does not say."""
        poses_deg = np.degrees(np.hstack([self.answers.head_rad, self.answers.true_rad]))
        return dict(zip((*POSE_FACTORS, *LIGHTING), [*poses_deg.T, *self.answers.lighting.T], strict=True))

    @cached_property
    def people(self) -> dict[str, PersonErrors]:
        """Each person's errors, over all seeds."""
        answers = self.answers
        names, person = np.unique(answers.person, return_inverse=True)
        residual_deg = residuals_deg(answers.predicted_rad, answers.true_rad)
        offset_deg = np.column_stack([group_means(person, axis) for axis in residual_deg.T])
        remaining_deg = angular_error_deg(
            answers.predicted_rad - np.radians(offset_deg[person]), answers.true_rad
        )
        columns = (
            np.bincount(person),
            *(group_means(person, errors) for errors in (self.error_deg, *np.abs(residual_deg).T)),
            *offset_deg.T,
            np.hypot(*offset_deg.T),
            group_means(person, remaining_deg),
        )
        return dict(
            zip(names.tolist(), map(PersonErrors, *(column.tolist() for column in columns)), strict=True)
        )

    def over_people(self, figure: str) -> float:
        """The mean of the people's means, as both papers report it."""
        return float(np.mean([getattr(errors, figure) for errors in self.people.values()]))

    @property
    def folds_done(self) -> int:
        """How many folds have at least one seed."""
        return len({saved.cell.fold for saved in self.cells})

    @property
    def seed_spread_deg(self) -> float | None:
        """The standard deviation between the seeds that have run every finished fold."""
        means = []
        for seed in np.unique(self.seed):
            names, person = np.unique(self.answers.person[self.seed == seed], return_inverse=True)
            if len(names) == len(self.people):
                means.append(group_means(person, self.error_deg[self.seed == seed]).mean())
        return float(np.std(means, ddof=1)) if len(means) > 1 else None


def find_predictions(runs: Sequence[Path]) -> list[Path]:
    """Every predictions file in or below these paths, once."""
    files: dict[Path, None] = {}
    for run in runs:
        below = [path for path in run.rglob(PREDICTIONS_FILE) if not path.parent.name.startswith(".partial-")]
        if not (found := [run] if run.is_file() else sorted(below)):
            cause = f"holds no {PREDICTIONS_FILE}" if run.exists() else "no such folder"
            raise GazelineError(
                f"{run}: {cause}; give the folder of a finished `gazeline crossval` or `train`"
            )
        files |= dict.fromkeys(path.resolve() for path in found)
    return list(files)


def _apart(run: str, cells: dict[Path, Predictions]) -> list[Result]:
    """Runs that share a name, and so repeat a fold and seed, are told apart by their folders."""
    for depth in range(1 + max(len(path.parts) for path in cells)):
        named = defaultdict(list)
        for path, saved in cells.items():
            named[path.parts[:depth]].append(saved)
        if all(
            len({(saved.cell.fold, saved.cell.seed) for saved in own}) == len(own) for own in named.values()
        ):
            break
    shared = os.path.commonpath(list(cells))
    return [
        Result(f"{run} ({os.path.relpath(Path(*folder), shared)})" if folder else run, own)
        for folder, own in named.items()
    ]


def merge_cells(files: Sequence[Path]) -> dict[str, list[Result]]:
    """The results on each set of test data, the best first."""
    runs: dict[tuple[str, str], dict[Path, Predictions]] = defaultdict(dict)
    for path in files:
        saved = read_predictions(path)
        runs[saved.cell.data, saved.cell.run][path] = saved
    results: dict[str, list[Result]] = defaultdict(list)
    for (data, run), cells in sorted(runs.items()):
        results[data] += _apart(run, cells)
    return {
        data: sorted(own, key=lambda result: result.over_people("error_deg")) for data, own in results.items()
    }
