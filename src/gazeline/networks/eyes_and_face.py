"""What I2D-Net and AGE-Net share (Murthy and Biswas, CVPR Workshops 2021).

The paper's text gives no layer widths. These are a reconstruction that meets its parameter counts.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeline.errors import GazelineError
from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE
from gazeline.networks.base import Batch, GazeNetwork
from gazeline.networks.dilated_branch import EYE_DILATIONS, VGG_WIDTHS, Layout, Vectors
from gazeline.networks.layers import dense

EYES = ("left_eye", "right_eye")
LABEL_SCALE = 100

EYE = Layout((*VGG_WIDTHS, 64, 128, 128, 256, 256), EYE_DILATIONS, features=256)
FACE = Layout((*VGG_WIDTHS, 64, 64, 64, 64, 64), (3, 5, 7, 11), features=64)
SMALL_EYE = Layout((16, 16, 32, 32, 32, 32, 32, 32, 16), (1, 2, (2, 3), (3, 5)), features=96, stride=2)
SMALL_FACE = Layout((8, 8, 16, 16, 16, 16, 16, 16, 8), (1, 1, 2, 2), features=16, stride=6)


class EyesAndFace(GazeNetwork):
    """Vectors from both eyes and perhaps the face, joined by two dense layers."""

    default_recipe = "age-net"

    def __init__(self, eye: Layout, face: Layout | None, eye_vectors: int, imagenet: bool) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=STANDARD_EYE, both_eyes=True, face=STANDARD_FACE if face else None)
        self.eyes = Vectors(EYES, STANDARD_EYE, eye)
        self.face = None
        if face:
            is_vgg = (face.widths[:4], face.stride) == (VGG_WIDTHS, 1)
            if imagenet and not is_vgg:
                raise GazelineError(
                    f"`imagenet` needs a face layout that begins as VGG-16 does: {VGG_WIDTHS}"
                )
            self.face = Vectors(("face",), STANDARD_FACE, face, imagenet=imagenet if is_vgg else None)
        joined = eye_vectors * eye.features + (face.features if face else 0)
        self.gaze = nn.Sequential(dense(joined, eye.features, normalized=True), nn.Linear(eye.features, 2))

    def eye_features(self, batch: Batch) -> Tensor:
        """(batch, eye vectors, features)."""
        features: Tensor = self.eyes(batch)
        return features

    def face_features(self, batch: Batch) -> list[Tensor]:
        """(batch, 1, features), if there is a face."""
        return [self.face(batch)] if self.face else []

    def forward(self, batch: Batch) -> Batch:
        vectors = [self.eye_features(batch), *self.face_features(batch)]
        scaled = self.gaze(torch.cat([vector.flatten(1) for vector in vectors], dim=1))
        return {"gaze_rad": scaled.float() / LABEL_SCALE}

    def loss(self, outputs: Batch, batch: Batch) -> Tensor:
        return functional.mse_loss(outputs["gaze_rad"] * LABEL_SCALE, batch["gaze_rad"] * LABEL_SCALE)
