"""The pictures must show what their labels say, judged from pixels alone."""

from dataclasses import replace

import numpy as np
import pytest

from gazeline.geometry.angles import angles_from_direction, direction_from_angles, rotation_from_angles
from gazeline.geometry.camera import Camera
from gazeline.synthesis.frames import Studio
from gazeline.synthesis.head_model import load_head_model
from gazeline.synthesis.person import Person
from gazeline.synthesis.scene import Expression, Scene

ORIGIN_MM = np.array([0, 0, 500.0])
LEVEL = rotation_from_angles(np.radians([10.0, 0.0]))
PX_PER_MM = 3


@pytest.fixture(scope="module")
def person(face_kit):
    person = Person(load_head_model(face_kit), np.random.default_rng(3), whole_face=False, glasses=False)
    # A colour that nothing else has marks the iris.
    person.eye_traits = replace(person.eye_traits, iris_rgb=np.float32([0, 0.5, 0]))
    person.upper_lid_raise_mm = 3
    return person


def irises_px(person, gaze_deg, **expression):
    studio = Studio(
        person, Camera(500 * PX_PER_MM, 500 * PX_PER_MM, 180, 60, 360, 120), np.random.default_rng(0)
    )
    target_mm = ORIGIN_MM + 1e4 * direction_from_angles(np.radians(gaze_deg))
    frame = studio.shoot(LEVEL, ORIGIN_MM, target_mm, Expression(**expression))
    rgb = frame.rgb.astype(float)
    return np.argwhere(rgb[..., 1] > 1.5 * rgb[..., 0] + 10)[:, ::-1], frame


def iris_centres_px(person, gaze_deg):
    """Midway between each iris's two sides, which the lids leave free."""
    pixels, _ = irises_px(person, gaze_deg)
    irises = pixels[pixels[:, 0] < 180], pixels[pixels[:, 0] >= 180]
    sides = [[iris[iris[:, 0] == end(iris[:, 0])].mean(axis=0) for end in (min, max)] for iris in irises]
    return np.mean(sides, axis=1)


def test_positive_yaw_moves_the_iris_left_by_a_real_eye_s_arm(person):
    left, right = (iris_centres_px(person, (0.0, yaw_deg))[:, 0].mean() for yaw_deg in (15.0, -15.0))
    arm_mm = (right - left) / PX_PER_MM / (2 * np.sin(np.radians(15)))
    # The kit's own 30 mm eyeball would give 15 or more.
    assert 9.5 < arm_mm < 13


def test_positive_pitch_moves_the_iris_up(person):
    up, down = (iris_centres_px(person, (pitch_deg, 0.0))[:, 1].mean() for pitch_deg in (12.0, -12.0))
    assert 3 < (down - up) / PX_PER_MM < 5.5


def test_irises_lie_at_the_labelled_eyes(person):
    _, frame = irises_px(person, (0.0, 0.0))
    assert np.abs(iris_centres_px(person, (0.0, 0.0)) - frame.eye_centres_px).max() < 4 * PX_PER_MM


def test_a_blink_hides_the_iris(person):
    (shown, wide), (hidden, shut) = irises_px(person, (0.0, 0.0)), irises_px(person, (0.0, 0.0), blink=1)
    assert len(hidden) < 0.03 * len(shown)
    assert shut.openness.max() < 0.05 < 0.7 < wide.openness.min()


def test_the_optical_axes_lie_outside_and_below_the_lines_of_sight(person):
    up_deg, nasal_deg = person.eye_traits.visual_axis_up_nasal_deg
    scene = Scene(person, np.array([0, 0, -1e7]))
    right_deg, left_deg = (np.degrees(angles_from_direction(eye.optical_axis)) for eye in scene.eyeballs)
    assert right_deg == pytest.approx((-up_deg, nasal_deg), abs=0.01)
    assert left_deg == pytest.approx((-up_deg, -nasal_deg), abs=0.01)
