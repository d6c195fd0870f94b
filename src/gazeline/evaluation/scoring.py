"""A trained run's answers on people it never saw, written for `gazeline report`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from gazeline.arrays import Floats, Indices
from gazeline.evaluation.predictions import Cell, Gazemaps, Predictions, write_predictions
from gazeline.geometry.angles import mirror_angles
from gazeline.networks.dpg import DeepPictorialGaze
from gazeline.networks.gazemaps import draw_gazemaps
from gazeline.networks.registry import count_parameters
from gazeline.training.checkpoint import load_trained
from gazeline.training.feeding import FedNetwork, open_eyed, predict_samples, to_tensors, torch_predictor
from gazeline.training.plan import read_plan
from gazeline.training.samples import Samples

GALLERY_EYES = 8


def score_run(
    run: Path, samples: Samples, cell: Cell, folder: Path, per_person: int | None = None
) -> Predictions:
    """Predict the open-eyed samples of one store, or `per_person` of each person's, and save them."""
    [store], inputs, labels = samples.stores, samples.inputs, samples.labels
    positions = open_eyed(samples)
    if per_person:
        person = labels["person"][positions]
        # The same draw for every network and seed.
        drawn = [
            np.random.default_rng(0).permutation(positions[person == each]) for each in np.unique(person)
        ]
        positions = np.sort(np.concatenate([each[:per_person] for each in drawn]))
    model, device = load_trained(run)[0], "cuda" if torch.cuda.is_available() else "cpu"
    gazemaps = _gallery(model, samples, positions)
    predicted_rad = predict_samples(torch_predictor(model.to(device), inputs, device), samples, positions)
    side = labels["side"][positions]

    def unmirrored(gaze_rad: Floats) -> Floats:
        return np.where((side[:, None] == 1) & inputs.mirror_right_eye, mirror_angles(gaze_rad), gaze_rad)

    return write_predictions(
        folder,
        replace(cell, parameters=count_parameters(model)),
        store,
        rows=labels["row"][positions],
        parts=np.array(["left", "right"] if inputs.single_eye else ["face"])[side],
        true_rad=unmirrored(labels["gaze_rad"][positions]),
        predicted_rad=unmirrored(predicted_rad),
        gazemaps=gazemaps,
    )


def _gallery(model: FedNetwork, samples: Samples, positions: Indices) -> Gazemaps | None:
    if not isinstance(model.network, DeepPictorialGaze):
        return None
    arrays = samples.gather(positions[np.linspace(0, len(positions) - 1, GALLERY_EYES).astype(int)])
    batch = to_tensors(arrays)
    with torch.no_grad():
        log_maps = model(batch)["log_gazemaps"]
    predicted = (log_maps - log_maps.amax(dim=(2, 3), keepdim=True)).exp()
    true = draw_gazemaps(batch["gaze_rad"], *model.network.map_px)
    return Gazemaps(arrays["eye"][..., 0], true.numpy(), predicted.numpy())


def score_held_out_people(run: Path) -> None:
    """Save a run's answers on each store's validation people, unless they chose its checkpoint."""
    plan = read_plan(run)
    for number, use in enumerate(plan.stores if plan.recipe.keep == "last" else ()):
        samples = Samples([use.open()], [use.validation_people], plan.inputs, plan.angles)
        if len(open_eyed(samples)):
            cell = Cell(run.resolve().name, use.name, seed=plan.recipe.seed)
            score_run(run, samples, cell, run / f"held-out-{number}")
