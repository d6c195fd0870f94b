"""Dilated-Net (Chen and Shi, ACCV 2018)."""

from typing import ClassVar

import torch
from torch import nn

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.dilated_branch import EYE_DILATIONS, VGG_WIDTHS, DilatedBranch, Layout
from gazeline.networks.layers import dense, resized
from gazeline.networks.vgg_trunk import VggTrunk

EYE = Layout((*VGG_WIDTHS, 64, 64, 64, 128, 128), EYE_DILATIONS, features=256, padded=False)


class DilatedNet(GazeNetwork):
    """Dilated convolutions on both eyes, and ordinary ones on the face."""

    variants: ClassVar[Variants] = {"dilated-net": {}}

    def __init__(self, *, imagenet: bool = True) -> None:
        super().__init__()
        eye = resized(STANDARD_EYE, 64, 96)
        self.inputs = NetworkInputs(eye=eye, both_eyes=True, face=resized(STANDARD_FACE, 96, 96))
        branch = DilatedBranch(eye, EYE, imagenet=imagenet)
        self.eye = nn.Sequential(branch, dense(branch.size, EYE.features, normalized=True, dropout=0.5))
        self.face = nn.Sequential(
            VggTrunk(3, (2, 2), imagenet=imagenet),
            *(nn.Conv2d(256, 64, 1), nn.BatchNorm2d(64), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(64, 64, 3, padding=1), nn.BatchNorm2d(64), nn.ReLU()),
            *(nn.Conv2d(64, 64, 3, padding=1), nn.BatchNorm2d(64), nn.ReLU(), nn.MaxPool2d(2)),
            dense(64 * 6 * 6, 256, 32, normalized=True, dropout=0.5),
        )
        self.gaze = nn.Sequential(dense(544, 256, normalized=True, dropout=0.5), nn.Linear(256, 2))

    def forward(self, batch: Batch) -> Batch:
        # One pass for both eyes, so that batch norm treats them alike.
        eyes = self.eye(torch.cat([batch["left_eye"], batch["right_eye"]])).reshape(2, -1, EYE.features)
        return {"gaze_rad": self.gaze(torch.cat([*eyes.unbind(), self.face(batch["face"])], dim=1))}
