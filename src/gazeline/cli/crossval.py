"""`gazeline crossval`."""

import os
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gazeline.cli.messages import show_log
from gazeline.cli.train import Devices, MaxSteps, Threads
from gazeline.errors import GazelineError


class ProtocolName(StrEnum):
    """The choices of `--protocol`."""

    K_FOLD = "k-fold"
    LEAVE_ONE_OUT = "leave-one-out"
    RT_GENE = "rt-gene"
    CROSS_DATASET = "cross-dataset"


def crossval(
    stores: Annotated[
        list[Path],
        typer.Argument(metavar="STORE...", help="The first is tested on; others only add training samples."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Gets a folder per cell.")],
    recipe: Annotated[
        str | None, typer.Option(help="A paper's table, such as dpg-table-2a; a training recipe; or a file.")
    ] = None,
    network: Annotated[
        list[str] | None, typer.Option(help="A network, or a table's row. Repeatable.")
    ] = None,
    protocol: Annotated[ProtocolName | None, typer.Option(help="Default: the table's, or k-fold.")] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="How many folds by person. Default: 5.")] = None,
    fold: Annotated[list[int] | None, typer.Option(min=0, help="Only this fold, from 0. Repeatable.")] = None,
    seed: Annotated[list[int] | None, typer.Option(min=0, max=2**32 - 1, help="Repeatable.")] = None,
    max_steps: MaxSteps = None,
    jobs: Annotated[int, typer.Option(min=1, help="Cells to run at once on this computer.")] = 1,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    threads: Threads = None,
    devices: Devices = None,
) -> None:
    """Train and test on different people, fold by fold. The same command again resumes."""
    from msgspec.structs import replace

    from gazeline.datasets.store import Store
    from gazeline.evaluation.crossval import plan_cells, run_cell
    from gazeline.evaluation.experiment import load_experiment
    from gazeline.jobs import run_jobs
    from gazeline.training.stopping import StoppedError

    show_log()
    experiment, entrants = load_experiment(recipe, network or ())
    if folds:
        experiment = replace(experiment, protocol="k-fold", folds=folds)
    if protocol:
        experiment = replace(experiment, protocol=protocol.value)
    opened = [Store(folder) for folder in stores]
    cells = plan_cells(
        experiment, entrants, opened, output, folds=fold or (), seeds=seed or (), max_steps=max_steps
    )
    if jobs > 1:
        threads = threads or max((os.cpu_count() or 1) // jobs, 1)

    failures = 0
    work = partial(run_cell, devices=devices, threads=threads)
    for job, error_deg, error in run_jobs(work, cells, jobs=jobs, cluster=cluster):
        if isinstance(error, StoppedError):
            raise error
        failures += error is not None
        outcome = f"failed: {error}" if error else f"{error_deg:.2f} deg"
        typer.echo(f"{job.cell.run}, fold {job.cell.fold}, seed {job.cell.seed}: {outcome}", err=bool(error))
    if failures:
        raise GazelineError(f"{failures} of {len(cells)} cells failed; the same command tries them again")
    typer.echo(f"For the tables and figures, run: gazeline report {output}", err=True)
