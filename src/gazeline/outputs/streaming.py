"""Text tables that are whole after every frame."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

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
        self._file: BinaryIO | None = None
        self.bytes_written = 0

    def write(self, result: FrameResult) -> None:
        """Add a frame's rows."""
        data = (("" if self.bytes_written else self._header(result)) + self._lines(result)).encode()
        file = self._file = self._file or self._open()
        written = 0
        try:
            while written < len(data):
                written += file.write(data[written:])
        except OSError as error:
            # A full disk takes part of a row, whose last number would read as another.
            if written and file.seekable():
                file.truncate(file.seek(-written, os.SEEK_CUR))
            error.filename = str(self._path or "standard output")
            raise
        self.bytes_written += written

    def _open(self) -> BinaryIO:
        if self._path is None:
            sys.stdout.flush()
            return getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        return self._path.open("wb", buffering=0)

    def close(self) -> None:
        """Release the file."""
        if self._file and self._path:
            self._file.close()
