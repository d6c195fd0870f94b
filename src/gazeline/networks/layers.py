"""Small pieces that several networks share."""

from itertools import pairwise

from torch import Tensor, nn

from gazeline.geometry.patches import STANDARD_EYE, PatchSpec


def resized(spec: PatchSpec, height_px: int, width_px: int, *, colour: bool = False) -> PatchSpec:
    """The same view with other pixels. Colour pictures are not equalized."""
    focal_px = spec.focal_px * width_px / spec.width_px
    return PatchSpec(height_px, width_px, focal_px, spec.distance_mm, colour, equalized=not colour)


LARGE_EYE = resized(STANDARD_EYE, 90, 150)


def centred(pictures: Tensor) -> Tensor:
    """From 0..255 to -1..1."""
    return pictures / 127.5 - 1


def dense(*widths: int, normalized: bool = False, dropout: float = 0.0) -> nn.Sequential:
    """Flatten, then hidden layers from the first width to the last: linear, ReLU, batch norm, dropout."""
    layers: list[nn.Module] = [nn.Flatten()]
    for before, after in pairwise(widths):
        layers += [nn.Linear(before, after), nn.ReLU()]
        layers += [nn.BatchNorm1d(after)] if normalized else []
        layers += [nn.Dropout(dropout)] if dropout else []
    return nn.Sequential(*layers)
