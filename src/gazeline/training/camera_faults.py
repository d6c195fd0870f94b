"""What real cameras and face trackers do to an eye patch. Rendered and real eyes get the same."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from gazeline.errors import GazelineError
from gazeline.networks.base import Batch

_JPEG_BLOCK_PX = 6


def augment(
    batch: Batch, *, shift_px: float = 2.6, zoom: float = 0.08, roll_deg: float = 3.0, strength: float = 1.0
) -> Batch:
    """Crop error with these deviations, then uneven light, blur, noise and compression, then equalization."""
    if "eye" not in batch or batch["eye"].shape[1] != 1:
        raise GazelineError("the camera_faults augmentation is for networks that take one grey eye")
    eyes = batch["eye"]
    roll_rad = math.radians(roll_deg) * torch.randn(len(eyes), device=eyes.device)
    eyes = _relight(_miscrop(eyes, shift_px, zoom, roll_rad) / 255, strength)
    eyes = _compress(_blur_and_noise(eyes, strength), strength)
    turned = {name: _roll_angles(batch[name], roll_rad) for name in ("gaze_rad", "head_rad")}
    return batch | turned | {"eye": _equalize(eyes)[:, None]}


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    """One number per picture."""
    return torch.empty(len(like), 1, 1, device=like.device).uniform_(low, high)


def _miscrop(eyes: Tensor, shift_px: float, zoom: float, roll_rad: Tensor) -> Tensor:
    """(batch, height, width) pictures, turned clockwise by `roll_rad`, moved and resized."""
    count, _, height, width = eyes.shape
    draws = torch.randn(4, count, device=eyes.device).clamp(-2.5, 2.5)
    size = torch.exp(zoom * (draws[0] - 0.3))
    cos, sin = size * roll_rad.cos(), size * roll_rad.sin()
    rows = [
        (cos, sin * height / width, 2 * shift_px / width * draws[1]),
        (-sin * width / height, cos * torch.exp(0.3 * zoom * draws[3]), 1.6 * shift_px / height * draws[2]),
    ]
    affine = torch.stack([torch.stack(row, dim=1) for row in rows], dim=1)
    places = functional.affine_grid(
        torch.eye(2, 3, device=eyes.device)[None], [1, 1, height, width], align_corners=False
    )
    grid = (affine @ functional.pad(places.view(-1, 2), (0, 1), value=1.0).T).transpose(1, 2)
    # A repeated border would leave streaks that give the shift away.
    return functional.grid_sample(
        eyes, grid.view(count, height, width, 2), padding_mode="reflection", align_corners=False
    )[:, 0]


def _roll_angles(pitch_yaw_rad: Tensor, roll_rad: Tensor) -> Tensor:
    """The angles of a picture that was turned clockwise."""
    pitch, yaw = pitch_yaw_rad.unbind(dim=1)
    left, up, ahead = pitch.cos() * yaw.sin(), pitch.sin(), pitch.cos() * yaw.cos()
    cos, sin = roll_rad.cos(), roll_rad.sin()
    return torch.stack([torch.asin(cos * up + sin * left), torch.atan2(cos * left - sin * up, ahead)], dim=1)


def _bells(places: Tensor, centres: Tensor, width_px: Tensor | float) -> Tensor:
    # The clamp keeps the tails out of denormal numbers, which are very slow.
    return torch.exp(-0.5 * ((places - centres) / width_px).square().clamp(max=40))


def _relight(eyes: Tensor, strength: float) -> Tensor:
    """Guess the tones from before equalization, and add side light, soft shadows and a patch of glare."""
    count, height, width = eyes.shape
    y_px, x_px = (torch.arange(size, device=eyes.device) for size in (height, width))
    # Skin fills most of a patch with few tones, so equalization stretched the bright half most.
    eyes = eyes + _uniform(eyes, 0, 0.85) * eyes * (1 - eyes) + _uniform(eyes, 0.05, 0.5)
    down = _bells(y_px[:, None], torch.linspace(0, height, 3, device=eyes.device), height / 3)
    across = _bells(x_px, torch.linspace(0, width, 4, device=eyes.device)[:, None], width / 4)
    shadows = torch.randn(count, 3, 4, device=eyes.device) * _uniform(eyes, 0, 0.2 * strength)
    side_light = _uniform(eyes, -0.6, 0.6) * _uniform(eyes, 0, strength) * (2 * x_px / width - 1)
    glare_y = _bells(y_px[:, None], _uniform(eyes, 0, height), _uniform(eyes, 1, 7))
    glare_x = _bells(x_px, _uniform(eyes, 0, width), _uniform(eyes, 1, 9))
    glare = _uniform(eyes, 0, 0.9) * (_uniform(eyes, 0, 1) < 0.15 * strength)
    return torch.baddbmm(eyes * (1 + side_light) * (1 + down @ shadows @ across), glare * glare_y, glare_x)


def _smooth(eyes: Tensor, width_px: Tensor) -> Tensor:
    """Blur each picture by its own amount, which differs a little between the axes, as motion does."""
    kernels = []
    for size in eyes.shape[1:]:
        places = torch.arange(size, device=eyes.device)
        profile = _bells(places, torch.zeros_like(width_px), width_px * _uniform(eyes, 0.8, 1.25))[:, 0]
        kernel = profile[:, (places - places[:, None]).abs()]
        kernels.append(kernel / kernel.sum(dim=2, keepdim=True))
    return kernels[0] @ eyes @ kernels[1].transpose(1, 2)


def _blur_and_noise(eyes: Tensor, strength: float) -> Tensor:
    """Noise enters before the blur, as it does in a small face that is enlarged, and again after it."""
    blur_px = 0.2 + 1.7 * strength * _uniform(eyes, 0, 1) ** 2.5
    noise = torch.randn_like(eyes)
    coarse, fine = (strength * _uniform(eyes, 0, 1) ** 3 * most for most in (0.07, 0.04))
    return torch.addcmul(
        _smooth(torch.addcmul(eyes, noise, coarse * (0.5 + blur_px)), blur_px), noise.roll(1, 0), fine
    )


def _compress(eyes: Tensor, strength: float) -> Tensor:
    """Round the block cosine transform of every fourth picture, as JPEG and video codecs do."""
    index = torch.arange(_JPEG_BLOCK_PX, device=eyes.device)
    cosines = functional.normalize(
        torch.cos(math.pi / _JPEG_BLOCK_PX * index[:, None] * (index + 0.5)), dim=1
    )
    down, across = (
        torch.block_diag(
            *[cosines] * (size // _JPEG_BLOCK_PX), torch.eye(size % _JPEG_BLOCK_PX, device=eyes.device)
        )  # type: ignore[no-untyped-call]
        for size in eyes.shape[1:]
    )
    step = 0.01 + _uniform(eyes[::4], 0, 0.15 * strength)
    eyes[::4] = down.T @ ((down @ eyes[::4] @ across.T / step).round() * step) @ across
    return eyes


def _equalize(eyes: Tensor) -> Tensor:
    """Histogram equalization to 0..255, as OpenCV does it."""
    flat = eyes.flatten(1)
    darkest, brightest = flat.amin(dim=1, keepdim=True), flat.amax(dim=1, keepdim=True)
    levels = ((flat - darkest) * (255 / (brightest - darkest + 1e-6))).long()
    counts = flat.new_zeros(len(flat), 256).scatter_add_(1, levels, flat.new_ones(1, 1).expand_as(flat))
    below = counts.cumsum(dim=1) - counts[:, :1]
    return (below * (255 / below[:, -1:].clamp(min=1))).gather(1, levels).view_as(eyes)
