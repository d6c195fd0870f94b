import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from msgspec.structs import replace

import gazeline
from gazeline.cli.export import export as export_command
from gazeline.cli.train import train
from gazeline.errors import GazelineError
from gazeline.estimation.model import GazeModel
from gazeline.estimation.record import read_record
from gazeline.evaluation.predictions import read_predictions
from gazeline.geometry.angles import angular_error_deg
from gazeline.training import export
from gazeline.training.checkpoint import load_trained
from gazeline.training.export import export_run
from gazeline.training.feeding import torch_predictor
from gazeline.training.loop import train_run
from gazeline.training.plan import choose_recipe, make_plan
from tests.training.toy_stores import toy_store


@pytest.fixture(scope="module")
def run(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    other = toy_store(folder / "other", people=1, licence="non-commercial")
    check = toy_store(folder / "check", people=1, licence="never trained on")
    (folder / "recipe.yaml").write_text(
        "{network: lenet, steps: 40, hold_out: {toy: [p3]}, shares: {check: 0}, validations: 1}"
    )
    train([toy.folder, other.folder, check.folder], folder / "run", recipe=str(folder / "recipe.yaml"))
    return folder / "run"


def test_the_record_tells_where_the_weights_came_from(run, toy, tmp_path):
    export_command(run, tmp_path / "mine.onnx")
    record = read_record(tmp_path / "mine.onnx")
    assert (record.name, record.licence, record.training_data) == (
        "mine",
        "MIT; non-commercial",
        ("toy", "other"),
    )
    assert record.training_people == ("toy/p0", "toy/p1", "toy/p2", "other/p0")
    for written in tmp_path.iterdir():
        for local in (run.parent, Path(gazeline.__file__).parent, Path(torch.__file__).parent):
            assert str(local).encode() not in written.read_bytes()

    # The tracker's runtime, on unmirrored patches, gives what the report is told.
    answers = read_predictions(run / "held-out-0" / "predictions.npz").answers
    eyes, head_rad = toy["left_eye"][answers.row], toy["left_head_rad"][answers.row]
    tracked = GazeModel(tmp_path / "mine.onnx", 1).predict_eyes(eyes, answers.part == "right", head_rad)
    assert angular_error_deg(tracked.gaze_rad, answers.predicted_rad).max() < 0.05
    assert answers.error_deg.mean() == pytest.approx(record.measured_error_deg["toy"], abs=0.01)


def test_eight_bits_are_measured_and_refused_if_answers_move(run, tmp_path, monkeypatch):
    # Drawn eyes say nothing about the real limit, so it is moved to either side of their shift.
    monkeypatch.setattr(export, "MAX_MEAN_INT8_SHIFT_DEG", 1.0)
    record = export_run(run, tmp_path / "int8.onnx", int8=True)
    assert record.quantized
    assert record.measured_error_deg != load_trained(run)[1].errors_deg
    assert b"QuantizeLinear" in (tmp_path / "int8.onnx").read_bytes()
    monkeypatch.setattr(export, "MAX_MEAN_INT8_SHIFT_DEG", 1e-4)
    with pytest.raises(GazelineError, match="export without --int8"):
        export_run(run, tmp_path / "refused.onnx", int8=True)
    assert not list(tmp_path.glob("refused*"))


def test_the_expected_error_is_scaled_to_that_of_held_out_people(toy, tmp_path):
    recipe = replace(choose_recipe("compact-eye", "basic")[1], steps=2, hold_out={"toy": ("p3",)})
    plan = make_plan([toy], "compact-eye", recipe)
    train_run(tmp_path / "run", plan)
    record = export_run(tmp_path / "run", tmp_path / "weights.onnx")
    samples = plan.samples(validation=True)
    held_out = samples.gather(np.arange(len(samples)))
    expected_deg = np.degrees(GazeModel(tmp_path / "weights.onnx", 1).predict(held_out).error_rad)
    assert expected_deg.mean() == pytest.approx(record.measured_error_deg["toy"], rel=0.01)


def test_no_input_is_overwritten(run, toy):
    for taken in (run / "checkpoint.safetensors", run / "run", toy.folder / "store"):
        with pytest.raises(GazelineError, match="is also an input"):
            export_run(run, taken)


@pytest.mark.parametrize("network", ["dpg-small", "age-net-small", "itracker"])
def test_other_kinds_of_network_export_without_their_store_and_track(tmp_path, network):
    store = toy_store(tmp_path / "toy", people=1, rows=3)
    plan = make_plan([store], network, replace(choose_recipe(network, None)[1], steps=2, batch_size=2))
    train_run(tmp_path / "run", plan)
    arrays = plan.samples().gather(np.array([0, 2, 2]))
    shutil.rmtree(store.folder)
    export_run(tmp_path / "run", tmp_path / "weights.onnx")
    pictures = {name: array[..., 0] for name, array in arrays.items() if array.ndim == 4}
    tracked_rad = GazeModel(tmp_path / "weights.onnx", 1).predict(pictures).gaze_rad
    trained_rad = torch_predictor(load_trained(tmp_path / "run")[0], plan.inputs)(arrays)
    assert angular_error_deg(tracked_rad, trained_rad).max() < 0.05
