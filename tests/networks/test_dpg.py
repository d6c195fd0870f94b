import math

import pytest
import torch

from gazeline.networks.gazemaps import draw_gazemaps
from gazeline.networks.registry import build_network, count_parameters


def centre_px(mask):
    return (mask.nonzero().float().mean(dim=0) + 0.5).flip(0).tolist()


@pytest.mark.parametrize(("pitch", "yaw"), [(0, 0), (0.3, 0), (0, 0.7), (-0.3, -0.5)])
def test_the_iris_lies_where_the_paper_puts_it(pitch, yaw):
    iris, eyeball = draw_gazemaps(torch.tensor([[pitch, yaw]], dtype=torch.float32), 450, 750)[0]
    offset_px = 270 * math.sqrt(3) / 2
    expected = [375 - offset_px * math.sin(yaw) * math.cos(pitch), 225 - offset_px * math.sin(pitch)]
    assert centre_px(iris) == pytest.approx(expected, abs=0.2)
    assert iris.sum() == pytest.approx(math.pi * 135**2 * math.cos(pitch) * math.cos(yaw), rel=0.005)
    assert (eyeball >= iris).all()
    assert eyeball.sum(dim=1).max() == 540


def test_a_sideways_iris_is_narrow_and_keeps_its_height():
    iris = draw_gazemaps(torch.tensor([[0, math.pi / 3]]), 450, 750)[0, 0]
    assert (iris.sum(dim=1).max().item(), iris.sum(dim=0).max().item()) == pytest.approx((135, 270), abs=1)


def test_the_regressor_is_the_papers():
    with torch.device("meta"):
        regressor = build_network("dpg").regressor
    assert (regressor[-1].in_features, count_parameters(regressor)) == (62, 66_343)


def test_both_losses():
    gaze_rad = torch.tensor([[0.1, -0.2]])
    maps = draw_gazemaps(gaze_rad, 45, 75)
    outputs = {"gaze_rad": gaze_rad + 0.1, "log_gazemaps": (maps / maps.sum() + 1e-30).log()}
    floor = 1e-5 * maps.sum() * maps.sum().log()
    assert build_network("dpg").loss(outputs, {"gaze_rad": gaze_rad}) == pytest.approx(0.02 + floor)
    assert build_network("dpg-no-gazemap-loss").loss(outputs, {"gaze_rad": gaze_rad}) == pytest.approx(0.02)


def test_a_pretrained_regressor_reads_drawn_gazemaps():
    torch.manual_seed(0)
    network = build_network("dpg-small", {"pretraining_steps": 80})
    network.initialize()
    gaze_rad = torch.rand(32, 2) - 0.5
    maps = draw_gazemaps(gaze_rad, *network.map_px)
    answers_rad = network.eval().regressor(maps / maps.mean(dim=(1, 2, 3), keepdim=True))
    assert (answers_rad - gaze_rad).abs().mean() < 0.5 * gaze_rad.abs().mean()
