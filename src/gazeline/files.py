"""Writing and reading files so that a fault loses nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from gazeline.errors import GazelineError

T = TypeVar("T")


@contextmanager
def whole_or_absent(final: Path) -> Iterator[Path]:
    """Yield a path to fill with a file or folder, which takes its final name only once complete."""
    final.parent.mkdir(parents=True, exist_ok=True)
    workshop = Path(tempfile.mkdtemp(prefix=".partial-", dir=final.parent))
    try:
        draft = workshop / (final.name or "folder")
        yield draft
        for written in draft.rglob("*") if draft.is_dir() else [draft]:
            if written.is_file():
                with written.open("rb+") as file:
                    os.fsync(file.fileno())
        draft.replace(final)
    finally:
        shutil.rmtree(workshop)


def refuse_to_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Stop if an output is one of the inputs, or if two outputs are the same file."""

    def identity(path: Path) -> object:
        # Device and inode see through links and case-blind file systems.
        return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()

    taken = {identity(path): "an input" for path in inputs if path}
    for output in filter(None, outputs):
        if identity(output) in taken:
            raise GazelineError(f"{output}: is also {taken[identity(output)]}; choose another output name")
        taken[identity(output)] = "another output"


def refuse_used_folder(folder: Path) -> None:
    """Stop unless `folder` is absent or empty."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GazelineError(f"{folder}: already exists; remove it or choose another output name")


def write_json(path: Path, value: object) -> None:
    """Write dataclasses and plain values as indented JSON."""
    with whole_or_absent(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


class _Versioned(msgspec.Struct):
    format_version: int


def read_versioned_json(path: Path, kind: type[T], *, what: str, version: int) -> T:
    """Read a dataclass that has a `format_version` field. `what` names it in messages."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        found = msgspec.json.decode(text, type=_Versioned).format_version
        if found != version:
            raise GazelineError(
                f"{path}: this {what} has format version {found}, and this gazeline reads {version}; "
                "upgrade gazeline"
            )
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GazelineError(f"{path}: not a readable {what}: {error}") from error
