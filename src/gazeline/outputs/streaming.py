"""Text tables that are whole after every frame."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

from gazeline.results import FrameResult


class StreamedTable:
    """Hands each frame to the system at once, so that a reader sees it and a kill cannot lose it.

    The file is opened with the first frame: an input that fails before then leaves an older table alone.
    """

    def __init__(
        self,
        path: Path | None,
        header: Callable[[FrameResult], str],
        lines: Callable[[FrameResult], str],
    ) -> None:
        self._path, self._header, self._lines = path, header, lines
        self._file: io.FileIO | None = None
        self._started = False
        self._whole_bytes = 0

    def write(self, result: FrameResult) -> None:
        """Add a frame's rows."""
        lines = self._lines(result)
        self._append((lines if self._started else self._header(result) + lines).encode())

    def _append(self, data: bytes) -> None:
        self._started = True
        if self._path is None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return
        if self._file is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = io.FileIO(self._path, "w")
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            # A full disk takes part of a row, whose last number would read as another.
            if self._path.is_file():
                self._file.seek(self._whole_bytes)
                self._file.truncate()
            error.filename = os.fspath(self._path)
            raise
        self._whole_bytes += written

    def close(self) -> None:
        """Release the file."""
        if self._file:
            self._file.close()
