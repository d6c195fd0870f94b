"""Stacked hourglasses (Newell, Yang and Deng, ECCV 2016), which turn a picture into smaller maps."""

from torch import Tensor, nn
from torch.nn import functional


def activated_convolution(before: int, after: int, kernel: int) -> nn.Sequential:
    """Batch norm, ReLU, then a convolution that keeps the size."""
    return nn.Sequential(
        nn.BatchNorm2d(before), nn.ReLU(inplace=True), nn.Conv2d(before, after, kernel, padding=kernel // 2)
    )


class Residual(nn.Module):
    """A pre-activation bottleneck."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            activated_convolution(before, after // 2, 1),
            activated_convolution(after // 2, after // 2, 3),
            activated_convolution(after // 2, after, 1),
        )
        self.skip = nn.Identity() if before == after else nn.Conv2d(before, after, 1)

    def forward(self, features: Tensor) -> Tensor:
        summed: Tensor = self.branch(features) + self.skip(features)
        return summed


class Hourglass(nn.Module):
    """Features at this size, plus those of a smaller hourglass at half of it."""

    def __init__(self, width: int, levels: int) -> None:
        super().__init__()
        self.upper = Residual(width, width)
        self.lower = nn.Sequential(
            nn.MaxPool2d(2, ceil_mode=True),
            Residual(width, width),
            Hourglass(width, levels - 1) if levels > 1 else Residual(width, width),
            Residual(width, width),
        )

    def forward(self, features: Tensor) -> Tensor:
        lower = self.lower(features)
        summed: Tensor = self.upper(features) + functional.interpolate(
            lower, features.shape[2:], mode="bilinear", align_corners=True
        )
        return summed


class StackedHourglasses(nn.Module):
    """Each hourglass passes its maps and features to the next. Only the last maps are returned."""

    def __init__(
        self, maps: int, width: int, stacks: int, levels: int, stride: int, stem_residuals: bool
    ) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(1, width, 7, stride, 3), nn.BatchNorm2d(width), nn.ReLU(inplace=True)
        )
        if stem_residuals:
            self.stem.extend([Residual(width, 2 * width), Residual(2 * width, width)])
        self.stacks = nn.ModuleList(
            nn.Sequential(
                Hourglass(width, levels),
                Residual(width, width),
                nn.Conv2d(width, width, 1),
                nn.BatchNorm2d(width),
                nn.ReLU(inplace=True),
            )
            for _ in range(stacks)
        )
        self.to_maps = nn.ModuleList(nn.Conv2d(width, maps, 1) for _ in range(stacks))
        self.from_maps = nn.ModuleList(nn.Conv2d(maps, width, 1) for _ in range(stacks - 1))

    def forward(self, pictures: Tensor) -> Tensor:
        carried = self.stem(pictures)
        for index, from_maps in enumerate(self.from_maps):
            features = self.stacks[index](carried)
            carried = carried + features + from_maps(self.to_maps[index](features))
        logits: Tensor = self.to_maps[-1](self.stacks[-1](carried))
        return logits
