"""Running a model over a sample store, whose patches and labels are converted as for training."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from gazeline.datasets.samples import SIDES
from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.estimation.model import GazeModel
from gazeline.evaluation.answers import Answer
from gazeline.training.samples import Samples

_BATCH = 256


def answer_store(store: Store, people: Collection[str], model: GazeModel) -> Iterator[Answer]:
    """An answer for each labelled eye of a single-eye network, and for each row otherwise."""
    inputs = model.record.inputs
    if inputs.face_grid and "face_grid" not in store:
        raise GazelineError(f"{store.folder}: lacks the face's place in the frame; use data of whole frames")
    # The model does its own mirroring, and copes with an unknown head pose.
    plain_inputs = replace(inputs, mirror_right_eye=False, head_pose=False)
    samples = Samples([store], [people], plain_inputs, model.record.angles)
    for start in range(0, len(samples), _BATCH):
        batch = samples.gather(np.arange(start, min(start + _BATCH, len(samples))))
        if inputs.single_eye:
            prediction = model.predict_eyes(batch["eye"], batch["side"] == 1, batch["head_rad"])
        else:
            prediction = model.predict({**batch, "head_rad": np.nan_to_num(batch["head_rad"])})
        for index, row in enumerate(batch["row"]):
            yield Answer(
                image=str(row),
                person=store.info.people[batch["person"][index]],
                eye=SIDES[batch["side"][index]] if inputs.single_eye else "",
                true_rad=batch["gaze_rad"][index],
                true_openness=batch["openness"][index],
                gaze_rad=prediction.gaze_rad[index],
                expected_error_rad=np.nan if prediction.error_rad is None else prediction.error_rad[index],
            ).of_its_eye()
