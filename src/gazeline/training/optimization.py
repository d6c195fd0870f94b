"""Optimizers, learning rates and weight averaging, as a recipe describes them."""

import math

import torch
from torch import nn

from gazeline.training.muon import Muon
from gazeline.training.recipe import Recipe


def make_optimizer(model: nn.Module, recipe: Recipe, *, fused: bool) -> torch.optim.Optimizer:
    """Weight decay applies to kernels and matrices, not to biases or normalization."""
    learned = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [each for each in learned if each.ndim > 1], "weight_decay": recipe.weight_decay},
        {"params": [each for each in learned if each.ndim <= 1], "weight_decay": 0.0},
    ]
    if recipe.optimizer == "sgd":
        return torch.optim.SGD(groups, recipe.learning_rate, momentum=recipe.betas[0], fused=fused)
    kind = {"adamw": torch.optim.AdamW, "adam": torch.optim.Adam, "muon": Muon}[recipe.optimizer]
    optimizer: torch.optim.Optimizer = kind(groups, recipe.learning_rate, recipe.betas, fused=fused)
    return optimizer


def learning_rate(recipe: Recipe, step: int, steps: int, full_steps: int) -> float:
    """The rate at a step. A run cut from `full_steps` to `steps` goes through the whole schedule, faster."""
    warmup_steps = recipe.warmup_share * steps
    if step + 1 < warmup_steps:
        return recipe.learning_rate * (step + 1) / warmup_steps
    if recipe.schedule == "cosine":
        done = max(step - warmup_steps, 0) / (steps - warmup_steps)
        return recipe.learning_rate * (1 + math.cos(math.pi * done)) / 2
    if recipe.schedule == "step":
        return recipe.learning_rate * recipe.decay_factor ** (
            step * full_steps // steps // recipe.decay_every_steps
        )
    return recipe.learning_rate


def optimizer_tensors(optimizer: torch.optim.Optimizer) -> dict[str, torch.Tensor]:
    """The optimizer's moments, flat."""
    state = optimizer.state_dict()["state"]
    return {f"{index}.{name}": tensor for index, moments in state.items() for name, tensor in moments.items()}


def restore_optimizer(optimizer: torch.optim.Optimizer, tensors: dict[str, torch.Tensor]) -> None:
    """The inverse of `optimizer_tensors`."""
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    saved = optimizer.state_dict()
    for key, tensor in tensors.items():
        index, _, name = key.partition(".")
        # Fused kernels walk a moment in its parameter's memory order, which the file does not keep.
        moment = torch.empty_like(parameters[int(index)]).copy_(tensor) if tensor.ndim else tensor
        saved["state"].setdefault(int(index), {})[name] = moment
    optimizer.load_state_dict(saved)


class WeightAverage:
    """Keeps `average` an exponential moving average of `model`, running statistics included."""

    def __init__(self, model: nn.Module, average: nn.Module, decay: float) -> None:
        self._decay = decay
        self._current, self._average = (
            [tensor for tensor in module.state_dict().values() if tensor.is_floating_point()]
            for module in (model, average)
        )

    def update(self, step: int) -> None:
        """The memory is short at first, so that the random start is soon forgotten."""
        torch._foreach_lerp_(self._average, self._current, 1 - min(self._decay, step / (step + 9)))
