"""A labelled folder: the way that users bring their own data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from gazeline.datasets.crops import FAR_AWAY_MM, corner_fault, pose_of_crop
from gazeline.datasets.labels import Label, Labels, read_labels
from gazeline.datasets.reading import Reading, Request, UnusableError
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.datasets.views import View, fitted, posed_views, sample_from_views
from gazeline.errors import GazelineError
from gazeline.geometry.angles import direction_from_angles
from gazeline.geometry.normalization import AngleMeaning


@dataclass(frozen=True)
class About:
    """The optional `about.yaml`."""

    name: str = ""
    licence: str = "unknown"
    credit: str = ""


def read_about(folder: Path) -> About:
    path = folder / "about.yaml"
    about = About()
    if path.is_file():
        try:
            about = msgspec.yaml.decode(path.read_bytes(), type=About)
        except msgspec.DecodeError as error:
            raise GazelineError(f"{path}: {' '.join(str(error).split())}") from error
    return replace(about, name=about.name or folder.resolve().name)


def _moments(labels: list[Label]) -> list[list[Label]]:
    moments: list[list[Label]] = []
    waiting: dict[tuple[str, str], list[Label]] = {}
    for label in labels:
        key = (label.person, label.moment)
        if key in waiting and waiting[key][0].eye != label.eye:
            waiting.pop(key).append(label)
        else:
            moments.append([label])
            if label.moment and label.eye:
                waiting[key] = moments[-1]
    return moments


def _views(label: Label, labels: Labels, request: Request) -> dict[str, View]:
    if math.isnan(sum(label.gaze_rad)):
        raise UnusableError("no gaze label")
    rgb = np.asarray(Image.open(label.image).convert("RGB"))
    openness = None if math.isnan(label.openness) else label.openness
    head_known = not math.isnan(sum(label.head_rad))
    if labels.kind == "patches":
        head_rad = label.head_rad if head_known else None
        return {label.eye: View(fitted(rgb, request.eye), label.gaze_rad, head_rad, openness=openness)}
    corners_px = np.reshape(label.corners_px, (4, 2))
    if fault := corner_fault(corners_px, rgb.shape):
        raise UnusableError(fault)
    camera, head_rotation = pose_of_crop(corners_px, np.array(label.head_rad))
    return posed_views(
        rgb, camera, head_rotation, FAR_AWAY_MM, direction_from_angles(np.array(label.gaze_rad)), request
    )


def _samples(labels: Labels, request: Request) -> Iterator[Sample]:
    for moment in _moments(labels.rows):
        views: dict[str, View] = {}
        for label in moment:
            try:
                views |= _views(label, labels, request)
            except UnusableError as reason:
                request.skip(reason, label.image)
        if views:
            yield sample_from_views(moment[0].person, views, request)


def read_folder(request: Request) -> Reading:
    """Read patches, crops with eye corners, or whole frames."""
    labels = read_labels(request.data)
    about = read_about(labels.file.parent)
    face = None if labels.kind == "patches" else request.face
    return StoreInfo(about.name, about.licence, AngleMeaning(), request.eye, face), _samples(labels, request)
