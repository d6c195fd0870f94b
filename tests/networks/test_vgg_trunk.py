import pytest
import torch
from safetensors.torch import save_file

from gazeline.errors import GazelineError
from gazeline.networks.registry import build_network
from gazeline.networks.vgg_trunk import LOCAL_FILE_VARIABLE, VggTrunk, imagenet_file


def test_a_local_file_fills_every_trunk(tmp_path, monkeypatch):
    source = VggTrunk(3, (2, 2), imagenet=False)
    save_file(source.state_dict(), tmp_path / "vgg.safetensors")
    monkeypatch.setenv(LOCAL_FILE_VARIABLE, str(tmp_path / "vgg.safetensors"))
    network = build_network("dilated-net")
    network.initialize()
    loaded = [
        torch.equal(trunk.features[7].weight, source.features[7].weight)
        for trunk in network.imagenet_trunks()
    ]
    assert loaded == [True, True]


def test_another_file_is_refused(tmp_path, monkeypatch):
    (tmp_path / "vgg.pth").write_bytes(b"not safetensors")
    monkeypatch.setenv(LOCAL_FILE_VARIABLE, str(tmp_path / "vgg.pth"))
    with pytest.raises(GazelineError, match=r"vgg\.pth: is not"):
        VggTrunk(1, (), imagenet=True).load_imagenet()


def test_the_real_imagenet_weights_fit():
    try:
        imagenet_file()
    except GazelineError:
        pytest.skip("needs VGG-16 from Hugging Face, which cannot be reached")
    trunk = VggTrunk(5, (2, 2, 2, 2, 2), imagenet=True)
    trunk.load_imagenet()
    # Learned filters are smooth; random ones have no correlation between neighbouring taps.
    kernels = trunk.features[28].weight
    assert torch.corrcoef(torch.stack([kernels[..., 0].flatten(), kernels[..., 1].flatten()]))[0, 1] > 0.3
