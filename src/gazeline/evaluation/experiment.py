"""Experiments: a protocol and the rows of a table, as a YAML file. The papers' lie in `experiments/`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from gazeline.errors import GazelineError
from gazeline.evaluation.protocols import Protocol
from gazeline.training.plan import choose_recipe, default_recipe
from gazeline.training.recipe import (
    RECIPE_FOLDER,
    RECIPE_VERSION,
    Count,
    Positive,
    Recipe,
    read_fields,
    recipe_from_fields,
)

EXPERIMENT_FOLDER = Path(__file__).with_name("experiments")

RowName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]{0,99}\Z")]
"""It names a folder too."""


class Row(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One line of a table."""

    network: str | None = None
    """Default: the row's name."""
    recipe: dict[str, Any] = {}
    """Fields that replace those of the experiment, and of the network's own recipe."""
    published_deg: Positive | None = None


class Experiment(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What to train and how to test it."""

    rows: Annotated[dict[RowName, Row | None], msgspec.Meta(min_length=1)]
    protocol: Protocol = "k-fold"
    folds: Annotated[int, msgspec.Meta(ge=2)] = 5
    test_samples_per_person: Count | None = None
    recipe: dict[str, Any] = {}
    """Fields that replace those of each network's own recipe."""
    published_in: str = ""
    format_version: int = RECIPE_VERSION


class Entrant(msgspec.Struct, frozen=True):
    """A row with everything settled."""

    name: str
    network: str
    recipe: Recipe
    published_deg: float | None = None


def load_experiment(recipe_name: str | None, networks: Sequence[str]) -> tuple[Experiment, list[Entrant]]:
    """Read an experiment, of which `networks` picks rows, or make one from networks and a plain recipe."""
    path, fields = read_fields(recipe_name, EXPERIMENT_FOLDER, RECIPE_FOLDER) if recipe_name else (Path(), {})
    if "rows" not in fields:
        chosen = [choose_recipe(network, recipe_name) for network in dict.fromkeys(networks) or (None,)]
        return Experiment({}), [Entrant(network, network, recipe) for network, recipe in chosen]
    try:
        experiment = msgspec.convert(fields, Experiment, strict=False)
    except msgspec.ValidationError as error:
        raise GazelineError(f"{path}: {error}") from error
    entrants = []
    for name in dict.fromkeys(networks or experiment.rows):
        if name not in experiment.rows:
            raise GazelineError(f"{path}: has no row {name}; choose from {', '.join(experiment.rows)}")
        row = experiment.rows[name] or Row()
        network = row.network or name
        recipe = recipe_from_fields(
            {"extends": default_recipe(network)} | experiment.recipe | row.recipe, path
        )
        entrants.append(Entrant(name, network, recipe, row.published_deg))
    return experiment, entrants
