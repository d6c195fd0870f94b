import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.results import Face, FrameResult
from gazeline.screen.resampling import resample


def frame(time_s, status="ok", source="a", **values):
    return FrameResult((Face(0, status, **values),), 640, 480, source, 0, time_s)


@given(st.lists(st.floats(0.001, 0.2), min_size=1, max_size=20), st.sampled_from([10, 29.97, 50, 250]))
def test_a_steady_movement_is_kept_on_an_even_grid(steps_s, rate_hz):
    times_s = [sum(steps_s[:count]) for count in range(len(steps_s) + 1)]
    grid = list(resample((frame(time_s, screen_x_px=100 * time_s) for time_s in times_s), rate_hz))
    assert [result.time_s for result in grid] == [tick / rate_hz for tick in range(len(grid))]
    assert -1e-5 < times_s[-1] - grid[-1].time_s < 1 / rate_hz
    assert [r.faces[0].screen_x_px for r in grid] == pytest.approx([100 * r.time_s for r in grid], abs=1e-3)


def test_nothing_is_made_up_in_blinks_and_gaps():
    frames = [
        frame(0, yaw_deg=1.0),
        frame(0.1, "eyes_closed"),
        frame(0.2, yaw_deg=3.0),
        frame(0.6, yaw_deg=5.0),
    ]
    yaws_deg = [result.faces[0].yaw_deg if result.faces else "gap" for result in resample(frames, 25)]
    assert yaws_deg == [1, 1, None, None, 3, 3, *["gap"] * 9, 5]


def test_directions_stay_unit_and_angles_go_the_short_way_round():
    first = frame(0, gaze_x=0.6, gaze_y=0.0, gaze_z=-0.8, head_roll_deg=170.0)
    second = frame(0.1, gaze_x=-0.6, gaze_y=0.0, gaze_z=-0.8, head_roll_deg=-170.0)
    middle = list(resample([first, second], 20))[1].faces[0]
    assert middle.gaze_z == pytest.approx(-1)
    assert abs(middle.head_roll_deg) == pytest.approx(180)


def test_each_source_has_its_own_grid():
    frames = [frame(0), frame(0.1), frame(0.05, source="b"), frame(0.1, source="b")]
    assert [(r.source, r.time_s) for r in resample(frames, 10)] == [("a", 0), ("a", 0.1), ("b", 0.1)]


@pytest.mark.parametrize(("time_s", "rate_hz"), [(None, 30), (0, 0), (0, math.nan), (0, 1e9)])
def test_stills_and_impossible_rates_are_refused(time_s, rate_hz):
    with pytest.raises(GazelineError, match="rate"):
        list(resample([frame(time_s)], rate_hz))
