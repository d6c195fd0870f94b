"""Choosing people by name, and telling which of them a model was trained on."""

import re
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase

from gazeline.errors import GazelineError
from gazeline.estimation.record import WeightsRecord

_NUMBER = re.compile(r"\d{1,18}")
_RANGE = re.compile(r"(\d{1,18})-(\d{1,18})")


def _plain(person: str) -> str:
    """Spreadsheets drop the zeros of a name such as 0007."""
    return str(int(person)) if _NUMBER.fullmatch(person) else person


def _matches(person: str, term: str) -> bool:
    if (span := _RANGE.fullmatch(term)) and _NUMBER.fullmatch(person):
        return int(span[1]) <= int(person) <= int(span[2])
    return person == term or fnmatchcase(_plain(person), _plain(term)) or fnmatchcase(person, term)


def choose_people(people: Collection[str], choice: str | None) -> set[str]:
    """Those named by a list such as `p03,41-48,child*`; everyone without one."""
    chosen = set() if choice else set(people)
    for term in filter(None, map(str.strip, (choice or "").split(","))):
        matching = {person for person in people if _matches(person, term)}
        if not matching:
            raise GazelineError(f"--people {term}: matches nobody; the data has {abridged(sorted(people))}")
        chosen |= matching
    return chosen or set(people)


def abridged(names: Collection[str]) -> str:
    """A list of names that stays short."""
    shown = list(names)[:8]
    return ", ".join(shown) + (f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else "")


def trained_people(record: WeightsRecord, data_name: str, people: Collection[str]) -> dict[str, str]:
    """The people whom the record names, each with the training data that has them.

    Data under a name that the record does not know may be a renamed copy, so there an exact namesake counts.
    """
    known = data_name in record.training_data
    spelled: Callable[[str], str] = _plain if known else str
    source_of = {
        spelled(entry.removeprefix(f"{source}/")): source
        for source in ([data_name] if known else record.training_data)
        for entry in record.training_people
        if entry.startswith(f"{source}/")
    }
    return {person: source_of[spelled(person)] for person in people if spelled(person) in source_of}
