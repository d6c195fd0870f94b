import shutil

import numpy as np
import pytest

import gazeline
from gazeline.errors import GazelineError
from gazeline.evaluation.evaluate import evaluate
from gazeline.spreadsheet import read_sheet
from gazeline.synthesis import folders
from gazeline.synthesis.folders import Order, synthesize


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_patches_are_a_labelled_folder_that_the_shipped_weights_read_right(face_kit, tmp_path):
    assert sum(synthesize(face_kit, tmp_path, Order("patches", 250, seed=9))) == 250
    rows = list(read_sheet(tmp_path / "labels.csv"))
    assert len(rows) == 250
    right_deg, left_deg = np.reshape([row.number("gaze_yaw_deg") for row in rows], (-1, 2)).T
    assert np.ptp(left_deg) > 50
    assert np.corrcoef(left_deg, right_deg)[0, 1] > 0.98
    assert evaluate(tmp_path, model="open").unseen.error_deg < 6


def test_a_rerun_makes_only_what_is_missing_and_the_same(face_kit, tmp_path, monkeypatch):
    monkeypatch.setitem(folders._PICTURES_PER_SHARD, "patches", 40)
    order = Order("patches", 44)
    list(synthesize(face_kit, tmp_path, order))
    whole, first_made = contents(tmp_path), (tmp_path / "0000000/0000.png").stat().st_mtime_ns
    shutil.rmtree(tmp_path / "0000040")
    list(synthesize(face_kit, tmp_path, order))
    assert contents(tmp_path) == whole
    assert (tmp_path / "0000000/0000.png").stat().st_mtime_ns == first_made
    with pytest.raises(GazelineError, match="other settings"):
        list(synthesize(face_kit, tmp_path, Order("patches", 44, seed=1)))


def test_the_tracker_finds_rendered_frames_where_their_labels_say(face_kit, tmp_path):
    list(synthesize(face_kit, tmp_path, Order("frames", 4, width_px=640, height_px=480)))
    tracker = gazeline.Tracker(camera=tmp_path / "camera.yaml")
    for row in read_sheet(tmp_path / "labels.csv"):
        [face] = tracker.process(gazeline.read_image(row.path("image"))).faces
        for column, tolerance in (("left_eye_x_px", 6), ("right_eye_y_px", 6), ("head_yaw_deg", 10)):
            assert getattr(face, column) == pytest.approx(row.number(column), abs=tolerance)


def test_a_clip_has_a_row_of_truth_for_each_frame(face_kit, tmp_path):
    list(synthesize(face_kit, tmp_path / "clip", Order("clip", 3, width_px=320, height_px=240)))
    times_s = [row.number("time_s") for row in read_sheet(tmp_path / "clip/truth.csv")]
    assert [result.time_s for result in gazeline.track(tmp_path / "clip/clip.mp4")] == pytest.approx(times_s)


def test_a_user_s_folder_is_left_alone(face_kit, tmp_path):
    (tmp_path / "labels.csv").write_text("mine")
    with pytest.raises(GazelineError, match="already exists"):
        list(synthesize(face_kit, tmp_path, Order("patches", 2)))
    assert (tmp_path / "labels.csv").read_text() == "mine"


def test_a_folder_that_is_no_kit_is_named(run_gazeline, tmp_path):
    done = run_gazeline("synth", tmp_path, "-o", tmp_path / "out")
    assert done.returncode == 1
    assert "not an ICT-FaceKit folder" in done.stderr
    assert not (tmp_path / "out").exists()
