"""Cross-validation. A cell is one row, fold and seed; it has a run folder of its own and shares nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.evaluation.experiment import Entrant, Experiment
from gazeline.evaluation.predictions import PREDICTIONS_FILE, Cell, read_predictions
from gazeline.evaluation.protocols import make_folds
from gazeline.evaluation.scoring import score_run
from gazeline.training.loop import train_run
from gazeline.training.plan import CHECKPOINT_NAME, Plan, make_plan
from gazeline.training.samples import Samples


@dataclass(frozen=True)
class CellJob:
    """All that a worker needs for one cell."""

    folder: Path
    cell: Cell
    plan: Plan
    test_store: Path
    test_people: tuple[str, ...]
    test_samples_per_person: int | None

    def test_samples(self) -> Samples:
        """The test people's samples, with the patches and angles of the training ones."""
        return Samples([Store(self.test_store)], [self.test_people], self.plan.inputs, self.plan.angles)


def plan_cells(
    experiment: Experiment,
    entrants: Sequence[Entrant],
    stores: Sequence[Store],
    output: Path,
    *,
    folds: Sequence[int] = (),
    seeds: Sequence[int] = (),
    max_steps: int | None = None,
) -> list[CellJob]:
    """The chosen cells, fold by fold. The first store is tested on; the others only add training samples."""
    tested, name = stores[0], stores[0].info.name
    if experiment.protocol == "cross-dataset" and len(stores) < 2:
        raise GazelineError("cross-dataset needs the store to test on, then one or more to train on")
    every_fold = make_folds(experiment.protocol, tested, experiment.folds)
    if unknown := [fold for fold in folds if fold >= len(every_fold)]:
        raise GazelineError(f"there is no fold {unknown[0]}; they run from 0 to {len(every_fold) - 1}")
    for other in stores[1:]:
        if other.info.name == name or _same_people(tested, other):
            raise GazelineError(f"{other.folder}: has the same people as {tested.folder}; leave it out")

    def job(entrant: Entrant, number: int, seed: int) -> CellJob:
        fold, recipe = every_fold[number], replace(entrant.recipe, seed=seed)
        if fold.validation:
            recipe = replace(recipe, hold_out={**recipe.hold_out, name: fold.validation})
        elif recipe.keep == "last":  # Validation would choose nothing, and cost training people.
            recipe = replace(recipe, validation_share=0.0)
        plan = make_plan(stores, entrant.network, recipe, max_steps=max_steps, test_people={name: fold.test})
        published = (entrant.published_deg, experiment.published_in if entrant.published_deg else "")
        cell = Cell(entrant.name, name, number, len(every_fold), seed, None, *published)
        folder = output.resolve() / entrant.name / f"fold-{number}-seed-{seed}"
        return CellJob(
            folder, cell, plan, tested.folder.resolve(), fold.test, experiment.test_samples_per_person
        )

    return [
        job(entrant, number, seed)
        for number in dict.fromkeys(folds or range(len(every_fold)))
        for entrant in entrants
        for seed in dict.fromkeys(seeds or [entrant.recipe.seed])
    ]


def _same_people(first: Store, second: Store) -> bool:
    """Ids such as p01 tell nothing. But a set prepared twice has equal labels, and the MPII sets are one."""
    labels = [column for column in first.info.columns if column.endswith("gaze_rad") and column in second]
    twice = any(np.array_equal(first[column], second[column], equal_nan=True) for column in labels)
    return twice or all("mpii" in store.info.name.lower() for store in (first, second))


def run_cell(job: CellJob, *, devices: int | None = None, threads: int | None = None) -> float:
    """Train and test, as far as that is not done yet, and give the mean error in degrees."""
    samples = job.test_samples()  # First, since a store that does not suit should not cost a training.
    if not len(samples):
        raise GazelineError(f"{job.test_store}: {', '.join(job.test_people)} have no usable sample")
    train_run(job.folder, job.plan, devices=devices, threads=threads)
    saved = job.folder / PREDICTIONS_FILE
    if saved.exists() and saved.stat().st_mtime >= (job.folder / CHECKPOINT_NAME).stat().st_mtime:
        predictions = read_predictions(saved)
    else:
        predictions = score_run(job.folder, samples, job.cell, job.folder, job.test_samples_per_person)
    return float(predictions.answers.error_deg.mean())
