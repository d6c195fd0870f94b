"""The network of the shipped weights."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE
from gazeline.networks.base import Batch, GazeNetwork

_ANGLE_SCALE_RAD = 0.3
_TYPICAL_ERROR_RAD = 0.08
_HEAD_NOISE_RAD = 0.08
_UNKNOWN_HEAD_SHARE = 0.35
_IRIS_HIDDEN_BELOW_OPENNESS = 0.25
_LARGEST_ACTIVATION = 4.0
"""Rare peaks of three times this would take most of the range of 8 bits."""

_NUDGED_ONE_IN = 5
_NUDGE_PX = 1.2
_NUDGE_ZOOM = 0.02


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.SiLU(), nn.Hardtanh(-1, _LARGEST_ACTIVATION)]


def _length(angles_rad: Tensor) -> Tensor:
    return (angles_rad.square().sum(dim=1) + 1e-5).sqrt()


def _nudged(eyes: Tensor) -> Tensor:
    """The pictures, moved and resized a little, as trembling landmarks do."""
    count, _, height, width = eyes.shape
    across, down, zoom = torch.randn(3, count, 1, device=eyes.device)
    size, zero = 1 + _NUDGE_ZOOM * zoom, torch.zeros_like(zoom)
    affine = torch.cat(
        [size, zero, 2 * _NUDGE_PX / width * across, zero, size, 2 * _NUDGE_PX / height * down], 1
    )
    with torch.autocast(eyes.device.type, enabled=False):
        grid = functional.affine_grid(affine.view(count, 2, 3), list(eyes.shape), align_corners=False)
        return functional.grid_sample(eyes.float(), grid, padding_mode="reflection", align_corners=False)


class CompactEye(GazeNetwork):
    """A plain stack of convolutions on one eye; it also gives its expected error and the eye's openness.

    It blurs before each stride, and its activation is smooth. With plain strides and ReLU, the answer
    swings by degrees as the eye moves by a pixel or two.
    """

    variants: ClassVar[dict[str, dict[str, Any]]] = {"compact-eye": {}}

    def __init__(
        self,
        *,
        stages: tuple[tuple[int, ...], ...] = ((32, 32), (64, 64), (96, 96, 128)),
        hidden: int = 128,
        pair_weight: float = 0.0,
        steadiness_weight: float = 0.0,
    ) -> None:
        """Each stage halves the picture, and lists its layers' widths. `pair_weight` needs `pair_looks`."""
        super().__init__()
        self.inputs = NetworkInputs(eye=STANDARD_EYE, head_pose=True, head_pose_optional=True)
        self.pair_weight, self.steadiness_weight = pair_weight, steadiness_weight
        layers: list[nn.Module] = []
        channels = 1
        for widths in stages:
            layers += [nn.AvgPool2d(3, stride=2, padding=1)] if layers else []
            for width in widths:
                layers += (
                    _convolution(channels, width) if layers else _convolution(1, width, size=5, stride=2)
                )
                channels = width
        self.features = nn.Sequential(*layers)
        self.from_eye = nn.Linear(channels, hidden)
        self.from_head = nn.Linear(2, hidden, bias=False)
        self.answer = nn.Linear(hidden, 4)

    def forward(self, batch: Batch) -> Batch:
        eyes, head_clue = batch["eye"], self._head_clue(batch["head_rad"])
        if not (self.training and self.steadiness_weight):
            return self._read(eyes, head_clue)
        count, some = len(eyes), slice(-(-len(eyes) // _NUDGED_ONE_IN))
        outputs = self._read(torch.cat([eyes, _nudged(eyes[some])]), torch.cat([head_clue, head_clue[some]]))
        nudged = {"nudged_gaze_rad": outputs["gaze_rad"][count:]}
        return {name: output[:count] for name, output in outputs.items()} | nudged

    def _read(self, eyes: Tensor, head_clue: Tensor) -> Batch:
        blurred = functional.avg_pool2d(functional.avg_pool2d(eyes, 2, stride=1), 2, stride=1)
        features = self.features(blurred / 127.5 - 1)
        # Half precision would round the angles to a few tenths of a degree.
        with torch.autocast(features.device.type, enabled=False):
            hidden = self.from_eye(features.float().mean(dim=(2, 3))) + self.from_head(head_clue)
            answer = self.answer(functional.relu(hidden))
        return {
            "gaze_rad": _ANGLE_SCALE_RAD * answer[:, :2],
            "error_rad": _TYPICAL_ERROR_RAD * answer[:, 2].exp(),
            "openness": answer[:, 3].sigmoid(),
        }

    def _head_clue(self, head_rad: Tensor) -> Tensor:
        """The head's yaw, and whether it is known. Pitch is left out: each face model has its own zero."""
        yaw_rad = head_rad[:, 1:].float()
        # NaN fails any comparison.
        known = head_rad.abs().sum(dim=1, keepdim=True) < 2 * torch.pi
        if self.training:
            yaw_rad = yaw_rad + _HEAD_NOISE_RAD * torch.randn_like(yaw_rad)
            known &= torch.rand_like(yaw_rad) > _UNKNOWN_HEAD_SHARE
        return torch.cat([torch.where(known, yaw_rad / _ANGLE_SCALE_RAD, 0), known.float()], dim=1)

    def loss(self, outputs: Batch, batch: Batch) -> Tensor:
        """The angular error, the likelihood of that error, and the error of openness where it is known."""
        pitch_rad = batch["gaze_rad"][:, 0]
        miss_rad = (outputs["gaze_rad"] - batch["gaze_rad"]) * torch.stack(
            [torch.ones_like(pitch_rad), pitch_rad.cos()], dim=1
        )
        error_rad = _length(miss_rad)
        openness = batch["openness"].nan_to_num(1.0)
        visible = (openness / _IRIS_HIDDEN_BELOW_OPENNESS).clamp(0.1, 1)
        # This is least where the expected error is the mean of the real one.
        surprise = error_rad.detach() / outputs["error_rad"] + outputs["error_rad"].log()
        openness_miss = (outputs["openness"] - openness).abs() * batch["openness"].isfinite()
        # The side outputs keep their share of the loss, however much the pairs weigh.
        loss = (visible * error_rad + (1 + self.pair_weight) * (surprise / 60 + openness_miss / 10)).mean()
        if self.pair_weight:
            # Two looks of one eye should miss alike: that part of the error is what calibration removes.
            unlike_rad = _length(miss_rad[::2] - miss_rad[1::2])
            loss = loss + self.pair_weight * (torch.minimum(visible[::2], visible[1::2]) * unlike_rad).mean()
        if (nudged_rad := outputs.get("nudged_gaze_rad")) is not None:
            some = slice(len(nudged_rad))
            tremble_rad = _length(nudged_rad - outputs["gaze_rad"][some])
            loss = loss + self.steadiness_weight * (visible[some] * tremble_rad).mean()
        return loss
