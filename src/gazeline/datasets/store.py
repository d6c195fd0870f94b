"""The sample store: a folder of memory-mapped columns, described by `store.json`.

A row is one moment of one person. Columns (any may be absent; unknown numbers are NaN):

- `left_eye`, `right_eye`, `face`: unmirrored 8-bit patches. A row with one eye has the other's gaze as NaN.
- `left_gaze_rad`, `right_gaze_rad`, `face_gaze_rad`: pitch and yaw from that patch's virtual camera.
- `left_head_rad`, `right_head_rad`, `face_head_rad`: the head's pitch and yaw, likewise.
- `left_distance_mm`, `right_distance_mm`, `face_distance_mm`: the real distance, to convert scaled labels.
- `left_openness`, `right_openness`: 0 closed to 1 open.
- `brightness`, `brightness_difference`, `contrast`, `sharpness`: from before equalization.
- `face_grid`: a 25x25 mask of the face's place in its frame.
- `person`: an index into `StoreInfo.people`.
"""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gazeline.errors import GazelineError
from gazeline.files import read_versioned_json, refuse_used_folder, whole_or_absent, write_json
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import PatchSpec

STORE_VERSION = 1
PICTURE_COLUMNS = ("left_eye", "right_eye", "face")


@dataclass(frozen=True)
class Sample:
    """One row on its way into a store."""

    person: str
    values: Mapping[str, ArrayLike]


@dataclass(frozen=True)
class StoreInfo:
    """What a store holds. `write_store` fills in `rows`, `people` and `columns`."""

    name: str
    licence: str
    angles: AngleMeaning
    eye: PatchSpec | None = None
    face: PatchSpec | None = None
    skipped: dict[str, int] = field(default_factory=dict)
    """Source rows left out, by reason. A reader may keep counting while the store is written."""
    rows: int = 0
    people: tuple[str, ...] = ()
    columns: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each column's shape in one row."""
    format_version: int = STORE_VERSION


def _column_type(column: str) -> np.dtype[Any]:
    return np.dtype("u1" if column in PICTURE_COLUMNS else "<i4" if column == "person" else "<f4")


def write_store(folder: Path, info: StoreInfo, samples: Iterable[Sample]) -> "Store":
    """Stream samples to a new store. A column that a sample lacks is black or NaN in its row."""
    refuse_used_folder(folder)
    people: dict[str, int] = {}
    blanks: dict[str, NDArray[Any]] = {}
    files = {}
    rows = 0
    with whole_or_absent(folder) as draft, ExitStack() as open_files:
        draft.mkdir()
        for sample in samples:
            values = {**sample.values, "person": people.setdefault(sample.person, len(people))}
            for column in [column for column in values if column not in files]:
                dtype = _column_type(column)
                blanks[column] = np.full(np.shape(values[column]), np.nan if dtype.kind == "f" else 0, dtype)
                files[column] = open_files.enter_context((draft / f"{column}.bin").open("wb"))
                files[column].writelines(blanks[column].tobytes() for _ in range(rows))
            for column, blank in blanks.items():
                files[column].write(
                    np.asarray(values.get(column, blank), blank.dtype).reshape(blank.shape).tobytes()
                )
            rows += 1
        if not rows:
            reasons = "".join(f"; {count} skipped: {reason}" for reason, count in info.skipped.items())
            raise GazelineError(f"{info.name}: has no usable sample{reasons}")
        columns = {column: blank.shape for column, blank in blanks.items()}
        write_json(draft / "store.json", replace(info, rows=rows, people=tuple(people), columns=columns))
    return Store(folder)


class Store:
    """An open store: `store["left_eye"]` is a read-only array with one entry per row."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "store.json").is_file():
            raise GazelineError(f"{folder}: not a sample store; make one with `gazeline prepare`")
        self.folder = folder
        self.info = read_versioned_json(
            folder / "store.json", StoreInfo, what="sample store", version=STORE_VERSION
        )
        self._columns = {column: self._map(column, shape) for column, shape in self.info.columns.items()}

    def _map(self, column: str, shape: tuple[int, ...]) -> NDArray[Any]:
        path = self.folder / f"{Path(column).name}.bin"
        try:
            return np.asarray(np.memmap(path, _column_type(column), "r", shape=(self.info.rows, *shape)))
        except ValueError as error:
            raise GazelineError(f"{path}: is cut short; prepare the store again") from error

    def __len__(self) -> int:
        return self.info.rows

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column]
