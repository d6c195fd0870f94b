"""What every network is: a torch module that declares its inputs and its loss."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import msgspec
from torch import Tensor, nn
from torch.nn import functional

from gazeline.estimation.record import NetworkInputs
from gazeline.networks.vgg_trunk import VggTrunk

Batch = dict[str, Tensor]
"""Tensors by name, one entry per sample. `gazeline.training.samples` lists the names."""

Variants = Mapping[str, Mapping[str, Any]]
Size = Annotated[int, msgspec.Meta(ge=1, le=4096)]
"""A setting that counts channels, layers or pixels."""


class GazeNetwork(nn.Module):
    """Subclass this in a file of this package, with settings as annotated keyword arguments."""

    variants: ClassVar[Variants] = {}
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
        for trunk in self.imagenet_trunks():
            trunk.load_imagenet()

    def imagenet_trunks(self) -> list[VggTrunk]:
        """The parts that start from ImageNet weights."""
        return [module for module in self.modules() if isinstance(module, VggTrunk) and module.imagenet]


class FittedModel(GazeNetwork):
    """A baseline that is fitted to all samples at once. Its buffers take their size from the data."""

    def fit(self, batch: Batch, seed: int) -> None:
        """Fill the buffers from every training sample."""
        raise NotImplementedError

    def _load_from_state_dict(self, state: Mapping[str, Tensor], prefix: str, *others: Any) -> None:
        for name, buffer in self.named_buffers():
            setattr(self, name, state.get(prefix + name, buffer).clone())
        super()._load_from_state_dict(state, prefix, *others)
