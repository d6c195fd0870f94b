"""VGG-16 as Park, Spurr and Hilliges adapt it to one eye (ECCV 2018, appendix A)."""

from typing import ClassVar

from torch import nn

from gazeline.estimation.record import NetworkInputs
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.layers import LARGE_EYE, dense
from gazeline.networks.vgg_trunk import VggTrunk


class Vgg16(GazeNetwork):
    """Thirteen convolutions and two wide dense layers on one eye."""

    variants: ClassVar[Variants] = {"vgg16": {}}
    default_recipe = "alexnet"

    def __init__(self, *, imagenet: bool = False) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=LARGE_EYE)
        self.layers = nn.Sequential(
            VggTrunk(5, (1, 2, 2, 2, 2), imagenet=imagenet, ceil=True),
            nn.Dropout(0.5),
            dense(512 * 6 * 10, 4096, dropout=0.5),
            dense(4096, 4096),
            nn.Linear(4096, 2),
        )

    def forward(self, batch: Batch) -> Batch:
        return {"gaze_rad": self.layers(batch["eye"])}
