"""AlexNet as Park, Spurr and Hilliges adapt it to one eye (ECCV 2018, appendix A)."""

from typing import ClassVar

from torch import nn

from gazeline.estimation.record import NetworkInputs
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.layers import LARGE_EYE, centred, dense


class AlexNet(GazeNetwork):
    """Five convolutions and two wide dense layers on one eye."""

    variants: ClassVar[Variants] = {"alexnet": {}}

    def __init__(self) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=LARGE_EYE)
        self.layers = nn.Sequential(
            *(nn.Conv2d(1, 96, 9, 2, 4), nn.ReLU(), nn.LocalResponseNorm(5), nn.MaxPool2d(3, 2, 1)),
            *(nn.Conv2d(96, 256, 5, 1, 2), nn.ReLU(), nn.LocalResponseNorm(5), nn.MaxPool2d(3, 2, 1)),
            *(nn.Conv2d(256, 384, 3, 1, 1), nn.ReLU()),
            *(nn.Conv2d(384, 384, 3, 1, 1), nn.ReLU()),
            *(nn.Conv2d(384, 256, 3, 1, 1), nn.ReLU(), nn.MaxPool2d(3, 2, 1)),
            dense(256 * 6 * 10, 4096, 4096, dropout=0.5),
            nn.Linear(4096, 2),
        )

    def forward(self, batch: Batch) -> Batch:
        return {"gaze_rad": self.layers(centred(batch["eye"]))}
