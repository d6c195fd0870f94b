import numpy as np
import pytest

from gazeline.geometry.rays import Rays, hit_plane_mm


def test_rays_meet_the_plane_only_ahead_of_them():
    origin_mm = np.array([(10, 0, -600), (10, 0, -600), (10, 0, -600), (10, 0, 600)])
    hits_mm = hit_plane_mm(origin_mm, np.array([(1, -2, 6), (0, 0, -1), (1, 0, 0), (0, 0, 1)]))
    assert hits_mm[0] == pytest.approx((110, -200))
    assert np.isnan(hits_mm[1:]).all()


def test_angles_are_from_the_line_of_sight_and_level_with_the_head():
    origin_mm = np.array([(200.0, -50, 500), (0, 0, 500), (0, 0, 500)])
    upward = (0, -np.sin(0.2), -np.cos(0.2))
    head_deg = np.array([(0, 0, 0), (0, 0, 90), (np.nan,) * 3])
    rays = Rays.in_camera(origin_mm, np.array([-origin_mm[0], upward, upward]), head_deg)
    assert rays.gaze_rad == pytest.approx(np.array([(0, 0), (0, 0.2), (0.2, 0)]))
    assert np.isnan(rays.head_rad[2]).all()
