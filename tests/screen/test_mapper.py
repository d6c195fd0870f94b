from dataclasses import replace

import numpy as np
import pytest

from gazeline.results import Face
from gazeline.screen.mapper import ScreenMapper
from gazeline.screen.smoothing import OneEuroFilter, Smoothing
from tests.screen.simulation import MONITOR, Sitter, grid_px


@pytest.fixture
def sitter():
    return Sitter(camera_turn_deg=(-15, 0, 0))


@pytest.fixture
def mapper(sitter):
    return ScreenMapper(sitter.session(grid_px(MONITOR)).fit())


def test_a_hit_off_the_screen_is_flagged_and_not_clamped(sitter, mapper):
    inside, outside = (mapper.apply(sitter.frame(sitter.face(p))).faces[0] for p in ((300, 900), (-200, 500)))
    assert (inside.screen_x_px, inside.screen_y_px) == pytest.approx((300, 900), abs=1)
    assert (outside.screen_x_px, outside.screen_y_px) == pytest.approx((-200, 500), abs=3)
    assert (inside.on_screen, outside.on_screen) == (True, False)


def test_a_ray_that_points_away_gives_no_point(sitter, mapper):
    away = replace(sitter.face((0, 0)), gaze_x=0.6, gaze_y=0.0, gaze_z=0.8)
    face = mapper.apply(sitter.frame(away)).faces[0]
    assert (face.screen_x_px, face.smooth_screen_x_px, face.on_screen) == (None, None, False)


def test_closed_eyes_get_no_point_and_leave_the_filter_alone(sitter, mapper):
    faces = [sitter.face((500, 500)), Face(0, "eyes_closed"), sitter.face((500, 500))]
    before, closed, after = (mapper.apply(sitter.frame(face)).faces[0] for face in faces)
    assert closed == Face(0, "eyes_closed")
    assert after.smooth_screen_y_px == pytest.approx(before.screen_y_px)


def test_faces_and_stills_are_smoothed_apart(sitter, mapper):
    first, second = sitter.face((500, 500)), sitter.face((520, 500))
    frames = [sitter.frame(first), sitter.frame(replace(second, face=1)), sitter.frame(second)]
    _, other, same, still = (
        result.faces[0] for result in mapper.apply_all([*frames, replace(frames[2], time_s=None)])
    )
    assert (other.smooth_screen_x_px, still.smooth_screen_x_px) == (other.screen_x_px, still.screen_x_px)
    assert 500 < same.smooth_screen_x_px < 510 < same.screen_x_px


def smoothed(points_deg, rate_hz):
    smooth = OneEuroFilter(Smoothing())
    return np.array([smooth(*point, frame / rate_hz) for frame, point in enumerate(points_deg)])


@pytest.mark.parametrize("rate_hz", [15, 30, 60])
def test_smoothing_halves_noise_and_follows_a_step_within_150_ms(rate_hz):
    noise_deg = np.random.default_rng(0).normal(size=(2000, 2))
    assert smoothed(noise_deg, rate_hz).std(axis=0).max() < 0.5
    # The step comes just after a frame, which is the worst case.
    step_deg = [(0, 0)] * 5 + [(15, 0)] * int(0.15 * rate_hz)
    assert smoothed(step_deg, rate_hz)[-1, 0] > 13.5


def test_the_filter_starts_afresh_after_a_gap_or_a_jump_back():
    smooth = OneEuroFilter(Smoothing())
    smooth(0, 0, 5.0)
    assert smooth(1, 1, 5.5) == (1, 1)
    assert smooth(2, 2, 0.0) == (2, 2)
