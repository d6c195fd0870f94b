"""Moving heads: against rendered truth, and the shortcuts against running everything on every frame."""

from operator import attrgetter
from unittest.mock import patch

import numpy as np
import pytest

from benchmarks.common import frames_of
from benchmarks.shaking_head import shaking_head
from benchmarks.shortcuts import jitter_deg, mean_angle_deg, quick_and_full
from gazeline import Tracker
from gazeline.faces.mesh import Mesh
from gazeline.geometry.angles import head_angles, head_roll_rad
from tests.media.clips import write_clip

GAZE = "gaze_x gaze_y gaze_z"


@pytest.fixture(scope="module")
def rendered(face_kit):
    return shaking_head(face_kit, 150)


def tracked(pictures, columns, **options):
    tracker = Tracker(max_faces=1, threads=1, **options)
    faces = [tracker.process(rgb, index / 30).faces[0] for index, rgb in enumerate(pictures)]
    return np.array([[getattr(face, column) for column in columns.split()] for face in faces], float)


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
    there_and_back = rendered + rendered[-2::-1]
    truth = np.array([frame.gaze for frame in there_and_back])
    quick, full = quick_and_full([(frame.rgb, index / 30) for index, frame in enumerate(there_and_back)])
    assert mean_angle_deg(quick, full) <= 0.3
    assert mean_angle_deg(quick, truth) <= 1.03 * mean_angle_deg(full, truth)
    assert jitter_deg(quick - truth) <= 1.03 * jitter_deg(full - truth)


@pytest.mark.parametrize("name", ["close-up.mp4", "two-heads.gif", "small-face.mkv"])
def test_shortcuts_hardly_change_a_real_clip(shared_data, name):
    quick, full = quick_and_full(frames_of(shared_data / "clips" / name))
    assert mean_angle_deg(quick, full) <= 0.3
    assert jitter_deg(quick) <= 1.03 * jitter_deg(full)
    assert (np.diff(quick, axis=1) != 0).all(), "an answer was repeated"


def test_times_from_a_hurried_clock_do_not_starve_the_mesh(shared_data):
    pictures = [rgb for rgb, _ in frames_of(shared_data / "clips/close-up.mp4", 1)] * 100
    tracker = Tracker(max_faces=1)
    with patch.object(Mesh, "locate", autospec=True, side_effect=Mesh.locate) as locate:
        for index, rgb in enumerate(pictures):
            tracker.process(rgb, index / 1000)
    assert locate.call_count >= 10


def test_most_frames_of_a_shaking_head_do_without_the_mesh(rendered):
    with patch.object(Mesh, "locate", autospec=True, side_effect=Mesh.locate) as locate:
        tracked([frame.rgb for frame in rendered], GAZE)
    assert 0.1 < locate.call_count / len(rendered) < 0.4


@pytest.mark.parametrize("options", [{}, {"rotation_deg": 90}, {"pixels": "yuv420p10le", "bt709": True}])
def test_a_file_gives_the_gaze_of_its_frames_as_arrays(shared_data, tmp_path, options):
    pictures = [rgb for rgb, _ in frames_of(shared_data / "clips/close-up.mp4")[300:360]]
    stored = [np.rot90(rgb, -options.get("rotation_deg", 0) // 90) for rgb in pictures]
    path, tracker = write_clip(tmp_path / "a.mp4", stored, **options), Tracker(max_faces=1)
    from_arrays = [tracker.process(*frame) for frame in frames_of(path)]
    first, second = (
        np.array([attrgetter(*GAZE.split())(result.faces[0]) for result in results], float)
        for results in (from_arrays, tracker.track(path))
    )
    assert mean_angle_deg(first, second) < 0.3
