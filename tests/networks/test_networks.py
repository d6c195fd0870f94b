import pytest
import torch

from gazeline.errors import GazelineError
from gazeline.networks.base import FittedModel
from gazeline.networks.catalogue import read_catalogue
from gazeline.networks.registry import build_network, count_parameters, describe_networks, network_classes
from gazeline.training.samples import picture_specs

PUBLISHED_PARAMETERS = {
    "dpg": 0.745e6,
    "i2d-net": 87e6,
    "age-net": 105e6,
    "lenet": 1.8e6,
    "alexnet": 86e6,
    "vgg16": 158e6,
    "gazenet": 90e6,
    "spatial-weights": 196e6,
}
NEURAL = [name for name, kind in network_classes().items() if not issubclass(kind, FittedModel)]


def random_batch(inputs, size=2):
    batch = {
        name: 255 * torch.rand(size, 3 if spec.colour else 1, spec.height_px, spec.width_px)
        for name, spec in picture_specs(inputs).items()
    }
    angles = {name: torch.rand(size, 2) - 0.5 for name in ("gaze_rad", "head_rad")}
    others = {"face_grid": torch.rand(size, 625), "openness": torch.ones(size), "progress": torch.tensor(0.5)}
    numbers = {name: torch.arange(size) % 2 for name in ("side", "store", "person", "row")}
    return batch | angles | others | numbers


def test_the_catalogue_is_current():
    assert read_catalogue() == describe_networks(), "run: python -m gazeline.networks.registry"


@pytest.mark.parametrize(("name", "published"), PUBLISHED_PARAMETERS.items())
def test_sizes_are_the_published_ones(name, published):
    with torch.device("meta"):
        assert count_parameters(build_network(name)) == pytest.approx(published, rel=0.05)


@pytest.mark.parametrize("name", NEURAL)
def test_a_step_at_full_size_reaches_every_parameter(name):
    torch.manual_seed(0)
    network = build_network(name)
    batch = random_batch(network.inputs)
    outputs = network(batch)
    assert outputs["gaze_rad"].shape == (2, 2)
    network.loss(outputs, batch).backward()
    # Several processes can only train a network in which no parameter is idle.
    assert all(parameter.grad.sum().isfinite() for parameter in network.parameters())
    first = next(network.parameters())
    before = first.detach().clone()
    torch.optim.SGD(network.parameters(), 1e3).step()
    assert not torch.equal(first, before)


def test_steadiness_compares_some_eyes_with_their_nudged_copies_in_training_only():
    torch.manual_seed(0)
    network = build_network("compact-eye", {"steadiness_weight": 2})
    batch = random_batch(network.inputs)
    outputs = network(batch)
    assert (len(outputs["gaze_rad"]), len(outputs["nudged_gaze_rad"])) == (2, 1)
    steady = outputs | {"nudged_gaze_rad": outputs["gaze_rad"][:1]}
    trembling = outputs | {"nudged_gaze_rad": outputs["gaze_rad"][:1] + torch.tensor([0.3, 0.4])}
    added = network.loss(trembling, batch) - network.loss(steady, batch)
    assert added.item() == pytest.approx(2 * 0.5, abs=0.01)
    assert "nudged_gaze_rad" not in network.eval()(batch)


def test_the_difference_layer_cancels_what_the_eyes_share():
    network = build_network("i2d-net-small").eval()
    network.eyes.heads[1].load_state_dict(network.eyes.heads[0].state_dict())
    batch = random_batch(network.inputs)
    assert network.eye_features(batch).max() > 0
    assert network.eye_features(batch | {"right_eye": batch["left_eye"]}).max() < 1e-6


def test_attention_multiplies_each_eyes_features():
    network = build_network("age-net-small").eval()
    batch = random_batch(network.inputs)
    left, right = (head[0] for head in network.eye_attention.heads)
    torch.nn.init.constant_(left.bias, -50)
    torch.nn.init.constant_(right.bias, 50)
    weighed, plain = network.eye_features(batch), network.eyes(batch)
    assert weighed[:, 0].abs().max() < 1e-6 < plain[:, 0].abs().max()
    assert torch.allclose(weighed[:, 1], plain[:, 1])


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("dgp", {}, "no such network"),
        ("dpg", {"groth_rate": 4}, "has no setting `groth_rate`"),
        ("dpg", {"width": 0}, "setting `width`"),
        ("age-net-small", {"imagenet": True}, "begins as VGG-16"),
    ],
)
def test_wrong_names_and_settings_are_refused(name, settings, cause):
    with pytest.raises(GazelineError, match=cause):
        build_network(name, settings)
