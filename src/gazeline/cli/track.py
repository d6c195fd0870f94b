"""`gazeline track`."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gazeline.errors import GazelineError
from gazeline.outputs.formats import Format, format_of

if TYPE_CHECKING:
    from gazeline.outputs.table import Sink

INTERRUPTED = 130

Model = Annotated[str, Option(metavar="M", help="A shipped name, or exported weights.")]
CameraFile = Annotated[Path | None, Option(metavar="FILE", help="The camera's intrinsics (not a device).")]
ProfileFile = Annotated[Path | None, Option(metavar="FILE", help="A calibration, for points on the screen.")]
Lsl = Annotated[bool, Option("--lsl", help="Also stream to Lab Streaming Layer, on this computer.")]
LslNetwork = Annotated[bool, Option("--lsl-network", help="Like --lsl, but for the lab's network.")]


def lsl_outlet(lsl: bool, lsl_network: bool) -> "Sink | None":
    """The stream that the two options ask for."""
    if not (lsl or lsl_network):
        return None
    from gazeline.outputs.lsl import LslOutlet

    return LslOutlet(network=lsl_network)


def track(
    inputs: Annotated[
        list[Path] | None,
        Argument(
            metavar="INPUT...",
            help="Images, videos, folders of them, or a camera's number.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="TABLE", help="The table. Without it, standard output.")
    ] = None,
    overlay: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the gaze on a copy. For several inputs, a folder.")
    ] = None,
    model: Model = "default",
    camera: CameraFile = None,
    profile: ProfileFile = None,
    max_faces: Annotated[
        int | None, Option(min=1, metavar="N", help="Follow at most this many faces.")
    ] = None,
    mirrored: Annotated[
        bool, Option("--mirrored", help="The input is a mirror image, as selfies can be.")
    ] = False,
    threads: Annotated[int | None, Option(min=1, metavar="N", help="Threads for each job.")] = None,
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="By default, what the table's name says, or csv.")
    ] = None,
    rate: Annotated[float | None, Option(metavar="HZ", help="Put the rows on a fixed grid of times.")] = None,
    out_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Write a table for each input, and skip finished ones.")
    ] = None,
    manifest: Annotated[
        Path | None, Option(metavar="CSV", help="A study's recordings, in place of INPUT. Needs --out-dir.")
    ] = None,
    jobs: Annotated[int, Option(min=1, metavar="N", help="Track this many files at once.")] = 1,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Track the files on this Dask scheduler.")
    ] = None,
    lsl: Lsl = False,
    lsl_network: LslNetwork = False,
) -> None:
    """Estimate gaze in images, videos or a camera, and write a table."""
    from gazeline.batch.inputs import find_inputs
    from gazeline.batch.progress import Progress
    from gazeline.batch.settings import Settings

    output = None if output == Path("-") else output
    format = format_of(output, format)
    sources = find_inputs(inputs, overlay) if inputs else []
    if bool(inputs) == bool(manifest):
        raise GazelineError("name an image, a video, a folder or a camera's number, or else --manifest")
    if manifest and not out_dir:
        raise GazelineError("--manifest writes a table for each recording; add --out-dir")
    if output and out_dir:
        raise GazelineError("-o writes one table and --out-dir one for each input; choose one")
    if out_dir or cluster or jobs > 1:
        if lsl or lsl_network:
            raise GazelineError("an LSL stream does not go with --out-dir, --jobs or --cluster")
        if any(each.is_camera for each in sources):
            raise GazelineError("a camera does not go with --out-dir, --jobs or --cluster; use -o")
    if jobs > 1 and not threads:
        threads = max((os.cpu_count() or 1) // jobs, 1)
    if format == Format.BIDS:
        max_faces = max_faces or 1
    settings = Settings(model, camera, profile, max_faces, mirrored, threads, format, rate)
    settings.check()

    # A scheduler's or a user's plain `kill` then finishes the files as Ctrl-C does.
    on_kill = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(Progress(bar=bool(output or out_dir) or not sys.stdout.isatty())) as progress:
            if out_dir:
                from gazeline.batch.many_tables import track_to_folder
                from gazeline.batch.recordings import read_manifest, recordings_of

                recordings = (
                    read_manifest(manifest, settings, overlay)
                    if manifest
                    else recordings_of(sources, settings)
                )
                failed = track_to_folder(
                    recordings, out_dir, progress, manifest=manifest, jobs=jobs, cluster=cluster
                )
            else:
                from gazeline.batch.one_table import track_to_table

                stream = lsl_outlet(lsl, lsl_network)
                failed = track_to_table(
                    sources, output, settings, progress, stream=stream, jobs=jobs, cluster=cluster
                )
    except KeyboardInterrupt:
        raise Exit(INTERRUPTED) from None
    except BrokenPipeError:
        return  # The reader has all that it wants.
    finally:
        signal.signal(signal.SIGTERM, on_kill)
    if failed:
        raise Exit(1)
