"""I2D-Net (Murthy and Biswas, CVPR Workshops 2021, section 3)."""

from dataclasses import replace
from typing import ClassVar

from torch import Tensor

from gazeline.networks.base import Batch, Variants
from gazeline.networks.dilated_branch import Layout
from gazeline.networks.eyes_and_face import EYE, FACE, SMALL_EYE, SMALL_FACE, EyesAndFace

I2D_FACE = replace(FACE, dilations=(2, 3, 5, 11))


class I2DNet(EyesAndFace):
    """Reads gaze from the difference between the eyes' features, and from the face."""

    variants: ClassVar[Variants] = {
        "i2d-net": {},
        "i2d-net-no-difference": {"difference": False},
        "i2d-net-eyes-only": {"face": None},
        "i2d-net-small": {"eye": SMALL_EYE, "face": SMALL_FACE, "imagenet": False},
    }

    def __init__(
        self,
        *,
        difference: bool = True,
        eye: Layout = EYE,
        face: Layout | None = I2D_FACE,
        imagenet: bool = True,
    ) -> None:
        super().__init__(eye, face, 1 if difference else 2, imagenet)
        self.difference = difference

    def eye_features(self, batch: Batch) -> Tensor:
        eyes = super().eye_features(batch)
        return (eyes[:, :1] - eyes[:, 1:]).abs() if self.difference else eyes
