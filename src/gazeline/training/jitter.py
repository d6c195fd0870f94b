"""Shifting and scaling pictures at random, as errors of the face's landmarks do. Labels stay as they are."""

import torch
from torch.nn import functional

from gazeline.networks.base import Batch


def augment(batch: Batch, *, shift: float = 0.05, scale: float = 0.05, face: bool = False) -> Batch:
    """`shift` and `scale` are standard deviations, as shares of the size; draws end at twice that."""
    moved = dict(batch)
    for name in ("eye", "left_eye", "right_eye", *["face"] * face):
        if (pictures := batch.get(name)) is None:
            continue
        count, _, height, width = pictures.shape
        zoom, across, down = torch.nn.init.trunc_normal_(pictures.new_empty(3, count, 1, 1))
        # The grid runs from -1 to 1, so a share of the size counts double.
        x = (2 * torch.arange(width, device=zoom.device) + 1) / width - 1
        y = (2 * torch.arange(height, device=zoom.device)[:, None] + 1) / height - 1
        x, y = x * (1 + scale * zoom) + 2 * shift * across, y * (1 + scale * zoom) + 2 * shift * down
        grid = torch.stack([x.expand(-1, height, -1), y.expand(-1, -1, width)], dim=-1)
        moved[name] = functional.grid_sample(pictures, grid, padding_mode="border", align_corners=False)
    return moved
