"""The nine-layer branch that Dilated-Net, I2D-Net and AGE-Net apply to an eye or a face."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gazeline.geometry.patches import PatchSpec
from gazeline.networks.base import Batch, Size
from gazeline.networks.layers import centred, dense
from gazeline.networks.vgg_trunk import VggTrunk

Dilation = int | tuple[int, int]  # Not `Size`: msgspec 0.23 crashes on a bounded int beside a fixed tuple.
Dilations = tuple[Dilation, Dilation, Dilation, Dilation]
EYE_DILATIONS: Dilations = ((2, 2), (3, 3), (4, 5), (5, 11))
VGG_WIDTHS = (64, 64, 128, 128)


@dataclass(frozen=True)
class Layout:
    """Layers 1 to 4 are 3x3, with a pool after the second; 5 is 1x1; 6 to 9 are 3x3 and dilated."""

    widths: tuple[Size, Size, Size, Size, Size, Size, Size, Size, Size]
    dilations: Dilations
    features: Size
    """The length of the vector that follows."""
    stride: Size = 1
    """Of the first layer, whose kernel grows with it."""
    more_pools_after: tuple[int, ...] = ()
    padded: bool = True
    """Whether the dilated layers keep the size."""


class DilatedBranch(nn.Module):
    """From pictures to `size` numbers. With `imagenet` not None, layers 1 to 4 are those of VGG-16."""

    def __init__(self, spec: PatchSpec, layout: Layout, *, imagenet: bool | None = None) -> None:
        super().__init__()
        self.vgg = None if imagenet is None else VggTrunk(2, (2,), imagenet=imagenet)
        self.layers = nn.Sequential()
        channels, height, width = 1, -(-spec.height_px // layout.stride), -(-spec.width_px // layout.stride)
        for number, after in enumerate(layout.widths, start=1):
            in_vgg = self.vgg is not None and number <= 4
            if not in_vgg:
                convolution = _convolution(number, channels, after, layout)
                self.layers.extend([convolution, nn.ReLU(inplace=True), nn.BatchNorm2d(after)])
                if number > 5 and not layout.padded:
                    height, width = height - 2 * convolution.dilation[0], width - 2 * convolution.dilation[1]
            if number == 2 or number in layout.more_pools_after:
                height, width = height // 2, width // 2
                if not (in_vgg and number == 2):
                    self.layers.append(nn.MaxPool2d(2))
            channels = after
        self.size = channels * height * width

    def forward(self, pictures: Tensor) -> Tensor:
        features: Tensor = self.layers(self.vgg(pictures) if self.vgg else centred(pictures))
        return features.permute(0, 2, 3, 1).flatten(1)  # Channels last, which spares a copy.


def _convolution(number: int, before: int, after: int, layout: Layout) -> nn.Conv2d:
    if number == 1:
        return nn.Conv2d(before, after, 2 * layout.stride + 1, layout.stride, padding=layout.stride)
    if number <= 5:
        return nn.Conv2d(before, after, 1) if number == 5 else nn.Conv2d(before, after, 3, padding=1)
    dilation = layout.dilations[number - 6]
    return nn.Conv2d(before, after, 3, padding=dilation if layout.padded else 0, dilation=dilation)


class Vectors(nn.Module):
    """One branch for the named pictures, which share its convolutions; each has a dense layer of its own."""

    def __init__(
        self,
        names: tuple[str, ...],
        spec: PatchSpec,
        layout: Layout,
        *,
        attention: bool = False,
        imagenet: bool | None = None,
    ) -> None:
        super().__init__()
        self.names = names
        self.branch = DilatedBranch(spec, layout, imagenet=imagenet)
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(self.branch.size, layout.features), nn.Sigmoid())
            if attention
            else dense(self.branch.size, layout.features, normalized=True)
            for _ in names
        )

    def forward(self, batch: Batch) -> Tensor:
        """(batch, pictures, features)."""
        # One pass for all, so that batch norm treats the eyes alike.
        features = self.branch(torch.cat([batch[name] for name in self.names]))
        features = features.reshape(len(self.names), -1, self.branch.size)
        return torch.stack(
            [head(each) for head, each in zip(self.heads, features.unbind(), strict=True)], dim=1
        )
