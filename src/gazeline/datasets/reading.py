"""What every reader is given and gives back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gazeline.datasets.store import Sample, StoreInfo
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE, PatchSpec

Reading = tuple[StoreInfo, Iterator[Sample]]
"""A description of the data, and its samples, which are read one at a time."""


class UnusableError(Exception):
    """This picture gives no sample. The message is a short reason that others may share."""


@dataclass(frozen=True)
class Request:
    """Where the data lies and which patches to cut, where it leaves a choice."""

    data: Path
    camera_file: Path | None = None
    eye: PatchSpec = STANDARD_EYE
    face: PatchSpec | None = STANDARD_FACE
    lists: Path | None = None
    """MPIIGaze's evaluation lists."""
    skipped: Counter[str] = field(default_factory=Counter)
    first_skipped: dict[str, str] = field(default_factory=dict)

    def skip(self, reason: str | UnusableError, where: object) -> None:
        """Count a row that is left out, and remember the first for each reason."""
        self.skipped[str(reason)] += 1
        self.first_skipped.setdefault(str(reason), str(where))
