"""Messages and a progress bar, on standard error."""

import math
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gazeline.errors import GazelineError
from gazeline.media.sources import camera_number
from gazeline.outputs.text import printable
from gazeline.results import FrameResult

if TYPE_CHECKING:
    import rich.progress

_FIRST_DRAW_S = 0.5
_REDRAW_S = 0.1


class Progress:
    """The bar is drawn only on a terminal, and only once the work has lasted: short jobs never load Rich."""

    def __init__(self, *, bar: bool = True) -> None:
        self.inputs = 1
        self._done = 0
        self._bar: rich.progress.Progress | None = None
        self._next_draw_s = time.monotonic() + _FIRST_DRAW_S if bar and sys.stderr.isatty() else math.inf
        self._source = ""
        self._duration_s: float | None = None
        self._said: set[str] = set()

    def say(self, line: str) -> None:
        """Print a line above the bar, unless it has been said."""
        if line not in self._said:
            self._said.add(line)
            print(f"gazeline: {printable(line)}", file=sys.stderr)

    def reached(self, result: FrameResult) -> None:
        """Note how far the current input is."""
        if result.time_s is None or time.monotonic() < self._next_draw_s:
            return
        if result.source != self._source:
            from gazeline.media.video import video_duration_s

            self._source, self._duration_s = result.source, None
            if camera_number(result.source) is None and Path(result.source).is_file():
                with suppress(GazelineError):
                    self._duration_s = video_duration_s(Path(result.source))
        share = min(result.time_s / self._duration_s, 1) if self._duration_s else None
        self._draw(f"{Path(result.source).name[-30:]}, frame {result.frame}", share)

    def finished(self, inputs: int = 1) -> None:
        """Count inputs as done, well or badly."""
        self._done += inputs
        if time.monotonic() >= self._next_draw_s and self._done < self.inputs:
            self._draw(f"{self._done} of {self.inputs} files", 0)

    def close(self) -> None:
        """Take the bar away."""
        if self._bar:
            self._bar.stop()

    def _draw(self, text: str, share: float | None) -> None:
        if self._bar is None:
            from rich import console, progress

            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                *progress.Progress.get_default_columns()[1:],
                console=console.Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task("", total=None if share is None and self.inputs == 1 else self.inputs)
            self._bar.start()
        done = self._done + (share or 0)
        self._bar.update(self._bar.task_ids[0], description=printable(text), completed=done, refresh=True)
        self._next_draw_s = time.monotonic() + _REDRAW_S
