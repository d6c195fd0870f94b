"""AGE-Net (Murthy and Biswas, CVPR Workshops 2021, section 3)."""

from dataclasses import replace
from typing import ClassVar

from torch import Tensor

from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE
from gazeline.networks.base import Batch, Variants
from gazeline.networks.dilated_branch import VGG_WIDTHS, Layout, Vectors
from gazeline.networks.eyes_and_face import EYE, EYES, FACE, SMALL_EYE, SMALL_FACE, EyesAndFace

ATTENTION = replace(EYE, widths=(*VGG_WIDTHS, 64, 64, 64, 64, 64))
SMALL_ATTENTION = replace(SMALL_EYE, widths=(8, 8, 16, 16, 16, 16, 16, 16, 8), stride=3)


class AGENet(EyesAndFace):
    """Weighs each eye's features by an attention branch that reads the same eye, and adds the face."""

    variants: ClassVar[Variants] = {
        "age-net": {},
        "age-net-no-attention": {"attention": None},
        "age-net-eyes-only": {"face": None},
        "age-net-no-dilation": {"dilated": False},
        "age-net-face-attention": {"face_attention": True},
        "age-net-small": {
            "eye": SMALL_EYE,
            "face": SMALL_FACE,
            "attention": SMALL_ATTENTION,
            "imagenet": False,
        },
    }

    def __init__(
        self,
        *,
        attention: Layout | None = ATTENTION,
        face_attention: bool = False,
        dilated: bool = True,
        eye: Layout = EYE,
        face: Layout | None = FACE,
        imagenet: bool = True,
    ) -> None:
        if not dilated:
            eye = replace(eye, dilations=(1, 1, 1, 1), more_pools_after=(7, 8))
            face = face and replace(face, dilations=(1, 1, 1, 1), more_pools_after=(4, 6, 8))
        super().__init__(eye, face, 2, imagenet)
        self.eye_attention = self.face_attention = None
        if attention:
            layout = replace(attention, features=eye.features)
            self.eye_attention = Vectors(EYES, STANDARD_EYE, layout, attention=True)
        if face and face_attention:
            self.face_attention = Vectors(("face",), STANDARD_FACE, face, attention=True)

    def eye_features(self, batch: Batch) -> Tensor:
        eyes = super().eye_features(batch)
        return eyes * self.eye_attention(batch) if self.eye_attention else eyes

    def face_features(self, batch: Batch) -> list[Tensor]:
        faces = super().face_features(batch)
        return [face * self.face_attention(batch) for face in faces] if self.face_attention else faces
