"""What every network is: a torch module that declares its inputs and its loss."""

from collections.abc import Mapping
from typing import Any, ClassVar

from torch import Tensor, nn
from torch.nn import functional

from gazeline.estimation.record import NetworkInputs

Batch = dict[str, Tensor]
"""Tensors by name, one entry per sample. `gazeline.training.samples` lists the names."""


class GazeNetwork(nn.Module):
    """Subclass this in a file of this package, with settings as annotated keyword arguments."""

    variants: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """The names that `--network` takes, each with its settings."""
    default_recipe: ClassVar[str] = "basic"
    """For variants that have no recipe of their own name."""
    inputs: NetworkInputs

    def forward(self, batch: Batch) -> Batch:
        """Give `gaze_rad`, optionally `error_rad` and `openness`, and whatever else the loss needs."""
        raise NotImplementedError

    def loss(self, outputs: Batch, batch: Batch) -> Tensor:
        """The number that training minimizes."""
        return functional.mse_loss(outputs["gaze_rad"], batch["gaze_rad"])

    def initialize(self) -> None:
        """Load or make pretrained weights. Called once, before the first step of a new run."""
