from dataclasses import replace

import numpy as np
import pytest
import torch

from gazeline.datasets.store import Sample, StoreInfo, write_store
from gazeline.errors import GazelineError
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import STANDARD_EYE, PatchSpec
from gazeline.training import jitter, mirror
from gazeline.training.feeding import to_tensors
from gazeline.training.order import BatchOrder
from gazeline.training.plan import make_plan
from gazeline.training.recipe import Recipe
from tests.training.toy_stores import toy_store


def samples_of(stores, network="lenet", **recipe):
    return make_plan(stores, network, Recipe(**recipe)).samples()


def everything(samples):
    return samples.gather(np.arange(len(samples)))


def iris_x_px(pictures):
    darkness = np.clip(40 - np.squeeze(np.asarray(pictures, float)), 0, None).sum(axis=1)
    return darkness @ (np.arange(darkness.shape[1]) - (darkness.shape[1] - 1) / 2) / darkness.sum(axis=1)


def one_eye_store(folder, angles, **values):
    sample = Sample("p", {"left_eye": np.zeros((36, 60)), "left_head_rad": (0, 0), **values})
    return write_store(folder, StoreInfo(folder.name, "MIT", angles, STANDARD_EYE), [sample])


@pytest.mark.parametrize("mirrored", [True, False])
def test_labels_follow_the_picture_of_either_eye(toy, mirrored):
    batch = everything(samples_of([toy], mirror_right_eye=mirrored))
    assert iris_x_px(batch["eye"]) == pytest.approx(-40 * np.sin(batch["gaze_rad"][:, 1]), abs=1)
    assert batch["head_rad"][1::2] == pytest.approx(batch["head_rad"][::2] * (1, -1 if mirrored else 1))


def test_mirroring_swaps_the_eyes_and_keeps_labels_true(toy):
    batch = to_tensors(everything(samples_of([toy], "age-net-small")))
    batch["right_eye"] += 1
    mirrored = mirror.augment(batch)
    assert torch.equal(mirrored["left_eye"][0], batch["right_eye"][0].flip(-1))
    assert (mirrored["head_rad"][:, 1] == -batch["head_rad"][:, 1]).float().mean() == 0.5
    assert iris_x_px(mirrored["left_eye"]) == pytest.approx(
        -40 * mirrored["gaze_rad"][:, 1].sin().numpy(), abs=1
    )


def test_jitter_shifts_by_a_share_of_the_width(toy):
    torch.manual_seed(0)
    batch = to_tensors(everything(samples_of([toy])))
    assert torch.allclose(jitter.augment(batch, shift=0, scale=0)["eye"], batch["eye"], atol=0.01)
    moved_px = iris_x_px(jitter.augment(batch, shift=0.05, scale=0)["eye"]) - iris_x_px(batch["eye"])
    assert 2 < moved_px.std() < 3
    assert np.abs(moved_px).max() < 6.5


def test_wide_sharp_colour_patches_become_standard_ones(toy, tmp_path):
    other = toy_store(tmp_path / "other", eye=PatchSpec(96, 160, 1920, 600, colour=True, equalized=False))
    samples = samples_of([other, toy])
    assert samples.inputs.eye == STANDARD_EYE
    batch = everything(samples)
    assert iris_x_px(batch["eye"]) == pytest.approx(-40 * np.sin(batch["gaze_rad"][:, 1]), abs=1)


def test_a_network_is_promised_only_what_the_stores_hold(toy):
    inputs = make_plan([toy], "itracker", Recipe()).inputs
    assert (inputs.eye, inputs.face, inputs.face_grid) == (toy.info.eye, toy.info.face, False)


def test_scaled_labels_are_converted_both_ways(tmp_path):
    # One real MPIIGaze eye, in both variants.
    scaled_rad, true_rad = (
        (-np.arcsin(y), np.arctan2(-x, z))
        for x, y, z in [(0.01114, 0.25136, 0.96783), (0.01194, 0.26937, 0.96296)]
    )
    stores = [
        one_eye_store(
            tmp_path / labels, AngleMeaning(labels), left_gaze_rad=gaze_rad, left_distance_mm=557.06
        )
        for labels, gaze_rad in (("scaled", scaled_rad), ("2018", true_rad))
    ]
    assert samples_of(stores).labels["gaze_rad"] == pytest.approx(np.array([true_rad] * 2), abs=1e-4)
    assert samples_of(stores, labels="scaled").labels["gaze_rad"] == pytest.approx(
        np.array([scaled_rad] * 2), abs=1e-4
    )
    assert samples_of(stores[:1]).angles.labels == "scaled"


def test_gaze_relative_to_the_head_is_turned_when_mixed(toy, tmp_path):
    worn = one_eye_store(
        tmp_path / "worn", AngleMeaning(frame="head"), left_gaze_rad=(0, 0.1), left_head_rad=(0, 0.3)
    )
    assert samples_of([worn]).labels["gaze_rad"][0] == pytest.approx([0, 0.1])
    assert samples_of([worn, toy]).labels["gaze_rad"][0] == pytest.approx([0, 0.4], abs=1e-6)


@pytest.mark.parametrize(
    ("differences", "network", "cause"),
    [
        ({"angles": AngleMeaning("scaled"), "without": ["distance"]}, "lenet", "lacks the distances"),
        ({"eye": replace(STANDARD_EYE, height_px=20, width_px=80)}, "lenet", "cannot be made into"),
        ({"face": None}, "age-net-small", "has no face patches"),
        ({"without": ["head"]}, "lenet", "has no head poses"),
        ({"without": ["right"], "face": None}, "rt-gene", "no row has left_eye and right_eye"),
        ({"without": ["right_gaze", "left_gaze"]}, "lenet", "an eye with its own gaze"),
    ],
)
def test_stores_that_do_not_suit_are_refused(toy, tmp_path, differences, network, cause):
    other = toy_store(tmp_path / "other", people=1, rows=2, **differences)
    with pytest.raises(GazelineError, match=f"other: .*{cause}"):
        samples_of([toy, other], network)


def test_a_pass_shows_each_sample_once_and_the_next_another_order(toy):
    samples = samples_of([toy])
    order = BatchOrder(samples, Recipe(batch_size=32))
    first, second = (
        np.concatenate([order.positions(step + start) for step in range(10)]) for start in (0, 10)
    )
    assert sorted(first) == sorted(second) == list(range(len(samples)))
    assert list(first) != list(second)


def test_shares_pairs_and_held_out_people(toy, tmp_path):
    stores = [
        toy,
        toy_store(tmp_path / "lefts", rows=2, without=["right"]),
        toy_store(tmp_path / "check", rows=2),
    ]
    recipe = Recipe(shares={"toy": 1, "lefts": 3, "check": 0}, hold_out={"toy": ("p1",)}, pair_looks=True)
    plan = make_plan(stores, "lenet", recipe)
    samples = plan.samples()
    order = BatchOrder(samples, recipe)
    batch = samples.gather(np.concatenate([order.positions(step) for step in range(8)]))
    from_toy = batch["store"] == 0
    assert np.bincount(batch["store"]) / len(from_toy) == pytest.approx([0.25, 0.75], abs=0.01)
    assert (batch["row"][::2] != batch["row"][1::2]).all()
    assert all((batch[name][::2] == batch[name][1::2]).all() for name in ("store", "person", "side"))
    assert set(batch["person"][from_toy]) == {0, 2, 3}
    assert [use.validation_people for use in plan.stores] == [("p1",), (), ("p0", "p1", "p2", "p3")]
