import cv2
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from gazeline.geometry.angles import direction_from_angles, head_angles, unit
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import (
    denormalize_direction,
    normalize_direction,
    normalizing_rotation,
    scale_direction,
)
from tests.geometry.strategies import angles_rad, head_rotations, positions_mm


@pytest.mark.parametrize(
    ("eye", "centre_mm", "gaze_2018", "gaze_scaled", "head_deg"),
    [
        (
            "right",
            (-20.009123, -17.866091, 556.409363),
            (0.01194, 0.26937, -0.96296),
            (0.01114, 0.25136, -0.96783),
            (18.638, 5.627),
        ),
        (
            "left",
            (46.249359, -19.451773, 552.221497),
            (0.01849, 0.27091, -0.96243),
            (0.01718, 0.25172, -0.96765),
            (18.638, -1.218),
        ),
    ],
)
def test_a_row_of_mpiigaze(eye, centre_mm, gaze_2018, gaze_scaled, head_deg):
    head = cv2.Rodrigues(np.array([-0.291335, 0.066143, -0.014530]))[0]
    eye_mm = getattr(HeadPose.rigid(head, np.array([13.120117, -18.658932, 554.315430])), f"{eye}_eye_mm")
    rotation = normalizing_rotation(eye_mm, head)
    gaze = normalize_direction(np.array([12.818446, 165.955109, -27.838039]) - eye_mm, rotation)
    assert_allclose(eye_mm, centre_mm, atol=2e-3)
    assert_allclose(gaze, gaze_2018, atol=1e-5)
    assert_allclose(scale_direction(gaze, 600 / np.linalg.norm(eye_mm)), gaze_scaled, atol=1e-5)
    assert_allclose(np.degrees(head_angles(rotation @ head)), head_deg, atol=1e-3)


def test_an_eye_45_degrees_to_the_right():
    half = 0.5**0.5
    rotation = normalizing_rotation(np.array([400.0, 0, 400]), np.eye(3))
    assert_allclose(rotation, [[half, 0, -half], [0, 1, 0], [half, 0, half]])


@given(positions_mm, head_rotations)
def test_the_virtual_camera_faces_the_centre_and_is_level_with_the_head(centre_mm, head):
    rotation = normalizing_rotation(centre_mm, head)
    assert_allclose(rotation @ rotation.T, np.eye(3), atol=1e-12)
    assert np.linalg.det(rotation) == pytest.approx(1)
    assert_allclose(rotation @ unit(centre_mm), (0, 0, 1), atol=1e-12)
    across = rotation @ head[:, 0]
    assert across[0] > 0
    assert across[1] == pytest.approx(0, abs=1e-12)


@given(positions_mm, head_rotations, angles_rad)
def test_round_trips_in_a_batch(centre_mm, head, gaze_rad):
    gaze = direction_from_angles(np.array([gaze_rad, -gaze_rad]))
    rotations = normalizing_rotation(np.array([centre_mm, centre_mm + 30]), head)
    seen = scale_direction(normalize_direction(gaze, rotations), np.array([1.4, 0.7]))
    restored = denormalize_direction(scale_direction(seen, 1 / np.array([1.4, 0.7])), rotations)
    assert_allclose(restored, gaze, atol=1e-12)
