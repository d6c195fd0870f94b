"""`gazeline evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from gazeline.errors import GazelineError


def evaluate(
    data: Annotated[Path, Argument(help="A labelled folder or a sample store.")],
    model: Annotated[str, Option(help="A shipped name, or the path of exported weights.")] = "default",
    camera: Annotated[Path | None, Option(help="Intrinsics of whole frames.")] = None,
    predictions: Annotated[Path | None, Option(help="A CSV to write, with a row for each label.")] = None,
    people: Annotated[str | None, Option(help="Only these people, such as p03,41-48,child*.")] = None,
    json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure a model's error on labelled data."""
    from functools import partial

    import msgspec

    from gazeline.cli.progress import counted
    from gazeline.datasets.reading import UNREADABLE
    from gazeline.evaluation.evaluate import evaluate as measure
    from gazeline.evaluation.summary_text import summary_lines

    watch = partial(counted, what="rows")
    result = measure(data, model, camera=camera, people=people, predictions=predictions, watch=watch)
    echo(msgspec.json.format(msgspec.json.encode(result)) if json else "\n".join(summary_lines(result)))
    for reason, left_out in result.left_out.items():
        if reason in UNREADABLE or not result.everyone:
            raise GazelineError(
                f"{data}: {left_out.first}: {reason} ({left_out.rows:,} of {result.rows:,} rows)"
            )
