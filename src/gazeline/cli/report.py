"""`gazeline report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def report(
    runs: Annotated[list[Path], Argument(help="Folders written by `crossval` or `train`.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The page, or a folder for it. CSV files go beside it.")
    ] = Path("report.html"),
) -> None:
    """Merge the folds and seeds of runs into one page of figures and tables."""
    from gazeline.evaluation.report.page import write_report

    page = output if output.suffix.lower() in (".html", ".htm") else output / "report.html"
    for row in write_report(runs, page):
        echo("{run} on {data}: {error_deg:.2f} deg, {folds_done} of {folds} folds".format_map(row))
    echo(f"Wrote {page}", err=True)
