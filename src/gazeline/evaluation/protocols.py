"""Who is tested in each fold. Folds depend on the people's names alone, so every network gets the same."""

import re
from dataclasses import dataclass
from typing import Literal

from gazeline.datasets.store import Store
from gazeline.errors import GazelineError

Protocol = Literal["k-fold", "leave-one-out", "rt-gene", "cross-dataset"]

RT_GENE_FOLDS = ((1, 2, 8, 10), (3, 4, 7, 9), (5, 6, 11, 12, 13))


@dataclass(frozen=True)
class Fold:
    """The test people, and the validation people where the protocol names them."""

    test: tuple[str, ...]
    validation: tuple[str, ...] = ()


def make_folds(protocol: Protocol, store: Store, folds: int) -> list[Fold]:
    """Split the people of the store that is tested on. `folds` counts for `k-fold` only."""
    people = tuple(sorted(store.info.people))
    if protocol == "cross-dataset":
        return [Fold(people)]
    if protocol == "rt-gene":
        return _rt_gene_folds(store, people)
    count = folds if protocol == "k-fold" else max(len(people), 2)
    if len(people) < count:
        raise GazelineError(f"{store.folder}: {count} folds need {count} people, and it has {len(people)}")
    return [Fold(people[fold::count]) for fold in range(count)]


def _rt_gene_folds(store: Store, people: tuple[str, ...]) -> list[Fold]:
    numbers = {person: int(match[1]) for person in people if (match := re.match(r"s(\d{3})", person))}
    tests = [tuple(person for person in people if numbers.get(person) in fold) for fold in RT_GENE_FOLDS]
    if not all(tests):
        raise GazelineError(f"{store.folder}: lacks RT-GENE's people s001 to s013; choose another protocol")
    others = tuple(person for person in people if not any(person in test for test in tests))
    return [Fold(test, others) for test in tests]
