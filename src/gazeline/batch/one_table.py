"""Tracking inputs, in their order, into one table."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from gazeline.batch.inputs import Events, Input, fault_line, results_or_fault
from gazeline.batch.progress import Progress
from gazeline.batch.settings import ASSUMED_CAMERA_NOTE, Settings
from gazeline.errors import GazelineError
from gazeline.files import refuse_to_overwrite
from gazeline.media.sources import IMAGE_SUFFIXES, VIDEO_SUFFIXES, is_image
from gazeline.outputs.formats import Format
from gazeline.outputs.table import Sink, files_written, open_table
from gazeline.results import FrameResult
from gazeline.screen.profile import load_profile


def track_to_table(
    inputs: Sequence[Input],
    path: Path | None,
    settings: Settings,
    progress: Progress,
    *,
    stream: Sink | None = None,
    jobs: int = 1,
    cluster: str | None = None,
) -> int:
    """Returns how many inputs failed. Each keeps the rows that it gave, and stops no other."""
    _refuse_bad_destination(inputs, path, settings)
    if cluster or (jobs > 1 and len(inputs) > 1):
        events = _in_parallel(inputs, settings, jobs, cluster)
    else:
        settings.tracker()  # Bad settings are no fault of the first input.
        events = results_or_fault(inputs, settings)
    profile = load_profile(settings.profile) if settings.profile else None
    progress.inputs, failed = len(inputs), 0
    with (
        open_table(path, settings.format, rate_hz=settings.rate_hz, profile=profile) as table,
        closing(events),
    ):
        for event in events:
            if isinstance(event, FrameResult):
                if stream:
                    stream.write(event)
                table.write(event)
                progress.reached(event)
                if settings.assumes_camera:
                    progress.say(ASSUMED_CAMERA_NOTE)
                continue
            if event:
                progress.say(event)
                failed += 1
            progress.finished()
    return failed


def _refuse_bad_destination(inputs: Sequence[Input], path: Path | None, settings: Settings) -> None:
    outputs = [*(files_written(path, settings.format) if path else []), *(each.overlay for each in inputs)]
    refuse_to_overwrite(outputs, [*(each.path for each in inputs), *settings.files])
    if path and path.suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES:
        raise GazelineError(f"{path}: -o names the table, such as gaze.csv; for a picture use --overlay")
    if path and path.is_dir():
        raise GazelineError(f"{path}: is a folder; name a file with -o, or use --out-dir")
    if settings.rate_hz and (still := next((each for each in inputs if is_image(each.path)), None)):
        raise GazelineError(f"{still.name}: a still has no time; leave out --rate, or name only videos")
    one_video_only = settings.format in (Format.BIDS, Format.OPENFACE)
    if one_video_only and len(inputs) > 1 and not all(is_image(each.path) for each in inputs):
        raise GazelineError(f"a table in {settings.format} format holds only one video; use --out-dir")


def _all_events(settings: Settings, numbered: tuple[int, Input]) -> list[FrameResult | str | None]:
    return list(results_or_fault([numbered[1]], settings))


def _in_parallel(inputs: Sequence[Input], settings: Settings, jobs: int, cluster: str | None) -> Events:
    from gazeline.jobs import run_jobs

    if cluster:
        inputs, settings = [each.absolute() for each in inputs], settings.absolute()
    early: dict[int, Iterator[FrameResult | str | None]] = {}
    turn = 0
    with closing(
        run_jobs(partial(_all_events, settings), enumerate(inputs), jobs=jobs, cluster=cluster)
    ) as outcomes:
        for (number, source), events, error in outcomes:
            early[number] = iter([fault_line(source.name, error)] if error else events or [])
            while turn in early:
                yield from early.pop(turn)
                turn += 1
