import signal
from types import SimpleNamespace

import pytest
import torch
from distributed import LocalCluster

from gazeline.cli.crossval import ProtocolName, crossval
from gazeline.errors import GazelineError
from gazeline.evaluation.crossval import plan_cells
from gazeline.evaluation.experiment import EXPERIMENT_FOLDER, load_experiment
from gazeline.evaluation.predictions import read_predictions
from gazeline.evaluation.protocols import make_folds
from gazeline.networks.registry import build_network
from gazeline.training.loop import Training
from gazeline.training.plan import read_plan
from gazeline.training.recipe import recipe_names
from gazeline.training.stopping import StoppedError
from tests.training.toy_stores import toy_store


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_store(tmp_path_factory.mktemp("stores") / "toy", people=6, rows=10)


def store_of(people):
    return SimpleNamespace(folder="store", info=SimpleNamespace(people=people))


def results(folder):
    return [read_predictions(path) for path in sorted(folder.rglob("predictions.npz"))]


@pytest.mark.parametrize(("protocol", "sizes"), [("k-fold", [3, 2, 2]), ("leave-one-out", [1] * 7)])
def test_everyone_is_tested_once_whatever_the_stores_order(protocol, sizes):
    folds = make_folds(protocol, store_of("gfedcba"), 3)
    assert [len(fold.test) for fold in folds] == sizes
    assert sorted(person for fold in folds for person in fold.test) == list("abcdefg")
    assert folds == make_folds(protocol, store_of("abcdefg"), 3)


def test_rt_genes_own_folds():
    folds = make_folds("rt-gene", store_of([f"s{number:03}" for number in range(17)]), 5)
    assert [len(fold.test) for fold in folds] == [4, 4, 5]
    assert folds[0].test == ("s001", "s002", "s008", "s010")
    assert folds[2].validation == ("s000", "s014", "s015", "s016")


@pytest.mark.parametrize("name", recipe_names(EXPERIMENT_FOLDER))
def test_shipped_experiments_name_real_networks_and_settings(name):
    experiment, entrants = load_experiment(name, ())
    assert len(entrants) == len(experiment.rows)
    with torch.device("meta"):
        for entrant in entrants:
            build_network(entrant.network, entrant.recipe.settings)


def test_test_people_neither_train_nor_choose_the_checkpoint(toy, tmp_path):
    cells = plan_cells(
        *load_experiment("age-net-table-2", ["age-net-eyes-only"]), [toy], tmp_path, seeds=[0, 1]
    )
    assert len({job.folder for job in cells}) == 12
    for job in cells:
        [use] = job.plan.stores
        groups = [job.test_people, use.validation_people, use.training_people]
        assert [len(group) for group in groups] == [1, 1, 4]
        assert sorted(person for group in groups for person in group) == list(toy.info.people)
        assert set(job.plan.samples().labels["person"]).isdisjoint(job.test_samples().labels["person"])


def test_a_table_resumes_at_its_fold_and_step(toy, tmp_path, monkeypatch):
    table = tmp_path / "table.yaml"
    table.write_text(
        "folds: 2\ntest_samples_per_person: 7\npublished_in: A paper\nrecipe: {steps: 3, batch_size: 4}\n"
        "rows:\n  mine: {network: dpg-small, published_deg: 3.8}\n  knn:\n"
    )
    steps, learn = [], Training.learn

    def learn_until_the_fourth(training, batch):
        steps.append(training.progress.step)
        if len(steps) == 4:
            signal.raise_signal(signal.SIGTERM)
        return learn(training, batch)

    monkeypatch.setattr(Training, "learn", learn_until_the_fourth)
    with pytest.raises(StoppedError):
        crossval([toy.folder], tmp_path / "out", str(table))
    assert len(results(tmp_path)) == 2
    crossval([toy.folder], tmp_path / "out", str(table))
    assert steps == [0, 1, 2, 0, 1, 2]
    knn, _, mine, _ = results(tmp_path)
    assert (mine.cell.run, mine.cell.folds, mine.cell.published_deg, knn.cell.published_in) == (
        "mine",
        2,
        3.8,
        "",
    )
    assert list(mine.answers.person) == ["p0"] * 7 + ["p2"] * 7 + ["p4"] * 7
    assert mine.answers.true_rad == pytest.approx(toy["left_gaze_rad"][mine.answers.row])
    assert mine.gazemaps.predicted.shape == mine.gazemaps.true.shape == (8, 2, 9, 15)


def test_cells_in_other_processes_equal_a_single_cell(toy, tmp_path):
    crossval([toy.folder], tmp_path / "all", network=["random-forest"], folds=2, seed=[3], jobs=2)
    crossval([toy.folder], tmp_path / "one", network=["random-forest"], folds=2, seed=[3], fold=[1])
    [one] = results(tmp_path / "one")
    assert one.answers.predicted_rad == pytest.approx(results(tmp_path / "all")[1].answers.predicted_rad)


def test_cells_train_on_a_dask_cluster(toy, tmp_path):
    loopback = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, dashboard_address=None, **loopback
    ) as dask:
        crossval(
            [toy.folder], tmp_path, network=["lenet"], folds=2, max_steps=2, cluster=dask.scheduler_address
        )
    assert [result.cell.fold for result in results(tmp_path)] == [0, 1]


def test_cross_dataset_trains_on_the_other_stores_only(toy, tmp_path):
    other = toy_store(tmp_path / "other", people=2, rows=40)
    crossval(
        [toy.folder, other.folder], tmp_path / "out", network=["knn"], protocol=ProtocolName.CROSS_DATASET
    )
    assert [use.training_people for use in read_plan(tmp_path / "out/knn/fold-0-seed-0").stores] == [
        (),
        ("p0", "p1"),
    ]
    assert set(results(tmp_path)[0].answers.person) == set(toy.info.people)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fold": [5]}, "from 0 to 4"),
        ({"folds": 7}, "7 folds need 7 people"),
        ({"protocol": ProtocolName.RT_GENE}, "lacks RT-GENE's people"),
        ({"protocol": ProtocolName.CROSS_DATASET}, "one or more to train on"),
        ({"recipe": "dpg-table-2b"}, "has no row knn"),
    ],
)
def test_impossible_requests_are_refused(toy, tmp_path, options, cause):
    with pytest.raises(GazelineError, match=cause):
        crossval([toy.folder], tmp_path, network=["knn"], **options)


def test_a_copy_of_the_tested_store_is_not_trained_on(toy, tmp_path):
    copy = toy_store(tmp_path / "copy", people=6, rows=10)
    with pytest.raises(GazelineError, match="has the same people"):
        crossval([toy.folder, copy.folder], tmp_path / "out", network=["knn"])
