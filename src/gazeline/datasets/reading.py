"""What every reader is given and gives back."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from gazeline.datasets.store import Sample, StoreInfo
from gazeline.errors import GazelineError
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE, PatchSpec
from gazeline.media.frames import Frame
from gazeline.media.images import read_still

Reading = tuple[StoreInfo, Iterator[Sample]]
"""A description of the data, and its samples, which are read one at a time."""

UNREADABLE = _MISSING, _UNDECODABLE = "the image is missing", "the image cannot be decoded, or is too large"


class UnusableError(Exception):
    """This row gives no sample. The message is a short reason that other rows may share."""


def read_picture(path: Path) -> Frame:
    """An image file, whose faults cost only its own row."""
    try:
        return read_still(path)
    except GazelineError as error:
        raise UnusableError(_UNDECODABLE if path.exists() else _MISSING) from error


@dataclass(frozen=True)
class Request:
    """Where the data lies and what to make of it. It also counts the rows that are left out."""

    data: Path
    camera_file: Path | None = None
    eye_px: int = STANDARD_EYE.width_px
    face_px: int = STANDARD_FACE.width_px
    """The widths of the stored patches. Zero stores no face."""
    colour: bool = False
    equalize: bool | None = None
    """None does what the data set's users usually do."""
    lists: Path | None = None
    """MPIIGaze's evaluation lists."""
    every_image: bool = False
    sessions: str | None = None
    inpainted: bool = False
    skipped: Counter[str] = field(default_factory=Counter)
    first_skipped: dict[str, str] = field(default_factory=dict)

    def eye(self, source: PatchSpec = STANDARD_EYE) -> PatchSpec:
        """The stored eye patch, which has the field of view of `source`."""
        return self._restyled(source, self.eye_px)

    def face(self, source: PatchSpec = STANDARD_FACE) -> PatchSpec | None:
        """The stored face patch, likewise."""
        return self._restyled(source, self.face_px) if self.face_px else None

    def _restyled(self, source: PatchSpec, width_px: int) -> PatchSpec:
        zoom = width_px / source.width_px
        return replace(
            source,
            height_px=round(source.height_px * zoom),
            width_px=width_px,
            focal_px=source.focal_px * zoom,
            colour=self.colour,
            equalized=source.equalized if self.equalize is None else self.equalize,
        )

    def skip(self, reason: str, where: object, rows: int = 1) -> None:
        """Count rows that are left out, and remember the first for each reason."""
        self.skipped[reason] += rows
        self.first_skipped.setdefault(reason, str(where))

    @contextmanager
    def skipping(self, where: object, rows: int = 1) -> Iterator[None]:
        """Leave out the rows of this block if they prove unusable."""
        try:
            yield
        except UnusableError as reason:
            self.skip(str(reason), where, rows)
