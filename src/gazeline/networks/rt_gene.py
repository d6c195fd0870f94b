"""RT-GENE (Fischer, Chang and Demiris, ECCV 2018)."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE
from gazeline.networks.base import Batch, GazeNetwork, Size, Variants
from gazeline.networks.layers import dense, resized
from gazeline.networks.vgg_trunk import VggTrunk


class _Member(nn.Module):
    def __init__(self, imagenet: bool) -> None:
        super().__init__()
        self.left, self.right = (
            nn.Sequential(
                VggTrunk(5, (2, 2, 2, 2, 2), imagenet=imagenet),
                *(nn.AdaptiveAvgPool2d(1), nn.Flatten()),
                *(nn.Linear(512, 1024), nn.BatchNorm1d(1024), nn.ReLU()),
            )
            for _ in range(2)
        )
        self.eyes = nn.Linear(2048, 512)
        self.gaze = nn.Sequential(nn.BatchNorm1d(514), nn.ReLU(), dense(514, 256), nn.Linear(256, 2))

    def forward(self, batch: Batch) -> Tensor:
        eyes = self.eyes(torch.cat([self.left(batch["left_eye"]), self.right(batch["right_eye"])], dim=1))
        gaze_rad: Tensor = self.gaze(torch.cat([eyes, batch["head_rad"]], dim=1))
        return gaze_rad


class RtGene(GazeNetwork):
    """A VGG-16 for each eye, with head pose; alone, or the mean of several."""

    variants: ClassVar[Variants] = {"rt-gene": {}, "rt-gene-ensemble": {"members": 4}}
    default_recipe = "rt-gene"

    def __init__(self, *, members: Size = 1, imagenet: bool = True) -> None:
        super().__init__()
        eye = resized(STANDARD_EYE, 36, 60, colour=True)
        self.inputs = NetworkInputs(eye=eye, both_eyes=True, head_pose=True)
        self.members = nn.ModuleList(_Member(imagenet) for _ in range(members))

    def forward(self, batch: Batch) -> Batch:
        members_rad = torch.stack([member(batch) for member in self.members])
        return {"gaze_rad": members_rad.mean(dim=0), "members_rad": members_rad}

    def loss(self, outputs: Batch, batch: Batch) -> Tensor:
        # Each member answers for itself, so that they learn apart.
        return (outputs["members_rad"] - batch["gaze_rad"]).square().sum(dim=(0, 2)).mean()
