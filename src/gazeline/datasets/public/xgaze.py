"""ETH-XGaze (Zhang, Park, Beeler, Bradley, Tang and Hilliges): normalized faces in HDF5 files."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import h5py
import numpy as np

from gazeline.datasets.public.files import locate, named_if_damaged
from gazeline.datasets.reading import Reading, Request
from gazeline.datasets.samples import Part, sample_of
from gazeline.datasets.store import StoreInfo
from gazeline.errors import GazelineError
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import PatchSpec

_FACE = PatchSpec(448, 448, 960.0, 300.0)


def _faces(path: Path, request: Request) -> Iterator[Part]:
    with named_if_damaged(path), h5py.File(path, "r") as file:
        if "face_gaze" not in file:
            request.skip("the makers withhold the label", path, len(file["face_patch"]))
            return
        for bgr, gaze_rad, head_rad in zip(
            file["face_patch"], file["face_gaze"][:], file["face_head_pose"][:], strict=True
        ):
            if np.isfinite(gaze_rad).all():
                yield Part(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), gaze_rad, head_rad)
            else:
                request.skip("no gaze label", path)


def read_xgaze(request: Request) -> Reading:
    """Every labelled subject, outside the folder for person-specific tests. The set has no eye patches."""
    files = [
        path for path in locate(request.data, "subject*.h5") if path.parent.name != "test_person_specific"
    ]
    face = request.face(_FACE)
    if face is None:
        raise GazelineError(f"{request.data}: ETH-XGaze has only faces; leave out --face-px 0")
    info = StoreInfo("eth-xgaze", "CC BY-NC-SA 4.0", AngleMeaning(origin="face"), face=face)
    return info, (
        sample_of(path.stem, {"face": part}, info) for path in files for part in _faces(path, request)
    )
