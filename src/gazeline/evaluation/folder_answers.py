"""Running a model over a labelled folder, with the tracker's own cutting and fusing."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from gazeline.datasets.crops import pose_of_crop
from gazeline.datasets.labels import Label, LabelledFolder
from gazeline.datasets.reading import UnusableError, read_picture
from gazeline.datasets.samples import fitted
from gazeline.datasets.stills import StillFaces
from gazeline.errors import GazelineError
from gazeline.estimation.model import GazeModel
from gazeline.estimation.views import cut_face
from gazeline.evaluation.answers import UNKNOWN, Answer
from gazeline.faces.landmarks import lid_openness, pose_of
from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.geometry.patches import STANDARD_EYE, PatchSpec, finish_patch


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


def _answer_patch(unanswered: Answer, label: Label, model: GazeModel) -> Answer:
    spec, head_rad = model.record.inputs.eye, np.array(label.head_rad)
    assert spec
    patch = finish_patch(fitted(read_picture(label.image).rgb, spec), spec)
    prediction = model.predict_eyes(patch[None], np.array([label.eye == "right"]), head_rad[None])
    gaze_rad = prediction.gaze_rad[0]
    if model.record.angles.frame == "head":
        if np.isnan(head_rad).any():
            raise UnusableError("no head pose, which this network's angles start from")
        gaze_rad = angles_from_direction(rotation_from_angles(head_rad) @ direction_from_angles(gaze_rad))
    expected_rad = math.nan if prediction.error_rad is None else prediction.error_rad[0]
    return replace(unanswered, gaze_rad=gaze_rad, expected_error_rad=expected_rad).of_its_eye()


def _answer_face(unanswered: Answer, label: Label, model: GazeModel, faces: StillFaces) -> Answer:
    frame, inputs = read_picture(label.image), model.record.inputs
    lids: list[float | None] = [None, None]
    if label.corners_px:
        camera, pose = pose_of_crop(np.array(label.corners_px), np.array(label.head_rad))
    else:
        camera, landmarks = faces.locate(frame)
        pose = pose_of(landmarks, camera)
        lids = lids if model.gives_openness else lid_openness(landmarks).tolist()[::-1]
    estimate = model.estimate(cut_face(frame.rgb, camera, pose, inputs.eye, inputs.face), lids)
    return replace(
        unanswered,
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
    faces = StillFaces(folder.camera)
    for label in labels:
        unanswered = Answer(label.name, label.person, label.eye, label.gaze_rad, label.openness)
        try:
            yield (
                _answer_patch(unanswered, label, model)
                if label.eye
                else _answer_face(unanswered, label, model, faces)
            )
        except UnusableError as reason:
            yield replace(unanswered, status=str(reason))
