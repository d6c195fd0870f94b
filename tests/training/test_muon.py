import pytest
import torch

from gazeline.training.muon import Muon, orthogonalized


@pytest.mark.parametrize("shape", [(16, 40), (40, 16)])
def test_singular_values_come_near_one(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalized(100 * torch.randn(shape)).float())
    assert 0.6 < values.min() < values.max() < 1.25


def test_it_fits_a_kernel_and_its_bias():
    torch.manual_seed(0)
    wanted, layer = torch.nn.Conv2d(8, 8, 3), torch.nn.Conv2d(8, 8, 3)
    optimizer = Muon(layer.parameters(), lr=0.005, weight_decay=0)
    for _ in range(150):
        pictures = torch.randn(8, 8, 6, 6)
        (layer(pictures) - wanted(pictures).detach()).square().mean().backward()
        optimizer.step()
        optimizer.zero_grad()
    assert (layer.weight - wanted.weight).abs().max() < 0.02
    assert (layer.bias - wanted.bias).abs().max() < 0.02
