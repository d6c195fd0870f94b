"""The multimodal LeNet of Zhang, Sugano, Fritz and Bulling (CVPR 2015)."""

from typing import ClassVar

import torch
from torch import nn

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.layers import centred, dense


class LeNet(GazeNetwork):
    """Two convolutions on one eye, with head pose joined before the last layer."""

    variants: ClassVar[Variants] = {"lenet": {}}

    def __init__(self, *, head_pose: bool = True) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=STANDARD_EYE, head_pose=head_pose)
        self.features = nn.Sequential(
            nn.Conv2d(1, 20, 5),
            nn.MaxPool2d(2),
            nn.Conv2d(20, 50, 5),
            nn.MaxPool2d(2),
            dense(50 * 6 * 12, 500),
        )
        self.gaze = nn.Linear(500 + 2 * head_pose, 2)

    def forward(self, batch: Batch) -> Batch:
        features = self.features(centred(batch["eye"]))
        if self.inputs.head_pose:
            features = torch.cat([features, batch["head_rad"]], dim=1)
        return {"gaze_rad": self.gaze(features)}
