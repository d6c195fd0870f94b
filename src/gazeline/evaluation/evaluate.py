"""Measuring exported weights on a labelled folder or a sample store."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gazeline.datasets.labels import open_labelled_folder
from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.estimation.fusion import CLOSED_BELOW
from gazeline.estimation.model import GazeModel
from gazeline.estimation.record import WeightsRecord, record_path
from gazeline.evaluation.answers import Answer, stacked, write_answers
from gazeline.evaluation.folder_answers import answer_labels
from gazeline.evaluation.people import abridged, choose_people, trained_people
from gazeline.evaluation.scores import Score, score
from gazeline.evaluation.store_answers import answer_store
from gazeline.files import refuse_to_overwrite
from gazeline.geometry.angles import angular_error_deg


@dataclass(frozen=True)
class PersonScore:
    """One person's mean error."""

    samples: int
    error_deg: float
    trained_on: bool


@dataclass(frozen=True)
class LeftOut:
    """Rows that count in no figure, for one reason."""

    rows: int
    first: str


@dataclass(frozen=True)
class Evaluation:
    """The outcome. Only `unseen` says how the model does on someone new."""

    model: str
    data: str
    rows: int
    unseen: Score | None
    trained_on: Score | None
    everyone: Score | None
    people: dict[str, PersonScore]
    left_out: dict[str, LeftOut]
    notes: list[str]


def evaluate(
    data: str | Path,
    model: str | Path = "default",
    *,
    camera: Path | None = None,
    people: str | None = None,
    predictions: Path | None = None,
    watch: Callable[[Iterable[Any]], Iterable[Any]] = iter,
) -> Evaluation:
    """Answer every row of the chosen people, and score the answers. `watch` may show progress."""
    data, network, notes = Path(data), GazeModel(model), []
    record, sources = network.record, [camera, network.path, record_path(network.path)]
    if (data / "store.json").is_file():
        if camera:
            raise GazelineError(f"{data}: a store's patches are cut already; leave out --camera")
        store = Store(data)
        name, sources = store.info.name, [*sources, *data.iterdir()]
        answers = watch(answer_store(store, choose_people(store.info.people, people), network))
        notes.append(
            f"Labels are {record.angles.labels} angles relative to the {record.angles.frame}, as the model's."
        )
    else:
        folder = open_labelled_folder(data, camera)
        name = folder.about.name
        sources += [folder.file, *data.glob("*.yaml"), *(label.image for label in folder.labels)]
        if record.angles.labels == "scaled" and folder.kind != "frames":
            network.record = replace(record, angles=replace(record.angles, labels="2018"))
            notes.append(
                f"The model gives scaled angles, and {folder.kind} have no distance to undo that with. "
                "They are compared as they are, which is right only at the virtual camera's distance."
            )
        if folder.kind == "frames" and not folder.camera:
            notes.append("Without --camera or a camera.yaml, the field of view is assumed.")
        chosen = choose_people({label.person for label in folder.labels}, people)
        answers = answer_labels(
            folder, watch([row for row in folder.labels if row.person in chosen]), network
        )
    if predictions and predictions.exists():
        refuse_to_overwrite([predictions], sources)
    answers = list(answers)
    if predictions and answers:
        write_answers(predictions, answers)
    return _summarize(answers, record, name, notes)


def _why_left_out(answer: Answer) -> str | None:
    if math.isnan(answer.gaze_rad[0]):
        return "the network gave no number" if answer.status == "ok" else answer.status
    if math.isnan(sum(answer.true_rad)):
        return "no gaze label"
    return "labelled as closed" if answer.true_openness < CLOSED_BELOW else None


def _summarize(answers: Sequence[Answer], record: WeightsRecord, name: str, notes: list[str]) -> Evaluation:
    scored, left_out, by_person = [], defaultdict(list), defaultdict(list)
    for answer in answers:
        if reason := _why_left_out(answer):
            left_out[reason].append(answer.image)
        else:
            scored.append(answer)
            by_person[answer.person].append(answer)
    trained = trained_people(record, name, by_person)
    if namesakes := [person for person, source in trained.items() if source != name]:
        notes.append(
            f"{abridged(namesakes)}: counted as trained on, since {trained[namesakes[0]]} has people "
            "of these names. If they are others, rename them."
        )
    if closed := Counter(answer.status for answer in scored)["eyes_closed"]:
        notes.append(f"{closed:,} rows are scored although `track` would report them as eyes_closed.")

    def person_score(person: str, own: list[Answer]) -> PersonScore:
        error_deg = angular_error_deg(stacked(own, "gaze_rad"), stacked(own, "true_rad")).mean()
        return PersonScore(len(own), float(error_deg), person in trained)

    return Evaluation(
        model=record.name,
        data=name,
        rows=len(answers),
        unseen=score([answer for answer in scored if answer.person not in trained]),
        trained_on=score([answer for answer in scored if answer.person in trained]),
        everyone=score(scored),
        people={person: person_score(person, own) for person, own in sorted(by_person.items())},
        left_out={reason: LeftOut(len(images), images[0]) for reason, images in left_out.items()},
        notes=notes,
    )
