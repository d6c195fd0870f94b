"""Samples of a decoder's planes, against those of the frame converted and turned as a whole."""

from fractions import Fraction

import numpy as np
import pytest

from gazeline import Camera
from gazeline.estimation.views import cut_face
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.patches import STANDARD_EYE, PatchSpec
from gazeline.geometry.pictures import Picture
from gazeline.media.video import read_video
from tests.media.clips import difference, picture, write_clip

TILTED = np.array([[2.4, -0.7, 40], [0.7, 2.4, -30], [0, 0, 1]])
"""Reaches past the picture's top."""
KINDS = {
    "plain": {},
    "portrait phone": {"rotation_deg": 90},
    "turned and flipped": {"rotation_deg": 270, "hflip": True},
    "upside down": {"rotation_deg": 180},
    "wide pixels": {"aspect": Fraction(4, 3), "rotation_deg": 90},
    "HD colours": {"bt709": True},
    "10 bits": {"pixels": "yuv420p10le"},
    "webcam": {"codec": "mjpeg", "pixels": "yuvj422p"},
    "full chroma": {"pixels": "yuv444p"},
    "not planar": {"codec": "png", "pixels": "rgb24"},
}


@pytest.fixture(params=[(kind, mirrored) for kind in KINDS for mirrored in (False, True)], ids=str)
def decoded(request, tmp_path):
    kind, mirrored = request.param
    (frame,) = read_video(write_clip(tmp_path / "a.mov", [picture(3, 330, 270) // 2 + 64], **KINDS[kind]))
    return (frame.unmirrored() if mirrored else frame).picture


def test_colour_samples_are_those_of_the_whole(decoded):
    assert decoded.rgb.shape == (decoded.height_px, decoded.width_px, 3)
    samples, expected = decoded.sample(TILTED, 96), Picture(decoded.rgb).sample(TILTED, 96)
    assert difference(samples[20:], expected[20:]) < 1.5
    assert samples[:4, :8].max() <= 1


def test_grey_samples_are_those_of_the_whole_up_to_their_range(decoded):
    grey, expected = (each.sample_grey(TILTED, (96, 80))[20:] for each in (decoded, Picture(decoded.rgb)))
    assert grey.dtype == np.uint8
    assert np.corrcoef(grey.ravel(), expected.ravel())[0, 1] > 0.97
    assert 0.75 < grey.std() / expected.std() < 1.1


@pytest.mark.parametrize("spec", [STANDARD_EYE, PatchSpec(36, 60, 960, 600, equalized=False)])
def test_patches_are_those_of_the_whole(decoded, spec):
    camera = Camera.assumed(decoded.width_px, decoded.height_px)
    pose = HeadPose.rigid(np.eye(3), np.array([10.0, -20, 200]))
    views, expected = (cut_face(each, camera, pose, spec) for each in (decoded, Picture(decoded.rgb)))
    assert difference(views.left.patch, expected.left.patch) <= (12 if spec.equalized else 0)
