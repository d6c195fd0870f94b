"""A live recording: the table that `track` would write, notes on it, and the video if asked."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from gazeline.arrays import Pixels
from gazeline.files import write_json
from gazeline.outputs.table import open_table
from gazeline.results import FrameResult
from gazeline.screen.quality import Quality

NOTES_VERSION = 1
_VIDEO_CRF = 16  # Fine enough to track again.


@dataclass(frozen=True)
class ProfileInUse:
    """The profile of the rows from `from_s` on, and its accuracy if that was checked."""

    from_s: float
    file: str | None
    validation: Quality | None


@dataclass
class RecordingNotes:
    """What the table does not say. Its `time_s` counts from `start_unix_s`."""

    model: str
    start_unix_s: float
    profiles: list[ProfileInUse] = field(default_factory=list)
    format_version: int = NOTES_VERSION


def dated_path(folder: Path, kind: str, suffix: str) -> Path:
    """A name such as `gaze-2031-05-04-153000.csv` whose stem no file has yet."""
    stem = time.strftime(f"{kind}-%Y-%m-%d-%H%M%S")
    stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return folder / (next(stem for stem in stems if not any(folder.glob(f"{stem}.*"))) + suffix)


class Recorder:
    """Each row is on disk before `write` returns."""

    def __init__(self, folder: Path, model: str, *, video: bool) -> None:
        self._path, self._model = dated_path(folder, "gaze", ".csv"), model
        self._notes: RecordingNotes | None = None
        self.frames, self.duration_s = 0, 0.0
        self.files = [self._path, self._path.with_suffix(".json")]
        self._open = ExitStack()
        self._table = self._open.enter_context(open_table(self._path))
        self._video = None
        if video:
            from gazeline.media.video_writer import VideoWriter

            self.files.append(self._path.with_suffix(".mp4"))
            self._video = self._open.enter_context(VideoWriter(self.files[-1], _VIDEO_CRF))

    def write(
        self,
        result: FrameResult,
        rgb: Pixels,
        unix_s: float,
        profile: Path | None,
        validation: Quality | None,
    ) -> None:
        """Add a frame."""
        notes = self._notes = self._notes or RecordingNotes(self._model, unix_s)
        self.duration_s = unix_s - notes.start_unix_s
        self._table.write(replace(result, source=self._path.stem, frame=self.frames, time_s=self.duration_s))
        self.frames += 1
        in_use = ProfileInUse(self.duration_s, profile.name if profile else None, validation)
        if not notes.profiles or replace(notes.profiles[-1], from_s=self.duration_s) != in_use:
            notes.profiles.append(in_use)
            write_json(self._path.with_suffix(".json"), notes)
        if self._video:
            self._video.write(rgb, self.duration_s)

    def close(self) -> None:
        """Finish the files."""
        self._open.close()
