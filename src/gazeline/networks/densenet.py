"""A DenseNet with bottlenecks and compression (Huang et al., CVPR 2017), without a stem."""

import torch
from torch import Tensor, nn

from gazeline.networks.hourglass import activated_convolution


class DenseLayer(nn.Module):
    """Adds `growth_rate` channels to its input."""

    def __init__(self, channels: int, growth_rate: int) -> None:
        super().__init__()
        bottleneck = min(channels, 4 * growth_rate)
        self.new = nn.Sequential(
            activated_convolution(channels, bottleneck, 1), activated_convolution(bottleneck, growth_rate, 3)
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([features, self.new(features)], dim=1)


def densenet(channels: int, outputs: int, growth_rate: int, blocks: int, layers: int) -> nn.Sequential:
    """From maps of this many channels to a vector."""
    stages: list[nn.Module] = []
    for block in range(blocks):
        if block:
            stages += [activated_convolution(channels, channels // 2, 1), nn.AvgPool2d(2)]
            channels //= 2
        for _ in range(layers):
            stages.append(DenseLayer(channels, growth_rate))
            channels += growth_rate
    stages += [nn.BatchNorm2d(channels), nn.ReLU(inplace=True), nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    return nn.Sequential(*stages, nn.Linear(channels, outputs))
