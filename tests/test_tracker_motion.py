"""Moving heads: against rendered truth, and the shortcuts against running everything on every frame."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.shaking_head import shaking_head
from gazeline import Tracker
from gazeline.geometry.angles import angle_between_deg, head_angles, head_roll_rad
from gazeline.media.sources import read_frames

GAZE = "gaze_x gaze_y gaze_z"


@pytest.fixture(scope="module")
def rendered(face_kit):
    return shaking_head(face_kit, 45)


def tracked(pictures, columns, **options):
    tracker = Tracker(max_faces=1, threads=1, **options)
    faces = [tracker.process(rgb, index / 30).faces[0] for index, rgb in enumerate(pictures)]
    return np.array([[getattr(face, column) for column in columns.split()] for face in faces], float)


def jitter_deg(gaze):
    return np.degrees(np.nanmean(np.linalg.norm(np.diff(gaze, 2, axis=0), axis=1)))


def test_head_pose_follows_the_truth(rendered):
    found_deg = tracked([frame.rgb for frame in rendered], "head_pitch_deg head_yaw_deg head_roll_deg")
    rotations = np.array([frame.head_rotation for frame in rendered])
    true_deg = np.degrees(np.column_stack([head_angles(rotations), head_roll_rad(rotations)]))
    assert (np.abs(found_deg - true_deg).mean(axis=0) < (4, 3, 1.5)).all()
    assert np.polyfit(true_deg[:, 1], found_deg[:, 1], 1)[0] == pytest.approx(1, abs=0.1)


def test_the_origin_is_right_up_to_the_size_of_the_person(rendered):
    found_mm = tracked([frame.rgb for frame in rendered], "origin_x_mm origin_y_mm origin_z_mm")
    true_mm = np.array([frame.origin_mm for frame in rendered])
    size = true_mm[:, 2].mean() / found_mm[:, 2].mean()
    assert size == pytest.approx(1, abs=0.1)
    assert (np.abs(found_mm * size - true_mm).mean(axis=0) < (2, 2, 8)).all()


def test_shortcuts_do_not_worsen_a_fast_head_movement(rendered):
    pictures, truth = [frame.rgb for frame in rendered], np.array([frame.gaze for frame in rendered])
    quick, full = tracked(pictures, GAZE), tracked(pictures, GAZE, shortcuts=False)
    assert angle_between_deg(quick, full).mean() <= 0.3
    assert angle_between_deg(quick, truth).mean() <= 1.03 * angle_between_deg(full, truth).mean()
    assert jitter_deg(quick - truth) <= 1.03 * jitter_deg(full - truth)


def test_shortcuts_hardly_change_a_real_clip(shared_data):
    pictures = [frame.rgb for frame in islice(read_frames(shared_data / "clips/close-up.mp4"), 472)]
    quick, full = tracked(pictures, GAZE), tracked(pictures, GAZE, shortcuts=False)
    assert np.nanmean(angle_between_deg(quick, full)) <= 0.3
    assert jitter_deg(quick) <= 1.03 * jitter_deg(full)
    assert (np.diff(quick, axis=0) != 0).all(), "an answer was repeated"
