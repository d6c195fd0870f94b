"""Smooth random changes of brightness and contrast across each eye, as glasses and side light make them."""

import torch
from torch.nn import functional

from gazeline.networks.base import Batch

KNOTS = (4, 6)


def augment(batch: Batch, *, strength: float = 0.25) -> Batch:
    """`strength` is the standard deviation of gain, and of offset as a share of half the range."""
    shaded = dict(batch)
    for name in ("eye", "left_eye", "right_eye"):
        if (eyes := batch.get(name)) is not None:
            knots = strength * torch.randn(len(eyes), 2, *KNOTS, device=eyes.device)
            fields = functional.interpolate(knots, eyes.shape[2:], mode="bilinear", align_corners=True)
            shaded[name] = eyes + (eyes - 128) * fields[:, :1] + 128 * fields[:, 1:]
    return shaded
