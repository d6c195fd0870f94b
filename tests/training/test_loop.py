import json
import signal
import subprocess
import sys

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from gazeline.errors import GazelineError
from gazeline.training import loop
from gazeline.training.checkpoint import load_trained, read_checkpoint
from gazeline.training.feeding import errors_by_store_deg, torch_predictor
from gazeline.training.loop import Training, train_run
from gazeline.training.plan import CHECKPOINT_NAME, choose_recipe, make_plan
from gazeline.training.recipe import Recipe
from gazeline.training.stopping import StoppedError

SHORT = Recipe(
    steps=6,
    optimizer="muon",
    batch_size=8,
    average_decay=0.5,
    validation_share=0.25,
    validations=2,
    augment={"jitter": {}},
)
GUESSING_DEG = 13
"""The error of always answering straight ahead, on the toy store."""


def weights_of(run):
    groups = read_checkpoint(run)[1]
    return torch.cat(
        [tensor.flatten() for group in ("network", "average") for tensor in groups[group].values()]
    )


def after_step(monkeypatch, step, action):
    learn = Training.learn

    def learn_and_act(training, batch):
        loss = learn(training, batch)
        if training.progress.step == step:
            action()
        return loss

    monkeypatch.setattr(Training, "learn", learn_and_act)


@pytest.fixture(scope="module")
def plan(toy):
    return make_plan([toy], "i2d-net-small", SHORT)


@pytest.fixture(scope="module")
def unbroken(plan, tmp_path_factory):
    run = tmp_path_factory.mktemp("unbroken")
    train_run(run, plan)
    return run


@pytest.mark.parametrize(
    "network", ["dpg-small", "i2d-net-small", "age-net-small", "lenet", "knn", "random-forest"]
)
def test_small_networks_learn(toy, tmp_path, network):
    recipe = replace(
        choose_recipe(network, None)[1],
        steps=100,
        batch_size=16,
        augment={},
        validation_share=0.25,
        validations=1,
    )
    assert train_run(tmp_path, make_plan([toy], network, recipe)).errors_deg["toy"] < GUESSING_DEG / 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_and_the_resumed_run_is_the_same(plan, unbroken, tmp_path, monkeypatch, number):
    after_step(monkeypatch, 2, lambda: signal.raise_signal(number))
    with pytest.raises(StoppedError, match="step 2 of 6"):
        train_run(tmp_path, plan)
    assert train_run(tmp_path, plan).step == 6
    assert torch.equal(weights_of(tmp_path), weights_of(unbroken))


def test_a_crash_resumes_from_the_last_checkpoint(plan, unbroken, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop, "CHECKPOINT_EVERY_S", 0)
        patch.setattr(loop, "MAX_SHARE_SPENT_SAVING", 1e9)
        after_step(patch, 5, lambda: 1 / 0)
        train_run(tmp_path, plan)
    assert read_checkpoint(tmp_path)[0].step == 4
    train_run(tmp_path, plan)
    assert torch.equal(weights_of(tmp_path), weights_of(unbroken))


def test_the_seed_matters_and_another_run_is_not_overwritten(toy, unbroken, tmp_path):
    other = make_plan([toy], "i2d-net-small", replace(SHORT, seed=1))
    train_run(tmp_path, other)
    assert not torch.equal(weights_of(tmp_path), weights_of(unbroken))
    with pytest.raises(GazelineError, match="another network, recipe or data"):
        train_run(unbroken, other)
    with pytest.raises(GazelineError, match="already exists"):
        train_run(toy.folder, other)


def test_a_run_can_start_from_another_and_then_validates_on_unseen_people_only(toy, plan, unbroken, tmp_path):
    recipe = replace(SHORT, learning_rate=1e-9, hold_out={"toy": ("p0", "p1", "p2")}, seed=5)
    later = make_plan([toy], "i2d-net-small", recipe, max_steps=1, start_from=unbroken)
    assert not set(later.stores[0].validation_people) & set(plan.stores[0].training_people)
    train_run(tmp_path, later)
    assert torch.allclose(*(next(load_trained(run)[0].parameters()) for run in (tmp_path, unbroken)))


def test_the_best_checkpoint_is_kept(toy, tmp_path):
    recipe = Recipe(
        steps=8, batch_size=8, keep="best", schedule="constant", learning_rate=0.01, validation_share=0.25
    )
    plan = make_plan([toy], "lenet", recipe)
    progress = train_run(tmp_path, plan)
    errors_deg = [
        json.loads(line)["errors_deg"]["toy"]
        for line in (tmp_path / "metrics.jsonl").read_text().splitlines()
    ]
    kept = errors_by_store_deg(
        torch_predictor(load_trained(tmp_path)[0], plan.inputs), plan.samples(validation=True)
    )
    assert progress.errors_deg["toy"] == min(errors_deg) == pytest.approx(kept["toy"], abs=0.01)
    assert np.argmin(errors_deg) != 7


def test_divergence_and_damage_are_named(toy, tmp_path):
    plan = make_plan(
        [toy], "lenet", Recipe(steps=8, batch_size=8, optimizer="sgd", learning_rate=1e9, validations=1)
    )
    with pytest.raises(GazelineError, match="lower learning_rate"):
        train_run(tmp_path, plan)
    (tmp_path / CHECKPOINT_NAME).write_bytes(b"cut short")
    with pytest.raises(GazelineError, match="is damaged"):
        train_run(tmp_path, plan)


def test_two_processes_stop_on_sigterm_and_learn_what_one_does(toy, tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("{steps: 60, batch_size: 8, optimizer: sgd, mixed_precision: no, validations: 60}")
    # Without OpenVINO, which training must not need.
    main = "import sys; sys.modules['openvino'] = None; from gazeline.cli.app import main; main()"
    command = [sys.executable, "-c", main, "train", toy.folder, "--network", "lenet", "--recipe", recipe]
    with subprocess.Popen(
        [*command, "-o", tmp_path / "two", "--devices", "2", "--threads", "1"],
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        next(line for line in process.stderr if "step 3 of 60" in line)
        process.terminate()
        assert "saved and stopped" in process.stderr.read()
    assert process.returncode == 1
    plan = make_plan([toy], *choose_recipe("lenet", str(recipe)))
    for run in ("one", "two"):
        train_run(tmp_path / run, plan)
    one, two = (read_checkpoint(tmp_path / run)[1]["network"] for run in ("one", "two"))
    assert all(torch.allclose(one[name], two[name], atol=1e-5) for name in one)
