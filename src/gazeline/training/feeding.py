"""From gathered arrays to a network's answers."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from gazeline.arrays import Floats, Indices
from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.angles import angular_error_deg
from gazeline.networks.base import Batch, GazeNetwork
from gazeline.training.samples import Arrays, Samples, picture_specs

CLOSED_BELOW_OPENNESS = 0.25
PIXELS_PER_PREDICTION = 1 << 18


def to_tensors(arrays: Arrays, device: torch.device | str = "cpu") -> Batch:
    """Move a batch to the device. Pictures travel as bytes and become float (batch, channels, h, w) there."""
    batch = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
    return {
        name: tensor.permute(0, 3, 1, 2).float() if tensor.ndim == 4 else tensor
        for name, tensor in batch.items()
    }


def input_names(inputs: NetworkInputs) -> list[str]:
    """The entries of a batch that a network may look at."""
    return [*picture_specs(inputs), *["head_rad"] * inputs.head_pose, *["face_grid"] * inputs.face_grid]


class FedNetwork(nn.Module):
    """A network behind the step that stretches the pictures at hand to the ones that it declares."""

    def __init__(self, network: GazeNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> Batch:
        outputs: Batch = self.network(self.stretch(batch))
        return outputs

    def stretch(self, batch: Batch) -> Batch:
        """The batch with the declared sizes and channels, and an empty face grid if it has none."""
        fed = dict(batch)
        for name, spec in picture_specs(self.network.inputs).items():
            pictures, size = batch[name], (spec.height_px, spec.width_px)
            if pictures.shape[2:] != size:
                pictures = functional.interpolate(pictures, size, mode="bilinear")
            fed[name] = pictures.expand(-1, 3, -1, -1) if spec.colour else pictures
        if self.network.inputs.face_grid and "face_grid" not in batch:
            fed["face_grid"] = pictures.new_zeros(pictures.shape[0], 625)
        return fed


Predictor = Callable[[Arrays], Floats]
"""Gives `gaze_rad` for gathered samples."""


def torch_outputs(
    model: FedNetwork, inputs: NetworkInputs, arrays: Arrays, device: torch.device | str = "cpu"
) -> Batch:
    """All of a network's outputs, in full precision, as the exported network will give them."""
    batch = to_tensors({name: arrays[name] for name in input_names(inputs)}, device)
    with torch.no_grad():
        outputs: Batch = model.eval()(batch)
    return outputs


def torch_predictor(
    model: FedNetwork, inputs: NetworkInputs, device: torch.device | str = "cpu"
) -> Predictor:
    """The gaze of `torch_outputs`."""

    def predict(arrays: Arrays) -> Floats:
        return torch_outputs(model, inputs, arrays, device)["gaze_rad"].cpu().numpy()

    return predict


def gather_in_chunks(samples: Samples, positions: Indices) -> Iterator[Arrays]:
    """Batches small enough for bounded memory."""
    pixels = sum(spec.height_px * spec.width_px for spec in picture_specs(samples.inputs).values())
    size = max(PIXELS_PER_PREDICTION // pixels, 1)
    return (samples.gather(positions[start : start + size]) for start in range(0, len(positions), size))


def predict_samples(predictor: Predictor, samples: Samples, positions: Indices) -> Floats:
    """`gaze_rad` for these samples."""
    return np.concatenate([predictor(arrays) for arrays in gather_in_chunks(samples, positions)])


def open_eyed(samples: Samples) -> Indices:
    """The samples in which gaze can be seen."""
    return np.flatnonzero(~(samples.labels["openness"] < CLOSED_BELOW_OPENNESS))


def errors_by_store_deg(predictor: Predictor, samples: Samples, limit: int | None = None) -> dict[str, float]:
    """Mean error in each store, over at most `limit` of its samples."""
    errors_deg, visible = {}, open_eyed(samples)
    for index, store in enumerate(samples.stores):
        positions = visible[samples.labels["store"][visible] == index]
        if len(positions):
            positions = np.sort(np.random.default_rng(0).permutation(positions)[:limit])
            gaze_rad = predict_samples(predictor, samples, positions)
            error_deg = angular_error_deg(gaze_rad, samples.labels["gaze_rad"][positions])
            errors_deg[store.info.name] = round(float(error_deg.mean()), 3)
    return errors_deg
