"""Deep Pictorial Gaze Estimation (Park, Spurr and Hilliges, ECCV 2018)."""

from typing import ClassVar

import torch
from torch import Tensor
from torch.nn import functional

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE
from gazeline.networks.base import Batch, GazeNetwork, Size, Variants
from gazeline.networks.densenet import densenet
from gazeline.networks.gazemaps import draw_gazemaps
from gazeline.networks.hourglass import StackedHourglasses
from gazeline.networks.layers import centred, resized

SYNTHESIZED_RANGE_RAD = 0.7


class DeepPictorialGaze(GazeNetwork):
    """Hourglasses draw a gazemap of one eye, and a small DenseNet reads the gaze from it."""

    variants: ClassVar[Variants] = {
        "dpg": {},
        "dpg-no-gazemap-loss": {"gazemap_weight": 0},
        "dpg-k32": {"growth_rate": 32},
        "dpg-k32-no-gazemap-loss": {"growth_rate": 32, "gazemap_weight": 0},
        "dpg-pretrained-regressor": {"pretraining_steps": 5000},
        "dpg-small": {
            "eye_px": (36, 60),
            "stride": 4,
            "stacks": 1,
            "levels": 2,
            "stem_residuals": False,
            "blocks": 2,
            "layers": 2,
            "gazemap_weight": 4e-4,  # The loss is a sum over the maps, which have far fewer pixels.
        },
    }
    default_recipe = "dpg"

    def __init__(
        self,
        *,
        eye_px: tuple[Size, Size] = (90, 150),
        stride: Size = 2,
        width: Size = 64,
        stacks: Size = 3,
        levels: Size = 4,
        stem_residuals: bool = True,
        growth_rate: Size = 8,
        blocks: Size = 5,
        layers: Size = 4,
        gazemap_weight: float = 1e-5,
        pretraining_steps: int = 0,
    ) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=resized(STANDARD_EYE, *eye_px))
        self.map_px = (-(-eye_px[0] // stride), -(-eye_px[1] // stride))
        self.gazemap_weight, self.pretraining_steps = gazemap_weight, pretraining_steps
        self.hourglasses = StackedHourglasses(2, width, stacks, levels, stride, stem_residuals)
        self.regressor = densenet(2, 2, growth_rate, blocks, layers)

    def forward(self, batch: Batch) -> Batch:
        logits = self.hourglasses(centred(batch["eye"])).float()
        # One softmax over both maps and all their pixels, as in the first author's code.
        log_gazemaps = logits.flatten(1).log_softmax(dim=1).reshape(logits.shape)
        return {"gaze_rad": self._read(log_gazemaps.exp()), "log_gazemaps": log_gazemaps}

    def _read(self, gazemaps: Tensor) -> Tensor:
        # Brought to a mean of one: as probabilities, they vary less than batch norm's epsilon.
        scaled = gazemaps * (2 * self.map_px[0] * self.map_px[1])
        gaze_rad: Tensor = self.regressor(scaled.contiguous(memory_format=torch.channels_last))
        return gaze_rad

    def loss(self, outputs: Batch, batch: Batch) -> Tensor:
        gaze = (outputs["gaze_rad"] - batch["gaze_rad"]).square().sum(dim=1)
        gazemap = -(draw_gazemaps(batch["gaze_rad"], *self.map_px) * outputs["log_gazemaps"]).sum(
            dim=(1, 2, 3)
        )
        return (gaze + self.gazemap_weight * gazemap).mean()

    def initialize(self) -> None:
        """Teach the regressor to read drawn gazemaps, as the paper proposes for future work."""
        optimizer = torch.optim.Adam(self.regressor.parameters(), 3e-3)
        device = next(self.parameters()).device
        for _ in range(self.pretraining_steps):
            gaze_rad = (torch.rand(32, 2, device=device) * 2 - 1) * SYNTHESIZED_RANGE_RAD
            gazemaps = draw_gazemaps(gaze_rad, *self.map_px)
            answers_rad = self._read(gazemaps / gazemaps.sum(dim=(1, 2, 3), keepdim=True))
            torch.autograd.backward(functional.mse_loss(answers_rad, gaze_rad))
            optimizer.step()
            optimizer.zero_grad()
