from types import SimpleNamespace

import pytest

from gazeline.errors import GazelineError
from gazeline.evaluation.people import choose_people, trained_people

PEOPLE = {"0007", "0041", "0048", "p03", "child-1", "[odd]"}


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (None, PEOPLE),
        ("7, p03", {"0007", "p03"}),
        ("41-48", {"0041", "0048"}),
        ("004*,child*", {"0041", "0048", "child-1"}),
        ("[odd]", {"[odd]"}),
    ],
)
def test_choosing_people(choice, expected):
    assert choose_people(PEOPLE, choice) == expected


def test_a_name_that_matches_nobody_is_refused():
    with pytest.raises(GazelineError, match="--people p04: matches nobody"):
        choose_people(PEOPLE, "p03,p04")


def test_trained_people_are_known_without_zeros_and_in_a_renamed_copy():
    record = SimpleNamespace(training_data=("lab", "home"), training_people=("lab/0007", "home/p03"))
    assert trained_people(record, "lab", ["7", "8", "p03"]) == {"7": "lab"}
    assert trained_people(record, "copy", ["7", "0007", "p03"]) == {"0007": "lab", "p03": "home"}
