"""The things that get a table each: videos, folders of stills, and the rows of a manifest."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazeline.batch.inputs import Input, find_inputs
from gazeline.batch.settings import Settings
from gazeline.errors import GazelineError
from gazeline.media.sources import is_image
from gazeline.screen.display import Screen
from gazeline.spreadsheet import Row, read_sheet


@dataclass(frozen=True)
class CalibrationFiles:
    """What a profile is to be fitted from."""

    recording: Path
    targets: Path
    screen: Screen


@dataclass(frozen=True)
class Recording:
    """One table's inputs and settings."""

    path: Path
    inputs: tuple[Input, ...]
    settings: Settings
    participant: str = ""
    task: str = ""
    calibration: CalibrationFiles | None = None

    @property
    def files(self) -> list[Path]:
        """The media and targets that the table depends on."""
        paths = [each.path for each in self.inputs]
        if self.calibration:
            paths += [self.calibration.recording, self.calibration.targets]
        return [each.path for each in find_inputs(paths)]

    @property
    def overlays(self) -> tuple[str, ...]:
        """The full names of the overlays to draw."""
        return tuple(str(each.overlay.absolute()) for each in self.inputs if each.overlay)

    def fingerprint(self) -> str:
        """Changes with the settings, and with the size or modification time of any file."""
        stamps = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, self.files)]
        names = [Path(each.name).name for each in self.inputs]
        screen = self.calibration and self.calibration.screen
        return hashlib.sha256(repr((self.settings.fingerprint(), names, stamps, screen)).encode()).hexdigest()

    def absolute(self) -> "Recording":
        """The same for a worker with another working folder."""
        files = self.calibration
        return replace(
            self,
            inputs=tuple(each.absolute() for each in self.inputs),
            settings=self.settings.absolute(),
            calibration=files
            and CalibrationFiles(files.recording.absolute(), files.targets.absolute(), files.screen),
        )


def recordings_of(inputs: Sequence[Input], settings: Settings) -> list[Recording]:
    """One for each file, except that the stills found in a folder stay together."""
    groups: dict[Path, list[Input]] = defaultdict(list)
    for each in dict.fromkeys(inputs):
        groups[each.folder if each.folder and is_image(each.path) else each.path].append(each)
    return [Recording(path, tuple(dict.fromkeys(group)), settings) for path, group in groups.items()]


def read_manifest(path: Path, settings: Settings, overlay: Path | None = None) -> list[Recording]:
    """The rows of a manifest. A row's camera and profile take the place of those in `settings`."""
    rows = list(read_sheet(path, required=("recording",)))
    if not rows:
        raise GazelineError(f"{path}: lists no recording")
    paths = list(dict.fromkeys(row.path("recording") for row in rows))
    found = defaultdict(list)
    for each in find_inputs(paths, overlay):
        found[each.folder or each.path].append(each)
    return [_recording(row, tuple(found[row.path("recording")]), settings) for row in rows]


def _recording(row: Row, inputs: tuple[Input, ...], settings: Settings) -> Recording:
    def optional_path(column: str) -> Path | None:
        return row.path(column) if row.text(column) else None

    calibration = None
    if targets := optional_path("targets"):
        if row.text("profile"):
            raise row.error("has both a profile and targets; keep one")
        if not (row.text("screen_px") and row.text("screen_mm")):
            raise row.error("has targets, so it needs screen_px (such as 1920x1080) and screen_mm (480x270)")
        sizes = row.text("screen_px"), row.text("screen_mm")
        try:
            screen = Screen.parse(*sizes)
        except GazelineError as error:
            raise row.error(str(error)) from error
        calibration = CalibrationFiles(optional_path("calibration") or row.path("recording"), targets, screen)
    elif row.text("calibration"):
        raise row.error("has a calibration recording, so it needs targets too")
    own = replace(
        settings,
        camera=optional_path("camera") or settings.camera,
        profile=None if calibration else optional_path("profile") or settings.profile,
    )
    return Recording(
        row.path("recording"), inputs, own, row.text("participant"), row.text("task"), calibration
    )
