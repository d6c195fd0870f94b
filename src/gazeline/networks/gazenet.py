"""GazeNet (Zhang, Sugano, Fritz and Bulling, TPAMI 2017)."""

from typing import ClassVar

import torch
from torch import nn

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.layers import dense
from gazeline.networks.vgg_trunk import VggTrunk


class GazeNet(GazeNetwork):
    """ImageNet's VGG-16 on one eye, with head pose joined after the first dense layer."""

    variants: ClassVar[Variants] = {"gazenet": {}}

    def __init__(self, *, imagenet: bool = True) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=STANDARD_EYE, head_pose=True)
        self.eye = nn.Sequential(
            VggTrunk(5, (1, 1, 2, 2, 2), imagenet=imagenet), dense(512 * 4 * 7, 4096, dropout=0.5)
        )
        self.gaze = nn.Sequential(dense(4096 + 2, 4096, dropout=0.5), nn.Linear(4096, 2))

    def forward(self, batch: Batch) -> Batch:
        return {"gaze_rad": self.gaze(torch.cat([self.eye(batch["eye"]), batch["head_rad"]], dim=1))}
