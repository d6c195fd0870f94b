"""Finding networks by name. Run as a module, it rewrites the catalogue."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from inspect import getdoc
from pkgutil import iter_modules
from typing import Any

import torch

from gazeline import networks
from gazeline.errors import GazelineError
from gazeline.files import write_json
from gazeline.networks.base import GazeNetwork
from gazeline.networks.catalogue import CATALOGUE_PATH, CatalogueEntry
from gazeline.networks.settings import checked_settings


@cache
def network_classes() -> dict[str, type[GazeNetwork]]:
    """Every variant that a file of this package declares."""
    return {
        name: member
        for module in iter_modules(networks.__path__)
        for member in vars(import_module(f"{networks.__name__}.{module.name}")).values()
        if isinstance(member, type) and issubclass(member, GazeNetwork)
        for name in vars(member).get("variants", ())
    }


def network_class(name: str) -> type[GazeNetwork]:
    """The class behind a name."""
    if name not in network_classes():
        raise GazelineError(f"{name}: no such network; choose from {', '.join(network_classes())}")
    return network_classes()[name]


def build_network(name: str, settings: Mapping[str, Any] | None = None) -> GazeNetwork:
    """A network with random weights. `settings` override those of the variant."""
    kind = network_class(name)
    return kind(**checked_settings(name, kind, {**kind.variants[name], **(settings or {})}))


def count_parameters(network: torch.nn.Module) -> int:
    """Learned numbers, frozen ones included."""
    return sum(parameter.numel() for parameter in network.parameters())


def describe_networks() -> list[CatalogueEntry]:
    """Build every network, without memory for its weights, and count."""
    with torch.device("meta"):
        return [
            CatalogueEntry(name, count_parameters(build_network(name)), (getdoc(kind) or "").split("\n")[0])
            for name, kind in network_classes().items()
        ]


if __name__ == "__main__":
    write_json(CATALOGUE_PATH, describe_networks())
