"""The analyses whose unit is a person."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations

import numpy as np

from gazeline.evaluation.report import plots
from gazeline.evaluation.report.analysis import paired_test
from gazeline.evaluation.report.content import Section, Table, Value
from gazeline.evaluation.report.results import Result


def summary(results: Sequence[Result]) -> Section:
    """Our figure beside the published one."""
    rows: list[dict[str, Value]] = [
        {
            "run": result.name,
            "error_deg": result.over_people("error_deg"),
            "published_deg": result.description.published_deg,
            "pitch_error_deg": result.over_people("pitch_error_deg"),
            "yaw_error_deg": result.over_people("yaw_error_deg"),
            "folds_done": result.folds_done,
            "folds": result.description.folds,
            "seeds": len(np.unique(result.seed)),
            "seed_sd_deg": result.seed_spread_deg,
            "people": len(result.people),
            "sample": "face" if result.answers.part[0] == "face" else "eye",
            "parameters": result.description.parameters,
        }
        for result in results
    ]
    text = (
        "Errors are angles between directions, as the mean of the test people's means. "
        "Each tick is a person, and a diamond is the published figure."
    )
    if unfinished := [result.name for result in results if result.folds_done < result.description.folds]:
        text += (
            f" Not all folds have run for {', '.join(unfinished)}: their people may differ from the others', "
            "so compare them through the paired tests."
        )
    published = [result for result in results if result.description.published_in]
    notes = [
        f"Published figure for {result.name}: {result.description.published_in}." for result in published
    ]
    return Section("Results", text, plots.against_published(results), Table("summary", rows), notes=notes)


def per_person(results: Sequence[Result]) -> Section:
    """Error per person, with pitch and yaw apart."""
    rows = [
        {"run": result.name, "person": name, **asdict(errors)}
        for result in results
        for name, errors in result.people.items()
    ]
    text = "The whole angle, and then the absolute differences in pitch and in yaw."
    return Section("Error per person", text, plots.by_person(results), Table("people", rows, shown=False))


def paired_tests(results: Sequence[Result]) -> Section:
    """Every two runs, on the people whom both were tested on."""
    rows = []
    for first, second in combinations(results, 2):
        shared = [name for name in first.people if name in second.people]
        errors_deg = (np.array([run.people[name].error_deg for name in shared]) for run in (first, second))
        if test := paired_test(*errors_deg):
            rows.append({"first": first.name, "second": second.name, **asdict(test)})
    if not rows:
        return Section("Paired t-tests", "These need two runs that differ, with two test people in common.")
    text = (
        "Two-sided tests on people's mean errors. The difference is the second run minus the first, and "
        "Cohen's d is its mean over its standard deviation. p is not corrected for repeated tests."
    )
    return Section("Paired t-tests", text, table=Table("paired-tests", rows))


def offsets(results: Sequence[Result]) -> Section:
    """What a one-point calibration could remove."""
    figures = "error_deg", "offset_deg", "remaining_error_deg"
    rows: list[dict[str, Value]] = [
        {"run": result.name, **{figure: result.over_people(figure) for figure in figures}}
        for result in results
    ]
    text = (
        "A person's offset is their mean of answer minus label. Below the diagonal it outweighs the rest. "
        "It is measured on the test samples themselves, so the remaining error is the best that a "
        "calibration of the offset could reach."
    )
    figure = plots.offset_against_remainder(results)
    return Section("Constant offset and remaining error", text, figure, Table("offsets", rows))
