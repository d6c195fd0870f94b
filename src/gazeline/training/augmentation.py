"""A recipe's augmentations. Each is `augment(batch, *, settings...)` in the module of its name."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from gazeline.networks.base import Batch
from gazeline.networks.settings import checked_settings
from gazeline.training.recipe import Recipe


def make_augmentations(recipe: Recipe) -> list[Callable[[Batch], Batch]]:
    """Functions to apply in turn on the device. They draw from torch's generator, which each step seeds."""
    augmentations: list[Callable[[Batch], Batch]] = []
    for name, settings in recipe.augment.items():
        augment = import_module(f"gazeline.training.{name}").augment
        augmentations.append(partial(augment, **checked_settings(name, augment, settings)))
    return augmentations
