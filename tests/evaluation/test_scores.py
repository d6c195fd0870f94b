import numpy as np
import pytest

from gazeline.evaluation.answers import Answer
from gazeline.evaluation.scores import score


def answer(person, true_yaw_deg, yaw_deg, expected_deg):
    true_rad, gaze_rad = np.radians([(0, true_yaw_deg), (0, yaw_deg)])
    return Answer(
        "", person, "", true_rad, np.nan, gaze_rad=gaze_rad, expected_error_rad=np.radians(expected_deg)
    )


def test_hand_solved_figures():
    # Answers are half the label plus 2, so the errors are 12, 7, 3 and 8.
    result = score(
        [answer("a", -20, -8, 9), answer("a", -10, -3, 2), answer("a", 10, 7, 1), answer("b", 20, 12, 6)]
    )
    assert (result.error_deg, result.median_error_deg) == pytest.approx((7.5, 7.5))
    assert result.person_mean_error_deg == pytest.approx((22 / 3 + 8) / 2)
    assert result.constant_answer_error_deg == pytest.approx(15)
    assert (result.yaw.slope, result.yaw.bias_deg) == pytest.approx((0.5, 2))
    assert result.pitch.slope is result.left_error_deg is None
    assert result.honesty.expected_over_real == pytest.approx(4.5 / 7.5)
    assert result.honesty.surer_half_over_other == pytest.approx(0.5)


def test_yaw_differences_take_the_short_way_round():
    assert score([answer("a", 179, -179, 1)]).yaw.bias_deg == pytest.approx(2)
