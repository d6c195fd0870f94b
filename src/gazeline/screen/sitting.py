"""One person's rows of a saved table."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.errors import GazelineError

log = logging.getLogger(__name__)


def one_person(table: Mapping[str, Floats], file: Path, face: int | None = None) -> dict[str, Floats]:
    """One row a frame, in time order, from the table of one video.

    Without `face`, identities that never share a frame are one person who left and came back, and
    otherwise the face that is seen most counts.
    """
    time_s, faces = table["time_s"], table["face"]
    if not len(time_s) or np.isnan(time_s).any():
        raise GazelineError(f"{file}: needs rows that each have a time_s, as a video gives and stills do not")
    if len(set(table["source"])) > 1:
        raise GazelineError(f"{file}: holds several recordings; track them with --out-dir, to a table each")
    identities, rows = np.unique(faces[np.isfinite(faces)], return_counts=True)
    if face is None and len(identities) > 1 and len(np.unique(time_s)) < len(time_s):
        face = int(identities[rows.argmax()])
        log.warning("%s: has several faces; taking face %d, which is seen most (see --face)", file, face)
    elif face is not None and face not in identities:
        raise GazelineError(f"{file}: has no face {face}")
    own = np.flatnonzero(np.isnan(faces) | (faces == face)) if face is not None else np.arange(len(faces))
    own = own[np.unique(time_s[own], return_index=True)[1]]
    return {column: values[own] for column, values in table.items()}
