"""`gazeline export`."""

from pathlib import Path
from typing import Annotated

import typer

from gazeline.cli.messages import show_log


def export(
    run: Annotated[Path, typer.Argument(help="A folder from `gazeline train`.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="WEIGHTS", help="The ONNX file.")],
    int8: Annotated[
        bool, typer.Option("--int8", help="Make convolutions 8-bit: smaller and faster.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="The name in the record. Default: the file's.")] = None,
) -> None:
    """Write a trained network as ONNX, with its record beside it, for `--model`."""
    from gazeline.training.export import export_run

    show_log()
    record = export_run(run, output, int8=int8, name=name)
    measured = "".join(f", {error:.2f} deg on {data}" for data, error in record.measured_error_deg.items())
    typer.echo(f"{output}: {record.network}, {record.parameters:,} parameters{measured}", err=True)
