"""`gazeline synth`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def synth(
    kit: Annotated[Path, typer.Argument(help="A clone of ICT-FaceKit.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    kind: Annotated[
        Literal["patches", "frames", "clip"], typer.Option(help="Eye patches, whole stills, or one video.")
    ] = "patches",
    count: Annotated[int, typer.Option(min=1, help="How many pictures.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Each seed has people of its own.")] = 0,
    width_px: Annotated[int, typer.Option(min=160, max=3840, help="Of frames and clips.")] = 960,
    height_px: Annotated[int, typer.Option(min=160, max=3840, help="Of frames and clips.")] = 540,
    jobs: Annotated[int, typer.Option(min=1, help="Processes to render in.")] = 1,
    cluster: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
) -> None:
    """Render labelled eyes, faces or a clip. A rerun resumes."""
    from gazeline.cli.progress import counted
    from gazeline.synthesis.folders import Order, synthesize

    order = Order(kind, count, seed, width_px, height_px)
    parts = synthesize(kit, output, order, jobs=jobs, cluster=cluster)
    done = sum(counted((1 for pictures in parts for _ in range(pictures)), "pictures", count))
    typer.echo(f"{output}: {done} pictures", err=True)
