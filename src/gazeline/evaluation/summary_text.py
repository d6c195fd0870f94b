"""An evaluation as plain text."""

from collections.abc import Iterator

from gazeline.evaluation.evaluate import Evaluation
from gazeline.evaluation.people import abridged
from gazeline.evaluation.scores import Score

_MOST_PEOPLE_LISTED = 60


def _figures(score: Score) -> list[tuple[str, float | None]]:
    honesty = score.honesty
    return [
        ("mean error, deg", score.error_deg),
        ("  median", score.median_error_deg),
        ("  95th percentile", score.p95_error_deg),
        ("  mean of people's means", score.person_mean_error_deg),
        ("  left eye alone", score.left_error_deg),
        ("  right eye alone", score.right_error_deg),
        ("  of a constant answer", score.constant_answer_error_deg),
        ("pitch error, deg", score.pitch.error_deg),
        ("  bias, deg", score.pitch.bias_deg),
        ("  slope", score.pitch.slope),
        ("yaw error, deg", score.yaw.error_deg),
        ("  bias, deg", score.yaw.bias_deg),
        ("  slope", score.yaw.slope),
        ("expected error, deg", honesty.expected_error_deg if honesty else None),
        ("  over the real error", honesty.expected_over_real if honesty else None),
        ("  surer half over the other", honesty.surer_half_over_other if honesty else None),
    ]


def _line(title: str, *cells: object) -> str:
    return f"{title:<28}" + "".join(f"{cell!s:>15}" for cell in cells)


def summary_lines(evaluation: Evaluation) -> Iterator[str]:
    """The figures of unseen people first, and never mixed with those of people whom the model knows."""
    scored = evaluation.everyone.samples if evaluation.everyone else 0
    yield f"{evaluation.model} on {evaluation.data}: {scored:,} of {evaluation.rows:,} rows scored"
    for reason, left_out in evaluation.left_out.items():
        yield f"Left out {left_out.rows:,}: {reason} (first: {left_out.first})"
    if not scored:
        return
    trained = [name for name, person in evaluation.people.items() if person.trained_on]
    if trained:
        yield f"The model's record names {abridged(trained)} as trained on. Judge it by unseen people alone."
    else:
        yield "The model's record names none of these people among those it was trained on."
    yield from evaluation.notes

    groups = {"unseen people": evaluation.unseen, "trained on": evaluation.trained_on}
    scores = {title: score for title, score in groups.items() if score}
    yield "\n" + _line("", *scores)
    yield _line("people", *(f"{score.people:,}" for score in scores.values()))
    yield _line("samples", *(f"{score.samples:,}" for score in scores.values()))
    for figures in zip(*map(_figures, scores.values()), strict=True):
        title, values = figures[0][0], [value for _, value in figures]
        if any(value is not None for value in values):
            yield _line(title, *("" if value is None else f"{value:.2f}" for value in values))

    yield "\n" + _line("person", "samples", "error, deg")
    unseen_first = sorted(evaluation.people.items(), key=lambda item: item[1].trained_on)
    for name, person in unseen_first[:_MOST_PEOPLE_LISTED]:
        mark = ["trained on"] if person.trained_on else []
        yield _line(name, f"{person.samples:,}", f"{person.error_deg:.2f}", *mark)
    if len(unseen_first) > _MOST_PEOPLE_LISTED:
        yield f"--json lists all {len(unseen_first):,} people."
