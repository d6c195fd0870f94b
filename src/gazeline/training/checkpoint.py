"""A run's checkpoint: one safetensors file, with its progress as JSON in the header."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent
from gazeline.networks.registry import build_network
from gazeline.training.feeding import FedNetwork
from gazeline.training.plan import CHECKPOINT_NAME, read_plan

CHECKPOINT_VERSION = 1

Tensors = Mapping[str, Tensor]


@dataclass
class Progress:
    """How far a run has come."""

    step: int = 0
    steps: int = 0
    errors_deg: dict[str, float] = field(default_factory=dict)
    """The error of the kept weights on each store's held-out people, where it has been measured."""
    format_version: int = CHECKPOINT_VERSION

    @property
    def finished(self) -> bool:
        """Whether every planned step is done."""
        return self.step >= self.steps


def write_checkpoint(run: Path, progress: Progress, groups: Mapping[str, Tensors]) -> None:
    """Replace the checkpoint with these groups of tensors."""
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    with whole_or_absent(run / CHECKPOINT_NAME) as draft:
        save_file(tensors, draft, {"progress": msgspec.json.encode(progress).decode()})


def read_checkpoint(run: Path) -> tuple[Progress, dict[str, dict[str, Tensor]]]:
    """The progress and the groups of tensors."""
    path = run / CHECKPOINT_NAME
    if not path.is_file():
        raise GazelineError(f"{run}: has no checkpoint yet; run `gazeline train` to its end")
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            progress = msgspec.json.decode((file.metadata() or {}).get("progress", ""), type=Progress)
            for key in file.keys():  # noqa: SIM118  Not a dict.
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key)
    except (SafetensorError, msgspec.DecodeError) as error:
        raise GazelineError(f"{path}: is damaged ({error}); remove it to train from the start") from error
    if progress.format_version != CHECKPOINT_VERSION:
        raise GazelineError(f"{path}: has format version {progress.format_version}; upgrade gazeline")
    return progress, groups


def load_weights(model: nn.Module, weights: Tensors, run: Path) -> None:
    """Put a run's weights into a model."""
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise GazelineError(f"{run}: its weights belong to another network, or other settings") from error


def kept_weights(groups: Mapping[str, Tensors]) -> Tensors:
    """The weights that are a run's result."""
    return groups.get("best") or groups.get("average") or groups.get("network", {})


def load_trained(run: Path) -> tuple[FedNetwork, Progress]:
    """A run's network with its kept weights, ready to predict."""
    plan = read_plan(run)
    progress, groups = read_checkpoint(run)
    model = FedNetwork(build_network(plan.network, plan.recipe.settings))
    load_weights(model, kept_weights(groups), run)
    return model.eval(), progress
