"""`gazeline demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from gazeline.cli.track import Model


def demo(
    out_dir: Annotated[Path, Option("--out-dir", "-o", metavar="DIR", help="Where the files go.")] = Path(
        "gazeline-demo"
    ),
    model: Model = "default",
) -> None:
    """Track a rendered clip that ships with gazeline, and compare with its truth."""
    from gazeline.demo.run import run_demo

    result = run_demo(out_dir, model)
    echo(f"table:   {result.table}\noverlay: {result.overlay}")
    echo(f"gaze in {result.frames_with_gaze} of {result.frames} frames; the person blinks twice")
    echo(f"mean error against the clip's truth, without calibration: {result.error_deg:.1f} degrees")
