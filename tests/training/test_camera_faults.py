import cv2
import numpy as np
import pytest
import torch

from gazeline.errors import GazelineError
from gazeline.geometry.angles import direction_from_angles
from gazeline.training.camera_faults import _equalize, augment


def test_labels_turn_with_the_picture():
    """A dark spot stands where an iris with that gaze would."""
    gaze_rad = np.radians([15.0, 25.0])
    x_px, y_px = (29.5, 17.5) + 18 * direction_from_angles(gaze_rad)[:2]
    rows, columns = np.indices((36, 60))
    eye = torch.tensor(255 * np.minimum(np.hypot(columns - x_px, rows - y_px) / 8, 1), dtype=torch.float32)
    angles = torch.tensor(gaze_rad, dtype=torch.float32).expand(32, 2)
    torch.manual_seed(0)
    batch = {"eye": eye.expand(32, 1, 36, 60), "gaze_rad": angles, "head_rad": angles}
    turned = augment(batch, shift_px=0, zoom=0, roll_deg=15, strength=0)
    darkest = turned["eye"].flatten(1).argsort(dim=1)[:, :30].numpy()
    spots_px = np.stack([darkest % 60, darkest // 60], axis=-1).mean(axis=1)
    expected_px = (29.5, 17.5) + 18 * direction_from_angles(turned["gaze_rad"].numpy())[:, :2]
    assert expected_px.std(axis=0).min() > 1
    assert np.abs(spots_px - expected_px).max() < 0.7


def test_equalization_is_that_of_the_tracker():
    picture = (255 * np.random.default_rng(0).random((36, 60)) ** 3).astype(np.uint8)
    ours = _equalize(torch.tensor(picture, dtype=torch.float32)[None] + 0.01)[0].numpy()
    assert np.abs(ours - cv2.equalizeHist(picture)).max() <= 0.51


def test_a_network_of_two_eyes_is_refused():
    with pytest.raises(GazelineError, match="one grey eye"):
        augment({"left_eye": torch.zeros(1, 1, 36, 60)})
