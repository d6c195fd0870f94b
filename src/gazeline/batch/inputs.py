"""From what the user names to single files and cameras, and tracking them."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from gazeline.batch.names import folded, telling_stems
from gazeline.batch.settings import Settings
from gazeline.errors import GazelineError
from gazeline.media.sources import camera_number, is_image, media_files
from gazeline.results import FrameResult

Events = Generator[FrameResult | str | None, None, None]
"""Each input's results, and at its end the line that says what went wrong, or None."""


@dataclass(frozen=True)
class Input:
    """One image, video or camera, or a folder of stills that share an overlay."""

    name: str
    """As the user spelled it, for the table's `source`."""
    path: Path
    overlay: Path | None = None
    folder: Path | None = None
    """The folder that the user named, if that is how this was found."""

    @property
    def is_camera(self) -> bool:
        """Whether the name is a camera's number."""
        return camera_number(self.path) is not None

    def absolute(self) -> "Input":
        """The same for a worker with another working folder."""
        return replace(self, path=self.path.absolute(), overlay=self.overlay and self.overlay.absolute())


def find_inputs(paths: Sequence[Path], overlay: Path | None = None) -> list[Input]:
    """Open up folders. `overlay` is the file for a single input, or a folder with one for each."""
    inputs = []
    for path in paths:
        if path.is_dir() and (files := _media_or_none(path)):
            inputs += [Input(str(file), file, folder=path) for file in files]
        else:
            inputs.append(Input(str(path), path))
    if overlay is None:
        return inputs
    if overlay.suffix and not overlay.is_dir():
        if len(inputs) == 1 and (is_image(inputs[0].path) or not is_image(overlay)):
            return [replace(inputs[0], overlay=overlay)]
        if len(paths) == 1 and not is_image(overlay) and all(is_image(each.path) for each in inputs):
            return [Input(str(paths[0]), paths[0], overlay)]  # A slide show.
        if len(inputs) == 1:
            raise GazelineError(f"{overlay}: a picture cannot hold a video's overlay; end the name in .mp4")
        raise GazelineError(f"{overlay}: there are {len(inputs)} inputs; give --overlay a folder instead")
    seen: Counter[str] = Counter()
    for index, stem in enumerate(telling_stems([each.path for each in inputs])):
        seen[folded(stem)] += 1
        number = f"-{seen[folded(stem)]}" if seen[folded(stem)] > 1 else ""
        suffix = ".jpg" if is_image(inputs[index].path) else ".mp4"
        inputs[index] = replace(inputs[index], overlay=overlay / f"{stem}.overlay{number}{suffix}")
    return inputs


def _media_or_none(folder: Path) -> list[Path] | None:
    try:
        return media_files(folder)
    except GazelineError:
        return None  # It fails again when its turn comes, and then stops no other input.


def results_or_fault(inputs: Sequence[Input], settings: Settings) -> Events:
    """Track inputs in turn, and draw their overlays on the way. A bad one stops no other."""
    for source in inputs:
        try:
            yield from _results(source, settings)
        except (GazelineError, OSError) as error:
            yield fault_line(source.name, error)
        else:
            yield None


def _results(source: Input, settings: Settings) -> Generator[FrameResult, None, None]:
    from gazeline.outputs.overlay import open_overlay

    with (
        open_overlay(source.overlay) if source.overlay else nullcontext() as overlay,
        closing(settings.tracker().follow(source.path)) as tracked,
    ):
        for frame, result in tracked:
            yield replace(result, source=source.name + result.source.removeprefix(str(source.path)))
            if overlay:
                overlay.write(frame, result)


def fault_line(name: str, error: Exception) -> str:
    """One line that names the input and what went wrong with it."""
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        cause = str(error) if isinstance(error, GazelineError) else repr(error)
    return " ".join((cause if name in cause else f"{name}: {cause}").splitlines())
