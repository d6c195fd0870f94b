import numpy as np
import pytest

from gazeline.evaluation.report import analysis


def test_paired_test_of_a_hand_solved_case():
    test = analysis.paired_test(np.array([4.0, 5, 6]), np.array([5.0, 7, 9]))
    # With two degrees of freedom, p = 1 - t / sqrt(2 + t^2).
    assert (test.difference_deg, test.cohens_d, test.t) == pytest.approx((2, 2, 12**0.5))
    assert test.p == pytest.approx(1 - (12 / 14) ** 0.5)
    assert analysis.paired_test(np.ones(3), np.ones(3)) is None


def test_holding_other_factors_at_rest_removes_their_effect():
    rng = np.random.default_rng(0)
    gaze = rng.normal(0, 10, 4000)
    head = gaze + rng.normal(0, 10, 4000)
    error_deg, resting = np.abs(head), analysis.near_medians(np.column_stack([head, np.full(4000, np.nan)]))
    swing_deg, resting_swing_deg = (
        np.ptp(analysis.moving_average(gaze[chosen], error_deg[chosen]).error_deg)
        for chosen in (slice(None), resting)
    )
    assert resting_swing_deg < swing_deg / 5


def test_moving_average_follows_a_line_and_ignores_unknown_factors():
    factor = np.r_[np.arange(100.0), np.nan]
    curve = analysis.moving_average(factor, np.r_[2 * factor[:-1], 1000])
    np.testing.assert_allclose(curve.error_deg, 2 * curve.factor)
    assert (curve.factor[0], curve.factor[-1]) == (4, 95.5)


def test_moving_average_of_a_coarse_grid_has_a_point_at_each_level():
    curve = analysis.moving_average(np.repeat([10.0, -10, 0], 5), np.repeat([3.0, 1, 2], 5))
    assert [column.tolist() for column in curve] == [[-10, 0, 10], [1, 2, 3], [5, 5, 5]]


def test_bins_and_cells_need_three_samples():
    values, error_deg = np.array([-1.0, -2, -4, 6, 7]), np.array([1.0, 2, 6, 9, 9])
    assert [column.tolist() for column in analysis.binned_means(values, error_deg, 5)] == [[-2.5], [3], [3]]
    means, counts = analysis.cell_means(
        np.column_stack([values, -values]), error_deg, [np.array([-9, 0, 9])] * 2
    )
    np.testing.assert_array_equal(means, [[np.nan, 3], [np.nan, np.nan]])
    assert counts.tolist() == [[0, 3], [2, 0]]


def test_the_usable_range_ends_where_the_error_rises():
    angle_deg = np.linspace(-50, 50, 1001)
    assert analysis.usable_range(angle_deg, np.where(angle_deg >= 20, 12.0, 4.0)) == pytest.approx((-50, 20))
