"""The convolutions of VGG-16 (Simonyan and Zisserman, 2014), with or without their ImageNet weights."""

import os
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from gazeline.errors import GazelineError

HUB_MODEL = "timm/vgg16.tv_in1k"
LOCAL_FILE_VARIABLE = "GAZELINE_VGG16"
BLOCKS = ((64, 64), (128, 128), (256, 256, 256), (512, 512, 512), (512, 512, 512))


def imagenet_file() -> Path:
    """The file that the environment names, or else the one on Hugging Face, downloaded once."""
    if local := os.environ.get(LOCAL_FILE_VARIABLE):
        return Path(local)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(HUB_MODEL, "model.safetensors"))
    except Exception as error:  # The client lets through the errors of whichever HTTP library it uses.
        raise GazelineError(
            f"{HUB_MODEL}: could not be downloaded ({type(error).__name__}); set {LOCAL_FILE_VARIABLE} to a "
            "copy of its model.safetensors, or put `settings: {imagenet: false}` in the recipe"
        ) from error


class VggTrunk(nn.Module):
    """The first `blocks` blocks, on grey or RGB pictures from 0 to 255.

    Each of `pool_strides` puts a 2x2 max-pool after one block.
    """

    mean: Tensor
    deviation: Tensor

    def __init__(
        self, blocks: int, pool_strides: Sequence[int], *, imagenet: bool, ceil: bool = False
    ) -> None:
        super().__init__()
        self.imagenet = imagenet
        self.register_buffer("mean", 255 * torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))
        self.register_buffer("deviation", 255 * torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))
        # Numbered as in the ImageNet file.
        self.features = nn.Sequential()
        channels = 3
        for block, widths in enumerate(BLOCKS[:blocks]):
            for width in widths:
                convolution = nn.Conv2d(channels, width, 3, padding=1)
                # With torch's default scale, the signal would fade over 13 layers that have no batch norm.
                nn.init.kaiming_uniform_(convolution.weight, nonlinearity="relu")
                self.features.extend([convolution, nn.ReLU(inplace=True)])
                channels = width
            if block < len(pool_strides):
                self.features.append(nn.MaxPool2d(2, pool_strides[block], ceil_mode=ceil))

    def forward(self, pictures: Tensor) -> Tensor:
        features: Tensor = self.features((pictures - self.mean) / self.deviation)
        return features

    def load_imagenet(self) -> None:
        """Replace the random weights."""
        path = imagenet_file()
        try:
            with safe_open(path, "pt") as file:
                weights = {name: file.get_tensor(f"features.{name}") for name in self.features.state_dict()}
            self.features.load_state_dict(weights)
        except (OSError, SafetensorError, RuntimeError) as error:
            raise GazelineError(f"{path}: is not the model.safetensors of {HUB_MODEL}") from error
