"""A trained network's answers on its test people: what `train` and `crossval` write and `report` reads.

The file holds all that a report needs, pictures included, so it can leave the cluster without the store.
"""

import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gazeline.arrays import Floats, Indices, Pixels
from gazeline.datasets.samples import PICTURE_COLUMN
from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent
from gazeline.geometry.angles import angular_error_deg

PREDICTIONS_FILE = "predictions.npz"
PREDICTIONS_VERSION = 1
LIGHTING = ("brightness", "brightness_difference", "contrast", "sharpness")
WORST_CASES = 12


@dataclass(frozen=True)
class Cell:
    """One training of a run. Cells with the same `run` and `data` are merged into one result."""

    run: str
    """The result's name in tables, such as `dpg-small` or `age-net-no-attention`."""
    data: str
    """The name of the test data."""
    fold: int = 0
    folds: int = 1
    seed: int = 0
    parameters: int | None = None
    published_deg: float | None = None
    published_in: str = ""
    """Where the published figure stands, and how its setting differs."""
    format_version: int = PREDICTIONS_VERSION


@dataclass(frozen=True)
class Answers:
    """Arrays with one entry per test sample. Angles are those of the unmirrored picture."""

    person: NDArray[np.str_]
    row: Indices
    part: NDArray[np.str_]
    true_rad: Floats
    predicted_rad: Floats
    head_rad: Floats
    lighting: Floats
    """(samples, 4) in the order of `LIGHTING`."""

    @property
    def error_deg(self) -> Floats:
        """Each sample's angular error."""
        return angular_error_deg(self.predicted_rad, self.true_rad)


@dataclass(frozen=True)
class Gazemaps:
    """Some eyes as the network saw them, with (eyes, 2, height, width) maps from 0 to 1: iris, eyeball."""

    eyes: Pixels
    true: Floats
    predicted: Floats


@dataclass(frozen=True)
class Predictions:
    """The content of one file."""

    cell: Cell
    answers: Answers
    worst: Indices
    """The samples with the largest errors."""
    worst_pictures: Pixels
    gazemaps: Gazemaps | None


def _picture(store: Store, row: int, part: str) -> Pixels:
    if PICTURE_COLUMN[part] in store:
        return np.asarray(store[PICTURE_COLUMN[part]][row])
    return np.hstack([store["right_eye"][row], store["left_eye"][row]])


def _arrays(record: Answers | Gazemaps) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def write_predictions(
    folder: Path,
    cell: Cell,
    store: Store,
    *,
    rows: Indices,
    parts: NDArray[np.str_],
    true_rad: Floats,
    predicted_rad: Floats,
    gazemaps: Gazemaps | None = None,
) -> Predictions:
    """Save answers for store `rows`; each of `parts` is `left`, `right` or `face`, as the label's origin."""
    head_rad = np.full((len(rows), 2), np.nan, np.float32)
    for part in PICTURE_COLUMN:
        if known := [column for column in (f"{part}_head_rad", "face_head_rad") if column in store]:
            head_rad[parts == part] = store[known[0]][rows[parts == part]]
    unknown = np.full(len(rows), np.nan, np.float32)
    lighting = np.stack([store[column][rows] if column in store else unknown for column in LIGHTING], axis=1)
    person = np.array(store.info.people)[store["person"][rows]]
    answers = Answers(person, rows, parts, true_rad, predicted_rad, head_rad, lighting)
    worst = np.argsort(-answers.error_deg)[:WORST_CASES]
    pictures = np.stack([_picture(store, rows[sample], parts[sample]) for sample in worst])
    with whole_or_absent(folder / PREDICTIONS_FILE) as draft:
        np.savez_compressed(
            draft,
            cell=np.array(msgspec.json.encode(cell)),
            worst=worst,
            worst_pictures=pictures,
            **_arrays(answers),
            **(_arrays(gazemaps) if gazemaps else {}),
        )
    return Predictions(cell, answers, worst, pictures, gazemaps)


def read_predictions(path: Path) -> Predictions:
    """Read one `predictions.npz`."""
    try:
        with np.load(path, allow_pickle=False) as saved:
            cell = msgspec.json.decode(saved["cell"].item(), type=Cell)
            if cell.format_version != PREDICTIONS_VERSION:
                raise GazelineError(f"{path}: has format version {cell.format_version}; upgrade gazeline")
            answers = Answers(*(saved[field.name] for field in fields(Answers)))
            gazemaps = (
                Gazemaps(*(saved[field.name] for field in fields(Gazemaps))) if "eyes" in saved else None
            )
            return Predictions(cell, answers, saved["worst"], saved["worst_pictures"], gazemaps)
    except (
        ValueError,
        TypeError,
        KeyError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        msgspec.DecodeError,
    ) as error:
        raise GazelineError(f"{path}: is not a whole predictions file; run that fold again") from error
