import numpy as np
import pytest

from gazeline.errors import GazelineError
from gazeline.results import Face, FrameResult
from gazeline.screen.calibration import Calibration
from gazeline.screen.mapper import rays_of
from tests.screen.simulation import LAPTOP, MONITOR, PHONE, SOURCE, Sitter, grid_px

NINE = grid_px(MONITOR)
MOVED = {"moved_mm": (80, 0, -100)}
SQUEEZING = {"gain": (0.6, 0.6), "offset_deg": (3, -4), "noise_deg": 1}
SETUPS = {
    "above": {"camera_mm": (20, -180, -20), "camera_turn_deg": (-15, 0, 0)},
    "below": {"camera_mm": (0, 190, -30), "camera_turn_deg": (20, 0, 0)},
    "right": {"camera_mm": (310, 0, 0), "camera_turn_deg": (0, 25, 0)},
    "near": {"camera_mm": (250, -170, 0), "camera_turn_deg": (-10, 20, 0)},
    "front": {"camera_mm": (0, 40, -200)},
}


def paired(sitter, shown_px, looked_px):
    calibration = Calibration(SOURCE, sitter.screen)
    for shown, looked in zip(shown_px, looked_px, strict=True):
        calibration.add(sitter.frame(None if looked is None else sitter.face(looked), rate_hz=1), *shown)
    return calibration


@pytest.mark.parametrize("place", SETUPS)
def test_exact_rays_land_on_their_pixels_and_survive_head_movement(place):
    sitter = Sitter(**SETUPS[place])
    profile = sitter.session(NINE).fit()
    points_px = profile.point_px(rays_of([sitter.face(target) for target in NINE]))
    assert np.linalg.norm(points_px - NINE, axis=1).max() < 0.5
    assert profile.camera_at == place
    assert sitter.bias_deg(profile, **MOVED) < sitter.bias_deg(profile) + 0.5


def test_squeezed_noisy_gaze_with_strays_is_mended():
    biases_deg = []
    for seed in range(4):
        sitter = Sitter(**SQUEEZING, seed=seed)
        profile = sitter.session(NINE, frames=45, stray_share=0.1).fit()
        biases_deg.append(sitter.bias_deg(profile))
        assert sitter.bias_deg(profile, **MOVED) < biases_deg[-1] + 0.5
    assert max(biases_deg) < 0.5


@pytest.mark.parametrize("depth_scale", [0.8, 1.2])
def test_a_wrong_focal_length_costs_little_after_the_head_moves(depth_scale):
    sitter = Sitter(LAPTOP, (0, -100, 0), gain=(0.8, 0.9), offset_deg=(2, 3), depth_scale=depth_scale)
    assert sitter.bias_deg(sitter.session(grid_px(LAPTOP)).fit(), **MOVED) < 0.5


def test_the_offset_turns_with_the_head():
    sitter = Sitter(offset_deg=(5, 5), noise_deg=0.1)
    assert sitter.bias_deg(sitter.session(NINE).fit(), head_deg=(0, 0, 25)) < 0.6


def test_naming_the_cameras_place_helps_when_it_stands_in_front():
    sitter = Sitter(camera_mm=(0, 170, -150), camera_turn_deg=(25, 0, 0), noise_deg=0.3)
    calibration = sitter.session(NINE)
    told, misled = (sitter.bias_deg(calibration.fit(place), **MOVED) for place in ("front", "below"))
    assert told < 1 < misled


@pytest.mark.parametrize(
    ("chosen", "bar_deg"), [([4], 3), ([0, 8], 1), ([0, 2, 7], 1), ([0, 2, 4, 6, 8], 0.6)]
)
def test_few_targets_help(chosen, bar_deg):
    sitter = Sitter(gain=(0.85, 0.85), offset_deg=(4, -5), noise_deg=1)
    profile = sitter.session(NINE[chosen], frames=30).fit()
    assert sitter.bias_deg(profile) < bar_deg
    assert (profile.held_out is None) == (len(chosen) == 1)


def test_a_hand_held_phone_is_fitted_despite_large_errors():
    sitter = Sitter(PHONE, (-10, -61, 0), (0, 0, 0), (0, -20, -300), (0.7, 0.8), (4, -3), 0.05, 2, 1.15, 1.5)
    calibration, random = Calibration(SOURCE, PHONE), sitter.random

    def pose():
        return {"moved_mm": random.normal(0, 30, 3), "head_deg": random.normal(0, 7, 3)}

    for target_px in grid_px(PHONE):
        held = pose()
        for _ in range(8):
            calibration.add(sitter.frame(sitter.face(target_px, **held), rate_hz=5), *target_px)
    profile = calibration.fit()
    assert np.mean([sitter.bias_deg(profile, **pose()) for _ in range(5)]) < 2.5


