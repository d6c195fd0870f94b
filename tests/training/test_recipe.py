from contextlib import suppress

import pytest
import torch
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.networks.registry import build_network, network_classes
from gazeline.training.augmentation import make_augmentations
from gazeline.training.optimization import learning_rate
from gazeline.training.plan import choose_recipe
from gazeline.training.recipe import Recipe, load_recipe, recipe_names


def test_every_shipped_recipe_is_valid_and_every_network_has_one():
    for name in recipe_names():
        make_augmentations(load_recipe(name))
    with torch.device("meta"):
        for network in network_classes():
            build_network(network, choose_recipe(network, None)[1].settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_extends_a_shipped_recipe(tmp_path, encoding):
    path = tmp_path / "mine.yaml"
    path.write_text("extends: dpg-small\r\nepochs: 3\r\nlearning_rate: 1e-2\r\nlabels: 2018\r\n", encoding)
    recipe = load_recipe(path)
    assert (recipe.steps, recipe.epochs, recipe.learning_rate, recipe.labels) == (None, 3, 0.01, "2018")
    assert recipe.augment == load_recipe("dpg-small").augment


def test_people_keep_their_leading_zeros(tmp_path):
    (tmp_path / "mine.yaml").write_text("hold_out: {2024: [0010, 0048, p1]}")
    assert load_recipe(tmp_path / "mine.yaml").hold_out == {"2024": ("0010", "0048", "p1")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("epoch: 3", "unknown field `epoch`"),
        ("batch_size: 0", "batch_size"),
        ("learning_rate: .nan", "learning_rate"),
        ("learning_rate: 0,001", "learning_rate"),
        ("augment: {loop: {}}", "augment"),
        ("extends: nothing", "`extends` takes"),
        ("format_version: 2", "format version 1"),
        ("", "list of `field: value`"),
        ("a: [", "not readable as YAML"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("seed: !!python/object/apply:os.getpid []", "seed"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(GazelineError, match=rf"mine\.yaml: .*{cause}"):
        load_recipe(tmp_path / "mine.yaml")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(
    st.dictionaries(st.sampled_from([*Recipe.__struct_fields__, "extends"]), VALUES, max_size=2),
    st.binary(max_size=4),
)
def test_any_file_is_a_recipe_or_a_clear_error(tmp_path_factory, fields, tail):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_bytes(yaml.safe_dump(fields).encode() + tail)
    with suppress(GazelineError):
        assert isinstance(load_recipe(path), Recipe)


def test_schedules_fit_a_shortened_run():
    paper = load_recipe("dpg")
    assert [learning_rate(paper, step, 20_000, 20_000) for step in (4999, 5000)] == pytest.approx(
        [2e-4, 2e-5]
    )
    assert [learning_rate(paper, step, 200, 20_000) for step in (49, 50)] == pytest.approx([2e-4, 2e-5])
    cosine = Recipe(learning_rate=1, warmup_share=0.1)
    rates = [learning_rate(cosine, step, 100, 1000) for step in (0, 10, 55, 99)]
    assert rates == pytest.approx([0.1, 1, 0.5, 0], abs=1e-3)
