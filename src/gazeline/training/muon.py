"""Muon (Jordan et al. 2024) for kernels and matrices, with AdamW for the rest.

torch's own Muon takes two-dimensional parameters only, and so no convolution.
"""

from typing import Any

import torch
from torch import Tensor

_ITERATIONS = 4
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)
_NARROWEST = 8
"""First and last layers, with a handful of inputs or outputs, learn better with AdamW."""


def orthogonalized(matrix: Tensor) -> Tensor:
    """Bring a matrix's singular values near one, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL
    result: Tensor = matrix / (torch.linalg.vector_norm(matrix) + 1e-7)
    if matrix.is_cuda or torch.cpu._is_avx512_bf16_supported():
        result = result.bfloat16()
    for _ in range(_ITERATIONS):
        gram = result @ result.T
        result = torch.addmm(
            result, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), result, beta=linear
        )
    return result


class Muon(torch.optim.AdamW):
    """Its steps are scaled to the size of AdamW's, so that one learning rate serves both."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None and weight.ndim > 1 and min(weight.shape[:2]) >= _NARROWEST:
                    self._step_matrix(weight, weight.grad, group)
                    weight.grad = None  # AdamW then passes it by.
        return super().step(closure)

    def _step_matrix(self, weight: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        state = self.state[weight]
        if not state:
            # AdamW looks for a `step` in every state that it loads.
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        beta = group["betas"][0]
        update = gradient.lerp(state["momentum"].lerp_(gradient, 1 - beta), beta).flatten(1)
        weight.mul_(1 - group["lr"] * group["weight_decay"])
        weight.sub_(
            orthogonalized(update).view(weight.shape), alpha=0.2 * max(update.shape) ** 0.5 * group["lr"]
        )
