"""Running a model over a labelled folder, with the tracker's own cutting and fusing."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gazeline.arrays import Pixels
from gazeline.datasets.crops import pose_of_crop
from gazeline.datasets.labels import Label, LabelledFolder
from gazeline.datasets.reading import UnusableError, read_picture
from gazeline.datasets.samples import fitted
from gazeline.datasets.stills import StillFaces
from gazeline.errors import GazelineError
from gazeline.estimation.model import GazeModel
from gazeline.estimation.record import NetworkInputs
from gazeline.estimation.views import FaceViews, cut_face
from gazeline.evaluation.answers import UNKNOWN, Answer
from gazeline.faces.landmarks import pose_of
from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.geometry.patches import STANDARD_EYE, PatchSpec, finish_patch
from gazeline.geometry.pictures import Picture

_BATCH = 256


def _width_mm(spec: PatchSpec) -> float:
    return spec.width_px * spec.distance_mm / spec.focal_px


def _require_patch_network(folder: LabelledFolder, model: GazeModel) -> None:
    inputs = model.record.inputs
    if not (inputs.eye and inputs.single_eye):
        remedy = "crops or whole frames" if inputs.face else "a store of it, where `moment` pairs the eyes"
        raise GazelineError(
            f"{folder.file}: has single eyes, and {model.record.name} needs more; use {remedy}"
        )
    if not math.isclose(_width_mm(inputs.eye), _width_mm(STANDARD_EYE), rel_tol=0.05):
        raise GazelineError(
            f"{folder.file}: has standard patches, and {model.record.name} takes another field of view; "
            "use crops or whole frames"
        )


def _unanswered(label: Label, status: str = "ok") -> Answer:
    return Answer(label.name, label.person, label.eye, label.gaze_rad, label.openness, status)


def _answer_patches(labels: list[Label], model: GazeModel) -> Iterator[Answer]:
    spec, from_head = model.record.inputs.eye, model.record.angles.frame == "head"
    assert spec
    patches, faults = np.zeros((len(labels), *spec.shape), np.uint8), {}
    for index, label in enumerate(labels):
        try:
            if from_head and math.isnan(sum(label.head_rad)):
                raise UnusableError("no head pose, which this network's angles start from")
            patches[index] = finish_patch(fitted(read_picture(label.image).rgb, spec), spec)
        except UnusableError as reason:
            faults[index] = str(reason)
    head_rad = np.array([label.head_rad for label in labels])
    prediction = model.predict_eyes(patches, np.array([label.eye == "right" for label in labels]), head_rad)
    gaze_rad = prediction.gaze_rad
    if from_head:
        turned = rotation_from_angles(head_rad) @ direction_from_angles(gaze_rad)[..., None]
        gaze_rad = angles_from_direction(turned[..., 0])
    for index, label in enumerate(labels):
        if index in faults:
            yield _unanswered(label, faults[index])
        else:
            expected_rad = math.nan if prediction.error_rad is None else prediction.error_rad[index]
            yield replace(
                _unanswered(label), gaze_rad=gaze_rad[index], expected_error_rad=expected_rad
            ).of_its_eye()


def _crop_views(rgb: Pixels, label: Label, inputs: NetworkInputs) -> FaceViews:
    camera, pose = pose_of_crop(np.array(label.corners_px), np.array(label.head_rad))
    views = cut_face(Picture(rgb), camera, pose, inputs.eye, inputs.face)
    if views.left and views.right and math.isnan(sum(label.head_rad)):
        # The network hears that the pose is unknown; the yaw stays frontal, so that both eyes count as seen.
        left, right = (replace(eye, head_rad=np.array([np.nan, 0])) for eye in (views.left, views.right))
        return replace(views, left=left, right=right)
    return views


def _answer_face(label: Label, model: GazeModel, faces: StillFaces) -> Answer:
    frame = read_picture(label.image)
    if label.corners_px:
        estimate = model.estimate(_crop_views(frame.rgb, label, model.record.inputs))
    else:
        camera, landmarks = faces.locate(frame)
        estimate = model.estimate_face(frame.picture, camera, pose_of(landmarks, camera))
    return replace(
        _unanswered(label),
        status="eyes_closed" if estimate.closed else "ok",
        gaze_rad=angles_from_direction(estimate.direction),
        expected_error_rad=math.nan if estimate.error_rad is None else estimate.error_rad,
        left_rad=angles_from_direction(estimate.left.direction) if estimate.left else UNKNOWN,
        right_rad=angles_from_direction(estimate.right.direction) if estimate.right else UNKNOWN,
    )


def answer_labels(folder: LabelledFolder, labels: Iterable[Label], model: GazeModel) -> Iterator[Answer]:
    """An answer for each label, in order. One without a direction has the reason as its status."""
    if folder.kind == "patches":
        _require_patch_network(folder, model)
        waiting = iter(labels)
        while batch := list(islice(waiting, _BATCH)):
            yield from _answer_patches(batch, model)
        return
    faces = StillFaces(folder.camera)
    for label in labels:
        try:
            yield _answer_face(label, model, faces)
        except UnusableError as reason:
            yield _unanswered(label, str(reason))