def test_travel_and_blinks_are_left_out():
    sitter, calibration = Sitter(gain=(0.8, 0.8)), Calibration(SOURCE, MONITOR)
    for previous_px, target_px in zip(np.roll(NINE, 1, axis=0), NINE, strict=True):
        # More frames are on the way than on the target, so a median alone would fail.
        faces = [sitter.face(previous_px)] * 12 + [Face(0, "eyes_closed")] * 10 + [sitter.face(target_px)] * 8
        for face in faces:
            calibration.add(sitter.frame(face), *target_px)
    assert sitter.bias_deg(calibration.fit()) < 0.1


def test_a_moving_target_followed_with_a_lag():
    def path_px(time_s):
        return (0.5 + 0.42 * np.sin(2 * np.pi * time_s / np.array([6, 4]))) * MONITOR.size_px

    sitter, calibration = Sitter(**SQUEEZING), Calibration(SOURCE, MONITOR)
    for time_s in np.arange(360) / 30:
        looked_px = (100, 100) if sitter.random.random() < 0.1 else path_px(time_s - 0.2)
        calibration.add(sitter.frame(sitter.face(looked_px)), *path_px(time_s))
    profile = calibration.fit()
    assert sitter.bias_deg(profile) < 0.4
    assert profile.held_out.error_deg < 1


def test_the_reported_error_is_held_out():
    looked_px = NINE.copy()
    looked_px[0, 0] += 100
    held_out = paired(Sitter(), NINE, looked_px).fit().held_out
    first = held_out.targets[0]
    assert (first.gaze_x_px, first.gaze_y_px) == pytest.approx(looked_px[0], abs=2)
    assert held_out.worst_error_deg == pytest.approx(2.4, abs=0.1)
    assert held_out.error_mm == pytest.approx(held_out.error_px * 531 / 1920, rel=0.01)


def test_targets_that_were_missed_are_named_and_do_no_harm():
    sitter, looked_px = Sitter(noise_deg=0.3), list(NINE)
    looked_px[2], looked_px[6] = None, NINE[5]
    profile = paired(sitter, NINE, looked_px).fit()
    assert profile.ignored_targets_px == (tuple(NINE[2]), tuple(NINE[6]))
    assert sitter.bias_deg(profile) < 0.6


@pytest.mark.parametrize(
    ("looked_px", "cause"),
    [
        (NINE[[4, 0, 8, 2, 6, 1, 7, 5, 3]], "order and times"),
        (np.roll(NINE, 1, axis=0), "order and times"),
        (NINE[[4] * 9], "check that the person looked"),
        (NINE * (-1, 1) + (1920, 0), "--mirrored"),
        (NINE * (1, -1) + (0, 1080), "count downwards"),
        ([None] * 8 + [NINE[8]], "no face was found"),
    ],
    ids=["shuffled", "late", "staring", "mirrored", "upside-down", "absent"],
)
def test_a_useless_fit_is_refused_with_its_cause(looked_px, cause):
    with pytest.raises(GazelineError, match=cause):
        paired(Sitter(noise_deg=0.5), NINE, looked_px).fit()


def test_validation_measures_accuracy_and_precision():
    sitter = Sitter()
    profile = sitter.session(NINE).fit()
    sitter.offset_deg, sitter.noise_deg = (2, 0), 0.5
    quality = sitter.session(grid_px(MONITOR, 2, 2, margin=0.35), frames=100).validate(profile)
    assert quality.error_deg == pytest.approx(2, abs=0.1)
    assert quality.precision_sd_deg == pytest.approx(0.5 * 2**0.5, rel=0.1)
    assert quality.precision_rms_deg == pytest.approx(1, rel=0.1)


def test_one_target_corrects_drift_but_not_a_look_elsewhere():
    sitter = Sitter(gain=(0.7, 0.8), offset_deg=(3, 1))
    profile = sitter.session(NINE).fit()
    sitter.offset_deg = (1, 2.5)
    corrected = sitter.session(NINE[[4]]).correct_drift(profile)
    assert sitter.bias_deg(corrected) < 0.1 < 2.5 < sitter.bias_deg(profile)
    assert corrected.drift_deg == pytest.approx((-2, 1.5), abs=0.05)
    with pytest.raises(GazelineError, match="look at the target"):
        paired(sitter, NINE[[4]], NINE[[0]]).correct_drift(profile)


def test_nothing_to_fit_and_mixed_picture_sizes_are_refused():
    calibration = Calibration(SOURCE, MONITOR)
    with pytest.raises(GazelineError, match="no frame"):
        calibration.fit()
    calibration.add(FrameResult((), 640, 480), 1, 1)
    with pytest.raises(GazelineError, match="one camera"):
        calibration.add(FrameResult((), 480, 640), 1, 1)
