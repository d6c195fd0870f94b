"""A run's plan: the network, the recipe, and who is trained on. It is the run folder's `run.json`."""

import logging
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import torch

from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.estimation.record import NetworkInputs
from gazeline.files import read_versioned_json, refuse_used_folder, write_json
from gazeline.geometry.normalization import AngleMeaning
from gazeline.networks.registry import build_network, network_class
from gazeline.training.conversion import common_angles, common_inputs
from gazeline.training.recipe import Recipe, load_recipe, recipe_names
from gazeline.training.samples import Samples

RUN_VERSION = 1
CHECKPOINT_NAME = "checkpoint.safetensors"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoreUse:
    """The part that one store plays in a run."""

    folder: str
    name: str
    licence: str
    rows: int
    training_people: tuple[str, ...]
    validation_people: tuple[str, ...]

    def open(self) -> Store:
        """The store, if it is still the one that the run began with."""
        store = Store(Path(self.folder))
        if (store.info.name, len(store)) != (self.name, self.rows):
            raise GazelineError(f"{self.folder}: has changed since the run began; train again")
        return store


@dataclass(frozen=True)
class Plan:
    """All that decides a run's result."""

    network: str
    recipe: Recipe
    stores: tuple[StoreUse, ...]
    inputs: NetworkInputs
    angles: AngleMeaning
    max_steps: int | None = None
    started_from: str | None = None
    """The run whose weights this one began with."""
    inherited: tuple[StoreUse, ...] = ()
    """What those weights had been trained on."""
    format_version: int = RUN_VERSION

    def samples(self, *, validation: bool = False) -> Samples:
        """The samples of the training people, or of the held-out ones."""
        people = [set(use.validation_people if validation else use.training_people) for use in self.stores]
        return Samples([use.open() for use in self.stores], people, self.inputs, self.angles)


def default_recipe(network: str) -> str:
    """The recipe of the network's own name, or the one that its class names."""
    return network if network in recipe_names() else network_class(network).default_recipe


def choose_recipe(network: str | None, recipe_name: str | None) -> tuple[str, Recipe]:
    """Settle network and recipe, of which either names the other."""
    if recipe_name is None and network is not None:
        recipe_name = default_recipe(network)
    recipe = load_recipe(recipe_name) if recipe_name else Recipe()
    if not (chosen := network or recipe.network):
        raise GazelineError("no network is named; give --network (`gazeline models` lists them)")
    return chosen, recipe


def make_plan(
    stores: Sequence[Store],
    network: str,
    recipe: Recipe,
    *,
    max_steps: int | None = None,
    start_from: Path | None = None,
    test_people: Mapping[str, Collection[str]] | None = None,
) -> Plan:
    """Plan a run. `test_people`, by store name, take no part in it, not even in validation."""
    names = [store.info.name for store in stores]
    for store in stores:
        if names.count(store.info.name) > 1:
            raise GazelineError(f"{store.folder}: two stores are named {store.info.name}; give it once")
    earlier = read_plan(start_from) if start_from else None
    inherited = (*earlier.inherited, *earlier.stores) if earlier else ()
    uses = tuple(
        _assign_people(store, recipe, (test_people or {}).get(store.info.name, ()), inherited)
        for store in stores
    )
    trained = [store for store, use in zip(stores, uses, strict=True) if use.training_people]
    if not trained:
        raise GazelineError(f"{stores[0].folder}: the recipe leaves nobody to train on; hold fewer out")
    with torch.device("meta"):
        declared = build_network(network, recipe.settings).inputs
    declared = replace(declared, mirror_right_eye=declared.mirror_right_eye and recipe.mirror_right_eye)
    inputs, angles = common_inputs(declared, trained), common_angles(declared, stores, recipe.labels)
    origin = str(start_from.resolve()) if start_from else None
    return Plan(network, recipe, uses, inputs, angles, max_steps, origin, inherited)


def _assign_people(
    store: Store, recipe: Recipe, test_people: Collection[str], inherited: Sequence[StoreUse]
) -> StoreUse:
    name = store.info.name
    people = [person for person in store.info.people if person not in test_people]
    seen = {person for use in inherited if use.name == name for person in use.training_people}
    if recipe.shares.get(name) == 0:
        held = set(people)
    elif name in recipe.hold_out:
        held = set(recipe.hold_out[name])
        if unknown := held - set(store.info.people):
            log.warning("%s: has nobody named %s to hold out", store.folder, ", ".join(sorted(unknown)))
    else:
        count = min(int(np.ceil(recipe.validation_share * len(people))), len(people) - 1)
        unseen = sorted(set(people) - seen)
        held = set(np.random.default_rng(recipe.seed).permutation(unseen)[:count].tolist())
    return StoreUse(
        folder=str(store.folder.resolve()),
        name=name,
        licence=store.info.licence,
        rows=len(store),
        training_people=tuple(person for person in people if person not in held),
        # An error on people whom the starting weights know would flatter.
        validation_people=tuple(person for person in people if person in held and person not in seen),
    )


def read_plan(run: Path) -> Plan:
    """The plan of a run folder."""
    if not (run / "run.json").is_file():
        raise GazelineError(f"{run}: not a training run; make one with `gazeline train`")
    return read_versioned_json(run / "run.json", Plan, what="run plan", version=RUN_VERSION)


def open_run(run: Path, plan: Plan) -> None:
    """Start a run folder, or make sure that the one there is this run. Its length and paths may change."""

    def essence(plan: Plan) -> object:
        stores = tuple(replace(use, folder="") for use in plan.stores)
        return msgspec.json.decode(msgspec.json.encode(replace(plan, stores=stores, max_steps=None)))

    if not (run / "run.json").is_file():
        refuse_used_folder(run)
    elif (run / CHECKPOINT_NAME).exists() and essence(read_plan(run)) != essence(plan):
        raise GazelineError(f"{run}: holds a run with another network, recipe or data; choose another name")
    for draft in run.glob(".partial-*"):  # What a kill in the middle of a save leaves.
        shutil.rmtree(draft, ignore_errors=True)
    write_json(run / "run.json", plan)
