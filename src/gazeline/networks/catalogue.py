"""The networks' names and sizes, readable without torch."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

CATALOGUE_PATH = Path(__file__).with_name("catalogue.json")


@dataclass(frozen=True)
class CatalogueEntry:
    """One name that `--network` takes."""

    name: str
    parameters: int
    summary: str


def read_catalogue() -> list[CatalogueEntry]:
    """Every network, as `python -m gazeline.networks.registry` last counted it."""
    return msgspec.json.decode(CATALOGUE_PATH.read_bytes(), type=list[CatalogueEntry])
