"""`gazeline train`."""

from pathlib import Path
from typing import Annotated

import typer

from gazeline.cli.messages import show_log

Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads of each process.")]
Devices = Annotated[
    int | None, typer.Option(min=1, help="GPUs, or CPU processes without one. Default: every GPU.")
]
MaxSteps = Annotated[int | None, typer.Option(min=1, help="Fit the whole schedule into this many steps.")]
Seed = Annotated[int | None, typer.Option(min=0, max=2**32 - 1, help="Replaces the recipe's seed.")]


def train(
    stores: Annotated[list[Path], typer.Argument(metavar="STORE...", help="From `gazeline prepare`.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="RUN", help="The run's folder.")],
    network: Annotated[str | None, typer.Option(help="A name from `gazeline models`.")] = None,
    recipe: Annotated[
        str | None, typer.Option(help="A shipped recipe or a YAML file. Default: the network's own.")
    ] = None,
    max_steps: MaxSteps = None,
    seed: Seed = None,
    start_from: Annotated[Path | None, typer.Option(metavar="RUN", help="Begin with its weights.")] = None,
    threads: Threads = None,
    devices: Devices = None,
) -> None:
    """Train a network. The same command again resumes a run that was stopped."""
    from msgspec.structs import replace

    from gazeline.datasets.store import Store
    from gazeline.evaluation.scoring import score_held_out_people
    from gazeline.training.loop import train_run
    from gazeline.training.plan import choose_recipe, make_plan

    show_log()
    network, chosen = choose_recipe(network, recipe)
    chosen = chosen if seed is None else replace(chosen, seed=seed)
    opened = [Store(folder) for folder in stores]
    plan = make_plan(opened, network, chosen, max_steps=max_steps, start_from=start_from)
    train_run(output, plan, devices=devices, threads=threads)
    score_held_out_people(output)
