import csv
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import gazeline
from gazeline.errors import GazelineError
from gazeline.estimation.record import NetworkInputs, read_record, record_path
from gazeline.evaluation.evaluate import evaluate
from gazeline.evaluation.summary_text import summary_lines
from gazeline.files import write_json
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE
from tests.datasets.scenes import corner_cells, eye_patch, prepare, strip, write_folder
from tests.estimation.toy_weights import write_toy_weights

IRISES_MM = {"left": 4.0, "right": 4.0}
GAZES_DEG = [(10, -15), (-12, 8), (4, 16), (-6, -9)]


@pytest.fixture(scope="module")
def iris_weights(tmp_path_factory):
    """A linear network that reads gaze from where the dark disc lies."""
    y, x = np.mgrid[:36, :60]
    moments = np.column_stack([y.ravel() - 17.5, x.ravel() - 29.5])
    centred, turned = (eye_patch(angle, angle).ravel() @ moments for angle in (0, 12))
    gain = np.radians(12) / (turned - centred)
    path = tmp_path_factory.mktemp("weights") / "iris.onnx"
    inputs = NetworkInputs(replace(STANDARD_EYE, equalized=False), mirror_right_eye=False)
    write_toy_weights(
        path, inputs, gaze_deg=np.degrees(-centred * gain), slopes={"eye": moments * gain}, error_rad=0.05
    )
    trained = replace(read_record(path), training_data=("eyes",), training_people=("eyes/known",))
    write_json(record_path(path), trained)
    return path


@pytest.fixture
def eyes(tmp_path):
    rows = [
        (
            eye_patch(*gaze_deg, irises_mm=IRISES_MM),
            gaze_deg,
            {"eye": side, "person": person, "moment": index},
        )
        for person in ("=new", "known")
        for index, gaze_deg in enumerate(GAZES_DEG)
        for side in ("left", "right")
    ]
    return write_folder(tmp_path / "eyes", rows)


@pytest.fixture
def crops(tmp_path):
    strips = [strip(gaze_deg, roll_deg=20, irises_mm=IRISES_MM) for gaze_deg in GAZES_DEG]
    rows = [
        (picture, gaze, corner_cells(corners))
        for (picture, corners), gaze in zip(strips, GAZES_DEG, strict=True)
    ]
    return write_folder(tmp_path / "crops", rows)


def read_csv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def angles_of(rows):
    return np.array([(float(row["pitch_deg"]), float(row["yaw_deg"])) for row in rows])


def test_people_that_the_model_knows_are_reported_apart(eyes, iris_weights):
    result = evaluate(eyes, iris_weights)
    assert (result.unseen.samples, result.trained_on.samples, result.everyone.samples) == (8, 8, 16)
    assert {name: person.trained_on for name, person in result.people.items()} == {
        "=new": False,
        "known": True,
    }
    assert result.unseen.left_error_deg < 0.5 and result.unseen.right_error_deg < 0.5
    assert "names known as trained on" in "\n".join(summary_lines(result))
    assert evaluate(eyes, iris_weights, people="known").unseen is None


def test_a_store_scores_as_its_folder_does(eyes, iris_weights):
    from_store, from_folder = (
        evaluate(prepare("folder", eyes, equalize=False).folder, iris_weights),
        evaluate(eyes, iris_weights),
    )
    assert from_store.unseen.samples == 8
    assert from_store.unseen.right_error_deg == pytest.approx(from_folder.unseen.right_error_deg, abs=1e-3)


