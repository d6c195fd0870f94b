"""iTracker (Krafka et al., CVPR 2016), giving angles in place of a point on the screen."""

from typing import ClassVar

import torch
from torch import nn

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.layers import centred, dense, resized

TRUNK_FEATURES = 64 * 12 * 12


def _trunk() -> nn.Sequential:
    return nn.Sequential(
        *(nn.Conv2d(3, 96, 11, 4), nn.ReLU(), nn.MaxPool2d(3, 2), nn.LocalResponseNorm(5)),
        *(nn.Conv2d(96, 256, 5, 1, 2, groups=2), nn.ReLU(), nn.MaxPool2d(3, 2), nn.LocalResponseNorm(5)),
        *(nn.Conv2d(256, 384, 3, 1, 1), nn.ReLU()),
        *(nn.Conv2d(384, 64, 1), nn.ReLU()),
    )


class ITracker(GazeNetwork):
    """Both eyes, the face, and a mask of the face's place in the frame."""

    variants: ClassVar[Variants] = {"itracker": {}}

    def __init__(self) -> None:
        super().__init__()
        eye, face = (resized(spec, 224, 224, colour=True) for spec in (STANDARD_EYE, STANDARD_FACE))
        self.inputs = NetworkInputs(eye=eye, both_eyes=True, face=face, face_grid=True)
        self.eye = _trunk()
        self.eyes = dense(2 * TRUNK_FEATURES, 128)
        self.face = nn.Sequential(_trunk(), dense(TRUNK_FEATURES, 128, 64))
        self.grid = dense(625, 256, 128)
        self.gaze = nn.Sequential(dense(128 + 64 + 128, 128), nn.Linear(128, 2))

    def forward(self, batch: Batch) -> Batch:
        eyes = torch.cat([self.eye(centred(batch[name])) for name in ("left_eye", "right_eye")], dim=1)
        parts = [self.eyes(eyes), self.face(centred(batch["face"])), self.grid(batch["face_grid"])]
        return {"gaze_rad": self.gaze(torch.cat(parts, dim=1))}
