"""GazeHub (Cheng, Wang, Bao and Lu): five public sets, preprocessed, with `.label` files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.public.files import lines_of, locate, numbers
from gazeline.datasets.public.mpii import LICENCE, rotation_of
from gazeline.datasets.public.rt_gene import describe_rt_gene
from gazeline.datasets.reading import Reading, Request, UnusableError, read_picture
from gazeline.datasets.samples import Part, sample_of
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.errors import GazelineError
from gazeline.geometry.angles import angles_from_direction, head_angles, mirror_angles
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import PatchSpec

_FACE = PatchSpec(224, 224, 960.0, 600.0)
_TELLING_COLUMN = {
    "Image": "mpiigaze",
    "WhichEye": "mpiifacegaze",
    "metapath": "eyediap",
    "3DHead": "rt-gene",
    "Face": "gaze360",
}
"""The first of these that a header has tells which set it is."""
_PERSON_IN_PATH = {"rt-gene": re.compile(r"s\d{3}"), "gaze360": re.compile(r"rec_\d+/head/\d+")}

Line = dict[str, str]


def _set_of(path: Path) -> str:
    header = next(lines_of(path), (0, ""))[1].split()
    name = next((name for column, name in _TELLING_COLUMN.items() if column in header), None)
    if not name or "3DGaze" not in header:
        raise GazelineError(f"{path}: its first line is not a GazeHub header, with Image or Face, and 3DGaze")
    return name


def _describe(name: str, request: Request) -> StoreInfo:
    if name == "rt-gene":
        return describe_rt_gene(request)
    eye = replace(request.eye(), equalized=True)
    if name == "mpiigaze":
        return StoreInfo(name, LICENCE, AngleMeaning("scaled"), eye)
    if name == "mpiifacegaze":
        return StoreInfo(name, LICENCE, AngleMeaning("scaled", "face"), eye, request.face(_FACE))
    return StoreInfo(name, "non-commercial", AngleMeaning(origin="face"), eye, request.face(_FACE))


def _vector(line: Line, column: str) -> Floats:
    return numbers(line[column].split(","), 3)


def _parts(line: Line, root: Path, info: StoreInfo) -> dict[str, Part]:
    mirrored = line.get("WhichEye") == "right"

    def picture(column: str) -> Pixels:
        inside = root / "Image" / line[column]
        rgb = read_picture(inside if inside.exists() else root / line[column]).rgb
        return np.ascontiguousarray(rgb[:, ::-1]) if mirrored else rgb

    # The vectors are used, since copies of the scripts differ on the order of the two angles.
    gaze_rad = angles_from_direction(_vector(line, "3DGaze") * ((-1, -1, 1) if info.name == "gaze360" else 1))
    head_rad = np.full(2, np.nan)
    if "3DHead" in line:
        head = _vector(line, "3DHead")
        head_rad = angles_from_direction(head) if info.name == "rt-gene" else head_angles(rotation_of(head))
    if mirrored:
        gaze_rad, head_rad = mirror_angles(gaze_rad), mirror_angles(head_rad)
    distance_mm = float(np.linalg.norm(_vector(line, "GazeOrigin"))) if "Smat" in line else None
    if info.name == "mpiigaze":
        return {"right" if mirrored else "left": Part(picture("Image"), gaze_rad, head_rad, distance_mm)}
    # MPIIFaceGaze's eyes are named for their side of the picture, and mirroring swapped them once more.
    left, right = ("Right", "Left") if info.name == "mpiifacegaze" and not mirrored else ("Left", "Right")
    face = Part(picture("Face") if info.face else None, gaze_rad, head_rad, distance_mm)
    return {"left": Part(picture(left)), "right": Part(picture(right)), "face": face}


def _samples(path: Path, request: Request, info: StoreInfo) -> Iterator[Sample]:
    root = next((folder.parent for folder in path.absolute().parents if folder.name == "Label"), path.parent)
    lines = lines_of(path)
    header = next(lines)[1].split()
    for number, text in lines:
        with request.skipping(f"{path}, line {number}"):
            fields = text.replace("\\", "/").split()
            if len(fields) != len(header):
                raise UnusableError("the line is malformed")
            person = path.stem
            if info.name in _PERSON_IN_PATH:
                if not (found := _PERSON_IN_PATH[info.name].search(" ".join(fields))):
                    raise UnusableError("the line's paths name no person")
                person = found[0].replace("/head/", "-")
            yield sample_of(person, _parts(dict(zip(header, fields, strict=True)), root, info), info)


def read_gazehub(request: Request) -> Reading:
    """One `.label` file, or those of a folder with `Label` and `Image`. Mirrored lines are turned back."""
    files = [request.data] if request.data.is_file() else locate(request.data, "*.label")
    files = [path for path in files if path.stem != "unused" and path.parent.name != "ClusterLabel"] or files
    names = sorted(set(map(_set_of, files)))
    if len(names) > 1:
        raise GazelineError(f"{request.data}: holds labels of {' and '.join(names)}; prepare one at a time")
    info = _describe(names[0], request)
    return info, (sample for path in files for sample in _samples(path, request, info))