def test_tilted_crops_are_answered_in_the_labels_frame(crops, iris_weights, tmp_path):
    evaluate(crops, iris_weights, predictions=tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(angles_of(rows), GAZES_DEG, atol=0.5)
    # Two eyes that each expect 0.05 radians, and share half of their error.
    assert float(rows[0]["error_deg"]) == pytest.approx(np.degrees(0.05) * 0.75**0.5, abs=1e-3)


def test_a_crop_without_a_head_pose_is_not_passed_off_as_frontal(crops, tmp_path):
    for optional, rows_scored in ((False, 4), (True, 0)):
        # The toy network is linear, so it answers NaN exactly when it is told that the pose is unknown.
        inputs = NetworkInputs(STANDARD_EYE, head_pose=True, head_pose_optional=optional)
        weights = write_toy_weights(tmp_path / "head.onnx", inputs, slopes={"head_rad": np.eye(2)})
        result = evaluate(crops, weights)
        assert result.rows - sum(left_out.rows for left_out in result.left_out.values()) == rows_scored


def test_a_whole_frame_is_answered_as_the_tracker_answers_it(tmp_path, iris_weights, shared_data):
    folder = write_folder(
        tmp_path / "frames", [(np.zeros((90, 160), np.uint8), (5, 5), {}), (None, (1, 17), {})]
    )
    frame = shutil.copy(next((shared_data / "mpiigaze-frame").glob("*.jpg")), folder / "pictures" / "1.png")
    result = evaluate(folder, iris_weights, predictions=tmp_path / "out.csv")
    blank, answered = read_csv(tmp_path / "out.csv")
    assert (blank["status"], blank["pitch_deg"], result.left_out["no_face"].rows) == ("no_face", "", 1)
    (face,) = next(gazeline.track(frame, model=iris_weights, max_faces=1)).faces
    np.testing.assert_allclose(angles_of([answered]), [(face.pitch_deg, face.yaw_deg)], atol=1e-3)


def test_a_face_network_runs_on_crops_and_stores_but_not_on_single_eyes(crops, eyes, tmp_path):
    inputs = NetworkInputs(STANDARD_EYE, both_eyes=True, face=STANDARD_FACE, head_pose=True)
    weights = write_toy_weights(tmp_path / "face.onnx", inputs, AngleMeaning(origin="face"), gaze_deg=(3, 4))
    from_folder, from_store = evaluate(crops, weights), evaluate(prepare("folder", crops).folder, weights)
    assert from_folder.unseen.error_deg == pytest.approx(from_store.unseen.error_deg, abs=0.01)
    with pytest.raises(GazelineError, match="has single eyes"):
        evaluate(eyes, weights)


def test_scaled_angles_on_crops_are_compared_as_they_are_with_a_note(crops, tmp_path):
    weights = write_toy_weights(tmp_path / "scaled.onnx", angles=AngleMeaning("scaled"), gaze_deg=(10, 0))
    result = evaluate(crops, weights, predictions=tmp_path / "out.csv")
    np.testing.assert_allclose(np.hypot(*angles_of(read_csv(tmp_path / "out.csv")).T), 10, atol=0.05)
    assert "scaled angles" in result.notes[0]


def test_angles_relative_to_the_head_are_turned_by_it(tmp_path):
    weights = write_toy_weights(tmp_path / "head.onnx", angles=AngleMeaning(frame="head"), gaze_deg=(0, 10))
    head = {"head_pitch_deg": 0, "head_yaw_deg": 15}
    rows = [(eye_patch(0, 0), (0, 25), {"eye": "left", **cells}) for cells in (head, {})]
    result = evaluate(write_folder(tmp_path / "eyes", rows), weights)
    assert (result.unseen.samples, result.unseen.error_deg) == (1, pytest.approx(0, abs=1e-3))


def test_predictions_never_replace_an_input(eyes, iris_weights):
    for name in ("labels.csv", "pictures/3.png"):
        with pytest.raises(GazelineError, match="is also an input"):
            evaluate(eyes, iris_weights, predictions=eyes / name)


def test_a_missing_image_keeps_its_row_and_fails_the_command(eyes, iris_weights, tmp_path, run_gazeline):
    (eyes / "pictures" / "2.png").unlink()
    done = run_gazeline(
        "evaluate", eyes, "--model", iris_weights, "--json", "--predictions", tmp_path / "out.csv"
    )
    assert done.returncode == 1 and "pictures/2.png: the image is missing" in done.stderr
    assert json.loads(done.stdout)["unseen"]["samples"] == 7
    rows = read_csv(tmp_path / "out.csv")
    assert [row["image"] for row in rows] == [f"pictures/{index}.png" for index in range(16)]
    assert (rows[2]["yaw_deg"], rows[2]["person"]) == ("", "'=new")


def test_evaluating_and_preparing_a_folder_need_no_extra():
    script = "import sys, gazeline.evaluation.evaluate, gazeline.datasets.folder; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"torch", "scipy", "matplotlib", "h5py", "jinja2"} & set(loaded)
