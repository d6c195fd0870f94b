from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.geometry.camera import Camera
from gazeline.screen.display import Screen
from gazeline.screen.profile import load_profile, save_profile
from tests.screen.simulation import LAPTOP, MONITOR, RECORD, Sitter, grid_px


@pytest.fixture(scope="module")
def profile():
    return Sitter(noise_deg=1).session(grid_px(MONITOR), frames=5).fit()


def test_a_saved_profile_comes_back_the_same(profile, tmp_path):
    save_profile(profile, tmp_path / "p.json")
    assert load_profile(tmp_path / "p.json") == profile


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 1', '"format_version": 2', "format version 2"),
        ('"gaze_map"', '"gaze"', "not a readable profile"),
        ('"width_px": 1920', '"width_px": 0', "each side"),
        ('"distance_mm": ', '"distance_mm": -', "must be positive"),
    ],
)
def test_a_damaged_profile_is_refused_by_name(profile, tmp_path, old, new, cause):
    path = tmp_path / "p.json"
    save_profile(profile, path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(GazelineError, match=rf"p\.json.*{cause}"):
        load_profile(path)


def test_another_model_screen_or_camera_is_refused(profile):
    profile.check_weights(replace(RECORD, name="renamed"))
    profile.check_screen(MONITOR)
    profile.check_camera(Camera.assumed(1280, 960))
    with pytest.raises(GazelineError, match="use that model"):
        profile.check_weights(replace(RECORD, sha256="0" * 64))
    with pytest.raises(GazelineError, match="for a screen of 1920x1080"):
        profile.check_screen(LAPTOP)
    with pytest.raises(GazelineError, match="another shape"):
        profile.check_camera(Camera.assumed(1280, 720))
    with pytest.raises(GazelineError, match="other camera intrinsics"):
        profile.check_camera(Camera.assumed(640, 480, fov_deg=60))


def test_sizes_as_people_type_them():
    assert Screen.parse("1920 X 1080", "531,5\N{MULTIPLICATION SIGN}299") == Screen(1920, 1080, 531.5, 299)


@pytest.mark.parametrize(
    ("size_px", "size_mm", "cause"),
    [
        ("1920", "531x299", "an x between"),
        ("1920x1080", "53.1x29.9", "in millimetres"),
        ("1920x1080", "299x531", "two shapes"),
        ("19.5x10", "531x299", "whole numbers"),
    ],
)
def test_a_mistaken_size_is_refused(size_px, size_mm, cause):
    with pytest.raises(GazelineError, match=cause):
        Screen.parse(size_px, size_mm)


@given(*[st.from_regex(r"[-\d.,e]{0,5}x[\d., ]{0,5}", fullmatch=True)] * 2)
def test_any_size_gives_a_screen_or_a_message(size_px, size_mm):
    try:
        assert Screen.parse(size_px, size_mm).mm_per_px.min() > 0
    except GazelineError as error:
        assert "screen" in str(error)
