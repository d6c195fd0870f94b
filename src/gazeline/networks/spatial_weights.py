"""The spatial-weights network (Zhang, Sugano, Fritz and Bulling, CVPR Workshops 2017)."""

from typing import ClassVar

from torch import Tensor, nn
from torch.nn import functional

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_FACE
from gazeline.networks.base import Batch, GazeNetwork, Variants
from gazeline.networks.layers import centred, dense, resized

CHANNELS = 256


class SpatialWeights(GazeNetwork):
    """AlexNet on the whole face, with a learned map that weighs its regions."""

    variants: ClassVar[Variants] = {"spatial-weights": {}}

    def __init__(self) -> None:
        super().__init__()
        self.inputs = NetworkInputs(face=resized(STANDARD_FACE, 448, 448, colour=True))
        self.trunk = nn.Sequential(
            *(nn.Conv2d(3, 64, 11, 4, 2), nn.ReLU(), nn.MaxPool2d(3, 2)),
            *(nn.Conv2d(64, 192, 5, 1, 2), nn.ReLU(), nn.MaxPool2d(3, 2)),
            *(nn.Conv2d(192, 384, 3, 1, 1), nn.ReLU()),
            *(nn.Conv2d(384, 256, 3, 1, 1), nn.ReLU()),
            *(nn.Conv2d(256, CHANNELS, 3, 1, 1), nn.ReLU(), nn.MaxPool2d(3, 2)),
        )
        self.weights = nn.Sequential()
        for width, deviation, bias in ((CHANNELS, 0.01, 0.1), (CHANNELS, 0.01, 0.1), (1, 0.001, 1.0)):
            convolution = nn.Conv2d(CHANNELS, width, 1)
            assert convolution.bias is not None
            nn.init.normal_(convolution.weight, std=deviation)
            nn.init.constant_(convolution.bias, bias)
            self.weights.extend([convolution, nn.ReLU()])
        self.gaze = nn.Sequential(dense(CHANNELS * 13 * 13, 4096, 4096, dropout=0.5), nn.Linear(4096, 2))

    def forward(self, batch: Batch) -> Batch:
        features = self.trunk(centred(batch["face"]))
        weights = self.weights(features)
        if weights.requires_grad:  # The map takes the mean of the channels' gradients, not their sum.
            weights.register_hook(lambda gradient: gradient / CHANNELS)
        return {"gaze_rad": self.gaze(features * weights)}

    def loss(self, outputs: Batch, batch: Batch) -> Tensor:
        return functional.l1_loss(outputs["gaze_rad"], batch["gaze_rad"])
