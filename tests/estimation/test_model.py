from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gazeline.errors import GazelineError
from gazeline.estimation.fusion import EyeEstimate, fuse_eyes
from gazeline.estimation.model import GazeModel
from gazeline.estimation.record import NetworkInputs, record_path
from gazeline.estimation.views import cut_face
from gazeline.geometry.angles import angle_between_deg, angles_from_direction, rotation_from_angles, unit
from gazeline.geometry.camera import Camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import (
    AngleMeaning,
    normalize_direction,
    normalizing_rotation,
    scale_direction,
)
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE
from gazeline.geometry.pictures import Picture
from tests.estimation.toy_weights import SINGLE_EYE, write_toy_weights
from tests.media.clips import picture

CAMERA = Camera.assumed(640, 480)
IMAGE = picture(width=640, height=480)
POSE = HeadPose.rigid(rotation_from_angles(np.radians([10, -20]), 0.3), np.array([90.0, -40, 420]))
GAZE = unit(np.array([-0.4, 0.3, -1]))
COLOUR_FACE = replace(STANDARD_FACE, colour=True, equalized=False)


def views_of(pose=POSE, inputs=SINGLE_EYE):
    return cut_face(Picture(IMAGE), CAMERA, pose, inputs.eye, inputs.face)


def test_right_eyes_are_mirrored_on_the_way_in_and_out(tmp_path):
    slopes = np.zeros((36, 60, 2))
    slopes[0, 0] = 0.001
    path = write_toy_weights(
        tmp_path / "toy.onnx", slopes={"eye": slopes.reshape(-1, 2), "head_rad": np.eye(2)}
    )
    patches = np.zeros((3, 36, 60), np.uint8)
    patches[:, 0, 0], patches[:, 0, -1] = 100, 200
    head_rad = np.array([[0.01, 0.02], [0.01, 0.02], [np.nan, np.nan]])
    prediction = GazeModel(path).predict_eyes(patches, np.array([False, True, True]), head_rad)
    assert_allclose(prediction.gaze_rad, [[0.11, 0.12], [0.21, -0.18], [0.2, -0.2]], atol=1e-6)
    assert (patches[:, 0, 0] == 100).all()


@pytest.mark.parametrize("labels", ["2018", "scaled", "head"])
@pytest.mark.parametrize(
    ("inputs", "origin", "centre_mm", "virtual_mm"),
    [
        (replace(SINGLE_EYE, mirror_right_eye=False), "eye", POSE.left_eye_mm, 600),
        (NetworkInputs(STANDARD_EYE, both_eyes=True), "eye", POSE.position_mm, 600),
        (NetworkInputs(face=COLOUR_FACE), "face", POSE.face_centre_mm, 1000),
        (NetworkInputs(STANDARD_EYE, True, STANDARD_FACE, True, True), "face", POSE.face_centre_mm, 1000),
    ],
    ids=["one eye", "two eyes", "face", "everything"],
)
def test_a_network_that_gives_its_label_gives_the_true_gaze(
    tmp_path, inputs, origin, centre_mm, virtual_mm, labels
):
    label = normalize_direction(GAZE, normalizing_rotation(centre_mm, POSE.rotation))
    if labels == "head":
        meaning, label = AngleMeaning("2018", origin, "head"), POSE.rotation.T @ GAZE
    else:
        meaning = AngleMeaning(labels, origin)
        label = (
            scale_direction(label, virtual_mm / np.linalg.norm(centre_mm)) if labels == "scaled" else label
        )
    path = write_toy_weights(tmp_path / "toy.onnx", inputs, meaning, np.degrees(angles_from_direction(label)))
    estimate = GazeModel(path).estimate(views_of(inputs=inputs))
    assert_allclose((estimate.left or estimate).direction, GAZE, atol=1e-6)


def test_a_colour_face_arrives_with_red_first(tmp_path):
    slopes = np.zeros((3, 120, 120, 2))
    slopes[0, 5, 7, 0] = 0.001
    inputs = NetworkInputs(face=COLOUR_FACE)
    model = GazeModel(
        write_toy_weights(tmp_path / "toy.onnx", inputs, slopes={"face": slopes.reshape(-1, 2)})
    )
    faces = np.zeros((2, 120, 120, 3), np.uint8)
    faces[1, 5, 7] = 100, 20, 30
    assert_allclose(model.predict({"face": faces}).gaze_rad, [[0, 0], [0.1, 0]], atol=1e-6)


def test_the_face_grid_marks_the_face():
    rows, columns = np.nonzero(views_of().face_grid.reshape(25, 25))
    assert (columns.mean(), rows.mean()) == pytest.approx((16.5, 10.5), abs=1)


def test_damaged_or_missing_weights_are_named_with_the_remedy(tmp_path):
    path = write_toy_weights(tmp_path / "视线.onnx")
    assert GazeModel(path).record.name == "toy"
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(GazelineError, match=r"视线\.onnx: .*checksum.*export them again"):
        GazeModel(path)
    record_path(path).unlink()
    with pytest.raises(GazelineError, match=r"视线\.onnx\.json is missing"):
        GazeModel(path)
    with pytest.raises(GazelineError, match=r"defualt: no such weights.*default"):
        GazeModel("defualt")


def fused(pose=POSE, left=(0.05, 0.8), right=(0.05, 0.8), left_off=0.0):
    """The estimate, and its error, of eyes that look at a point beside the camera."""
    target_mm = np.array([-100.0, 120, 0])
    left_eye = EyeEstimate(unit(unit(target_mm - pose.left_eye_mm) + np.array([0, left_off, 0])), *left)
    estimate = fuse_eyes(left_eye, EyeEstimate(unit(target_mm - pose.right_eye_mm), *right), views_of(pose))
    return estimate, angle_between_deg(estimate.direction, target_mm - pose.position_mm)


def test_two_eyes_are_surer_than_one_and_the_surer_counts_more():
    estimate, error_deg = fused()
    assert error_deg < 0.2
    assert 0.05 / 2**0.5 < estimate.error_rad < 0.05
    assert fused(left=(0.2, 0.8), left_off=0.2)[1] < 1.5 < 4 < fused(left_off=0.2)[1]


def test_one_closed_eye_is_left_out_without_a_squint():
    estimate, error_deg = fused(left=(0.05, 0.05), left_off=0.5)
    assert not estimate.closed
    assert error_deg < 0.7
    assert fused(left=(0.05, 0.05), right=(0.05, 0.1))[0].closed


def test_the_far_eye_of_a_profile_is_left_out():
    facing_right = HeadPose.rigid(rotation_from_angles(np.radians([0, -70])), np.array([0, 0, 500.0]))
    assert facing_right.left_eye_mm[2] > facing_right.right_eye_mm[2]
    estimate, error_deg = fused(facing_right, left_off=0.5)
    assert estimate.left is None
    assert error_deg < 2
    assert fused(facing_right, right=(0.05, 0.05))[0].closed
