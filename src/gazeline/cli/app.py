"""The `gazeline` command. Command modules import their work inside the function, so help is quick."""

import atexit
import gc
import os
import sys
from importlib import import_module

import typer

from gazeline.errors import GazelineError

COMMANDS = (
    "demo",
    "track",
    "calibrate",
    "apply",
    "live",
    "analyze",
    "camera",
    "models",
    "prepare",
    "synth",
    "train",
    "export",
    "evaluate",
    "crossval",
    "report",
)
"""Each is the function of that name in the module of that name."""

MODULES_OF_EXTRA = {
    "train": "embreex h5py huggingface_hub jinja2 lightning matplotlib onnx onnxruntime onnxscript "
    "safetensors scipy sklearn torch",
    "live": "fastapi starlette uvicorn websockets",
    "lsl": "pylsl",
    "parquet": "pyarrow",
    "cluster": "dask distributed",
}

app = typer.Typer(
    help="Gaze direction and point of regard from an ordinary camera.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in COMMANDS:
    app.command()(getattr(import_module(f"gazeline.cli.{command}"), command))


def main() -> None:
    """Run a command, and turn each fault that a user can mend into one line."""
    atexit.register(gc.freeze)  # A last collection would walk every imported module, for 60 ms.
    try:
        app(prog_name="gazeline")
    except GazelineError as error:
        sys.exit(f"gazeline: {error}")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"gazeline: {where}{error.strerror or error}")
    except ModuleNotFoundError as error:
        missing = (error.name or "").partition(".")[0]
        for extra, modules in MODULES_OF_EXTRA.items():
            if missing in modules.split():
                sys.exit(
                    f'gazeline: this needs the `{extra}` extra; in the clone, run: pip install ".[{extra}]"'
                )
        raise
