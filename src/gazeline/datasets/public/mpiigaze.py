"""MPIIGaze (Zhang, Sugano, Fritz and Bulling): its normalized patches, or patches cut from its originals."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from gazeline.arrays import Floats
from gazeline.datasets.public.files import lines_of, locate, named_if_damaged, numbers
from gazeline.datasets.public.mpii import LICENCE, PERSON, Selection, labelled_for, rotation_of
from gazeline.datasets.reading import Reading, Request, read_picture
from gazeline.datasets.samples import SIDES, Part, cut_parts, sample_of
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.geometry.angles import angles_from_direction, head_angles
from gazeline.geometry.camera_files import load_camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import AngleMeaning

_FIELDS = 41
_TARGET, _ROTATION = slice(26, 29), slice(29, 32)
_EYE = {"right": slice(35, 38), "left": slice(38, 41)}


def _selection(request: Request) -> Selection:
    return Selection(None if request.every_image else request.lists or request.data)


def _annotations(path: Path) -> dict[str, list[str]]:
    """Line k describes image k."""
    return {f"{number:04d}.jpg": line.split() for number, line in lines_of(path)} if path.is_file() else {}


def _normalized_day(path: Path) -> dict[str, dict[str, Part]]:
    with named_if_damaged(path, MatReadError, zlib.error, NotImplementedError):
        saved = loadmat(path, simplify_cells=True)
        # A day of one image has lost its first axis.
        names = [str(name).strip() for name in np.atleast_1d(saved["filenames"])]
        day: dict[str, dict[str, Part]] = {name: {} for name in names}
        for side in SIDES:
            eye = saved["data"][side]
            columns = eye["image"].reshape(-1, 36, 60), eye["gaze"].reshape(-1, 3), eye["pose"].reshape(-1, 3)
            for name, picture, gaze, turn in zip(names, *columns, strict=True):
                picture = np.ascontiguousarray(picture, np.uint8)
                day[name][side] = Part(picture, angles_from_direction(gaze), head_angles(rotation_of(turn)))
    return day


def _with_distances(parts: dict[str, Part], annotation: Floats) -> dict[str, Part]:
    return {
        side: replace(part, distance_mm=float(np.linalg.norm(annotation[_EYE[side]])))
        for side, part in parts.items()
    }


def read_normalized(request: Request) -> Reading:
    """Scaled labels. Where the originals lie beside them, the distances that undo the scaling are kept."""
    days = locate(request.data, f"{PERSON}/day*.mat")
    selection = _selection(request)
    info = StoreInfo("mpiigaze", LICENCE, AngleMeaning("scaled"), replace(request.eye(), equalized=True))

    def samples() -> Iterator[Sample]:
        for path in days:
            person, day = path.parent.name, path.stem
            if not selection.wants(person, day):
                continue
            annotations = _annotations(
                path.resolve().parents[2] / "Original" / person / day / "annotation.txt"
            )
            for name, parts in _normalized_day(path).items():
                if sides := selection.take(person, f"{day}/{name}"):
                    with request.skipping(f"{path}: {name}", len(sides)):
                        if name in annotations:
                            parts = _with_distances(parts, numbers(annotations[name], _FIELDS))
                        yield from (sample_of(person, row, info) for row in labelled_for(parts, sides))
        selection.count_absent(request)

    return info, samples()


def read_original(request: Request) -> Reading:
    """2018 labels, and the light before equalization. These pictures are black but for the eyes."""
    days = locate(request.data, f"{PERSON}/day*/annotation.txt")
    selection = _selection(request)
    info = StoreInfo("mpiigaze", LICENCE, AngleMeaning(), request.eye())

    def samples() -> Iterator[Sample]:
        for path in days:
            person, day = path.parts[-3:-1]
            camera = load_camera(path.parents[1] / "Calibration" / "Camera.mat")
            for name, fields in _annotations(path).items():
                if sides := selection.take(person, f"{day}/{name}"):
                    with request.skipping(path.with_name(name), len(sides)):
                        line = numbers(fields, _FIELDS)
                        pose = HeadPose(rotation_of(line[_ROTATION]), line[_EYE["right"]], line[_EYE["left"]])
                        rgb = read_picture(path.with_name(name)).rgb
                        parts = cut_parts(rgb, camera, pose, line[_TARGET], info)
                        yield from (sample_of(person, row, info) for row in labelled_for(parts, sides))
        selection.count_absent(request)

    return info, samples()
