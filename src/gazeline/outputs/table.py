"""Opening a table for writing, in any format."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from gazeline.errors import GazelineError
from gazeline.outputs.formats import Format, format_of
from gazeline.outputs.openface import OpenFaceLayout
from gazeline.outputs.streaming import StreamedTable
from gazeline.outputs.text import csv_header, csv_lines, json_lines
from gazeline.results import FrameResult
from gazeline.screen.profile import Profile
from gazeline.screen.resampling import Resampler


class Sink(Protocol):
    """A table or a stream."""

    def write(self, result: FrameResult) -> None:
        """Take the next frame."""


@contextmanager
def open_table(
    path: Path | str | None,
    format: str | None = None,
    *,
    rate_hz: float | None = None,
    profile: Profile | None = None,
) -> Iterator[Sink]:
    """Yield a table with `.write(result)`; without a path it goes to standard output.

    Nothing is touched until the first frame, and however the block ends, the frames so far are kept.
    `rate_hz` puts the rows on a fixed grid of times. BIDS describes the screen of `profile`.
    """
    path = Path(path) if path else None
    format = format_of(path, format)
    resampler = Resampler(rate_hz) if rate_hz is not None else None
    if format not in (Format.PARQUET, Format.BIDS):
        with closing(_text_table(path, format)) as table:
            yield _Resampled(table, resampler) if resampler else table
    elif path is None:
        raise GazelineError(f"a {format} table cannot go to standard output; name a file with -o")
    elif format == Format.PARQUET:
        from gazeline.outputs.parquet import convert_to_parquet

        with _converted_at_the_end(path, convert_to_parquet) as table:
            yield _Resampled(table, resampler) if resampler else table
    else:
        from gazeline.outputs.bids import OnePerson, check_destination, convert_to_bids

        check_destination(path, profile)
        with _converted_at_the_end(path, partial(convert_to_bids, rate_hz=rate_hz, profile=profile)) as table:
            yield OnePerson(table)


def files_written(path: Path, format: Format) -> list[Path]:
    """Every file that `open_table` may replace."""
    if format == Format.BIDS:
        from gazeline.outputs.bids import sidecar_path

        return [path, _journal_path(path), sidecar_path(path)]
    return [path, _journal_path(path)] if format == Format.PARQUET else [path]


def _text_table(path: Path | None, format: Format) -> StreamedTable:
    if format == Format.OPENFACE:
        layout = OpenFaceLayout()
        return StreamedTable(path, layout.header, layout.lines)
    if format == Format.JSONL:
        return StreamedTable(path, lambda _: "", json_lines)
    return StreamedTable(path, csv_header, csv_lines)


def _journal_path(path: Path) -> Path:
    return path.with_name(path.name + ".partial.csv")


@contextmanager
def _converted_at_the_end(path: Path, convert: Callable[[Path, Path], None]) -> Iterator[StreamedTable]:
    """Some formats are unreadable until finished, so rows go to a CSV journal, which a kill leaves."""
    journal = _journal_path(path)
    table = _text_table(journal, Format.CSV)
    try:
        yield table
    finally:
        table.close()
        if table.bytes_written:
            try:
                convert(journal, path)
            except OSError as error:
                raise GazelineError(f"{path}: {error.strerror}; the rows are in {journal}") from error
            journal.unlink()


class _Resampled:
    def __init__(self, table: Sink, resampler: Resampler) -> None:
        self._table, self._resampler = table, resampler

    def write(self, result: FrameResult) -> None:
        for on_grid in self._resampler.push(result):
            self._table.write(on_grid)
