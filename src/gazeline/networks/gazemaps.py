"""Gazemaps: an eyeball and its iris, projected (Park, Spurr and Hilliges, ECCV 2018, section 3)."""

import math

import torch
from torch import Tensor

EYEBALL_DIAMETER_OVER_HEIGHT = 1.2


def draw_gazemaps(gaze_rad: Tensor, height_px: int, width_px: int) -> Tensor:
    """(batch, 2, height, width) of 0 and 1: the iris, then the eyeball."""
    radius_px = EYEBALL_DIAMETER_OVER_HEIGHT * height_px / 2
    pitch, yaw = gaze_rad[:, 0, None, None], gaze_rad[:, 1, None, None]
    # In eyeball radii from the centre.
    x = (torch.arange(width_px, device=gaze_rad.device) + 0.5 - width_px / 2) / radius_px
    y = (torch.arange(height_px, device=gaze_rad.device)[:, None] + 0.5 - height_px / 2) / radius_px
    toward_x, toward_y = -yaw.sin() * pitch.cos(), -pitch.sin()
    # The iris is half as wide as the eyeball, so its plane lies at cos 30 degrees of the radius.
    from_x, from_y = x - math.sqrt(3) / 2 * toward_x, y - math.sqrt(3) / 2 * toward_y
    # Lifted back onto that plane, the ellipse is a disc.
    depth = (from_x * toward_x + from_y * toward_y) / (pitch.cos() * yaw.cos())
    iris = from_x**2 + from_y**2 + depth**2 <= 0.5**2
    return torch.stack([iris, (x**2 + y**2 <= 1).expand_as(iris)], dim=1).float()
