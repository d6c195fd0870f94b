"""Finding and parsing the files of a download."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.datasets.reading import UnusableError
from gazeline.errors import GazelineError


def locate(data: Path, pattern: str, remedy: str = "give the folder of the unpacked download") -> list[Path]:
    """What matches in `data` or up to three folders below, since archives bring folders of their own."""
    if not data.is_dir():
        raise GazelineError(f"{data}: no such folder")
    for depth in range(4):
        # macOS leaves a hidden companion beside each file of an archive.
        if found := [path for path in data.glob("*/" * depth + pattern) if not path.name.startswith(".")]:
            return sorted(found)
    raise GazelineError(f"{data}: holds no {pattern}; {remedy}")


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers from 1."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from ((number, line.strip()) for number, line in enumerate(file, 1) if line.strip())


def numbers(fields: Sequence[str], count: int) -> Floats:
    """Exactly `count` finite numbers."""
    try:
        values = np.array(fields, dtype=float)
    except ValueError:
        values = np.array([])
    if len(values) != count or not np.isfinite(values).all():
        raise UnusableError("the line is malformed")
    return values


@contextmanager
def named_if_damaged(path: Path, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's complaints about a binary file into one line."""
    caught: tuple[type[Exception], ...] = (OSError, ValueError, KeyError, IndexError, TypeError, *errors)
    try:
        yield
    except caught as error:
        cause = " ".join(str(error).split())
        raise GazelineError(f"{path}: is damaged or of another kind ({cause}); download it again") from error
