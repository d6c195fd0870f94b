"""Opening a table for writing, in any format."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gazeline.outputs.streaming import StreamedTable
from gazeline.outputs.text import csv_header, csv_lines


@contextmanager
def open_table(path: Path | None, format: str | None = None) -> Iterator[StreamedTable]:
    """Yield a table with `.write(result)`; without a path it goes to standard output."""
    with closing(StreamedTable(path, csv_header, csv_lines)) as table:
        yield table
