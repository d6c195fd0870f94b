"""A labelled folder: the way that users bring their own data."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gazeline.datasets.crops import cut_crop
from gazeline.datasets.labels import Label, LabelledFolder, open_labelled_folder
from gazeline.datasets.reading import Reading, Request, UnusableError, read_picture
from gazeline.datasets.samples import SIDES, Part, cut_parts, fitted, sample_of, target_along
from gazeline.datasets.stills import StillFaces
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.faces.landmarks import pose_of
from gazeline.geometry.normalization import AngleMeaning


def _moments(labels: list[Label]) -> list[list[Label]]:
    """The labels of each store row: two eyes of one person and moment, wherever they stand, or else one."""
    moments: list[list[Label]] = []
    unpaired: dict[tuple[str, str], list[Label]] = {}
    for label in labels:
        key = (label.person, label.moment)
        if key in unpaired and unpaired[key][0].eye != label.eye:
            unpaired.pop(key).append(label)
        else:
            moments.append([label])
            if label.moment and label.eye:
                unpaired[key] = moments[-1]
    return moments


def _parts(label: Label, folder: LabelledFolder, faces: StillFaces, info: StoreInfo) -> dict[str, Part]:
    if math.isnan(sum(label.gaze_rad)):
        raise UnusableError("no gaze label")
    frame = read_picture(label.image)
    openness = None if math.isnan(label.openness) else label.openness
    if folder.kind == "patches":
        assert info.eye
        head_rad = None if math.isnan(sum(label.head_rad)) else label.head_rad
        return {label.eye: Part(fitted(frame.rgb, info.eye), label.gaze_rad, head_rad, openness=openness)}
    gaze_rad = np.array(label.gaze_rad)
    if folder.kind == "crops":
        parts = cut_crop(frame.rgb, np.array(label.corners_px), gaze_rad, np.array(label.head_rad), info)
    else:
        camera, landmarks = faces.locate(frame)
        pose = pose_of(landmarks, camera)
        parts = cut_parts(frame.rgb, camera, pose, target_along(gaze_rad, pose), info)
    return parts | {side: replace(parts[side], openness=openness) for side in SIDES}


def read_folder(request: Request) -> Reading:
    """Patches, crops with eye corners, or whole frames."""
    folder = open_labelled_folder(request.data, request.camera_file)
    face = None if folder.kind == "patches" else request.face()
    info = StoreInfo(folder.about.name, folder.about.licence, AngleMeaning(), request.eye(), face)
    faces = StillFaces(folder.camera)

    def samples() -> Iterator[Sample]:
        for moment in _moments(folder.labels):
            parts: dict[str, Part] = {}
            for label in moment:
                with request.skipping(label.image):
                    parts |= _parts(label, folder, faces, info)
            if parts:
                yield sample_of(moment[0].person, parts, info)

    return info, samples()
