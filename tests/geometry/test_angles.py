import cv2
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from gazeline.geometry import angles
from tests.geometry.strategies import angles_rad, rolls_rad


@pytest.mark.parametrize(
    ("pitch_yaw_deg", "direction"),
    [
        pytest.param((0, 0), (0, 0, -1), id="into the camera"),
        pytest.param((30, 0), (0, -0.5, -(3**0.5) / 2), id="up"),
        pytest.param((0, 90), (-1, 0, 0), id="to the image's left"),
        pytest.param((-45, -45), (0.5, 0.5**0.5, -0.5), id="down and right"),
    ],
)
def test_signs(pitch_yaw_deg, direction):
    assert_allclose(angles.direction_from_angles(np.radians(pitch_yaw_deg)), direction, atol=1e-12)
    assert_allclose(np.degrees(angles.angles_from_direction(7 * np.array(direction))), pitch_yaw_deg)


@given(angles_rad, rolls_rad)
def test_rotation_round_trip(pitch_yaw_rad, roll_rad):
    rotation = angles.rotation_from_angles(pitch_yaw_rad, roll_rad)
    assert_allclose(rotation @ rotation.T, np.eye(3), atol=1e-12)
    assert np.linalg.det(rotation) == pytest.approx(1)
    assert_allclose(angles.head_angles(rotation), pitch_yaw_rad, atol=1e-9)
    assert angles.head_roll_rad(rotation) == pytest.approx(roll_rad, abs=1e-9)


def test_positive_roll_is_clockwise_in_the_image():
    assert_allclose(
        angles.rotation_from_angles(np.zeros(2), 0.3), cv2.Rodrigues(np.array([0, 0, 0.3]))[0], atol=1e-12
    )


@given(angles_rad)
def test_mirroring_negates_x_alone(pitch_yaw_rad):
    mirrored = angles.direction_from_angles(angles.mirror_angles(pitch_yaw_rad))
    assert_allclose(mirrored, angles.direction_from_angles(pitch_yaw_rad) * (-1, 1, 1))


@given(angles_rad)
def test_error_is_exact_at_zero_and_at_five_degrees(pitch_yaw_rad):
    batch = np.array([pitch_yaw_rad, pitch_yaw_rad + np.radians([5, 0])])
    assert_allclose(angles.angular_error_deg(batch, pitch_yaw_rad), [0, 5], atol=1e-9)
