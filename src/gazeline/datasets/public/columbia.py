"""The Columbia Gaze Data Set (Smith, Yin, Feiner and Nayar): photos whose names are their labels."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats
from gazeline.datasets.crops import cut_crop
from gazeline.datasets.folder import read_folder
from gazeline.datasets.public.files import locate
from gazeline.datasets.reading import Reading, Request, UnusableError, read_picture
from gazeline.datasets.samples import sample_of
from gazeline.datasets.stills import StillFaces
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.geometry.normalization import AngleMeaning
from gazeline.spreadsheet import read_sheet

_LICENCE = "non-commercial"
_NAME = re.compile(r"(\d+)_2m_(-?\d+)P_(-?\d+)V_(-?\d+)H")
_CORNERS = [
    f"{side}_eye_{end}_{axis}" for side in ("right", "left") for end in ("in", "out") for axis in "xy"
]


def _listed_corners(folders: list[Path]) -> dict[str, Floats]:
    """The makers' corners, a download of their own. Heads are upright, so x gives their order."""
    listed = {}
    for path in {folder / "eye_corner_locations.csv" for folder in folders}:
        for row in read_sheet(path, required=("image", *_CORNERS)) if path.is_file() else ():
            corners_px = np.array([row.optional_number(column) for column in _CORNERS], float).reshape(4, 2)
            if np.isfinite(corners_px).all():
                listed[row.path("image").stem] = corners_px[np.argsort(corners_px[:, 0])]
    return listed


def read_columbia(request: Request) -> Reading:
    """Eye corners come from `eye_corner_locations.csv`, and from the face mesh for photos that it lacks."""
    if (request.data / "labels.csv").is_file():
        strips, strip_samples = read_folder(request)
        return replace(strips, name="columbia", licence=_LICENCE), strip_samples
    photos = locate(request.data, "*/*_2m_*H.[jJ][pP][gG]")
    listed = _listed_corners([request.data, *photos[0].absolute().parents[1:3]])
    info = StoreInfo("columbia", _LICENCE, AngleMeaning(), request.eye(), request.face())
    faces = StillFaces()

    def samples() -> Iterator[Sample]:
        for photo in photos:
            with request.skipping(photo):
                if not (name := _NAME.fullmatch(photo.stem)):
                    raise UnusableError("the name holds no label")
                # P and H count toward the image's right, and both are relative to the camera.
                pose_rad, vertical_rad, horizontal_rad = np.radians([int(name[group]) for group in (2, 3, 4)])
                rgb = read_picture(photo).rgb
                corners_px = listed[photo.stem] if photo.stem in listed else faces.corners_px(rgb)
                gaze_rad, head_rad = np.array([vertical_rad, -horizontal_rad]), np.array([0, -pose_rad])
                yield sample_of(name[1], cut_crop(rgb, corners_px, gaze_rad, head_rad, info), info)

    return info, samples()
