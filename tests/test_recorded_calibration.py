"""Calibration through the whole pipeline, on one rendered person."""

import numpy as np
import pytest

import gazeline
from benchmarks.rendered_calibration import NINE_PX, SCREEN, film, measure
from gazeline.errors import GazelineError
from gazeline.geometry.camera import Camera
from gazeline.geometry.rays import Rays
from gazeline.media.images import write_image
from gazeline.media.sources import read_frames
from gazeline.outputs.reading import table_of
from gazeline.outputs.table import open_table
from gazeline.recorded_calibration import collect_calibration
from gazeline.screen.profile import load_profile
from gazeline.synthesis.head_model import load_head_model


@pytest.fixture(scope="module")
def clips(face_kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("calibration") / "person"
    film(load_head_model(face_kit), 1, folder, poses=1)
    return folder


@pytest.fixture(scope="module")
def profile(clips, run_gazeline):
    sizes = ("--screen-px", "1920x1080", "--screen-mm", "480x270")
    files = ("--targets", clips / "targets.csv", "-o", clips / "profile.json")
    finished = run_gazeline("calibrate", clips / "calibration.mp4", *sizes, *files)
    assert finished.returncode == 0, finished.stderr
    profile = load_profile(clips / "profile.json")
    assert f"{profile.held_out.error_deg:.2f} deg, {profile.held_out.error_mm:.1f} mm" in finished.stdout
    return profile


def test_nine_targets_hold_after_the_head_moves(clips):
    # One person with one picture a target varies more than the benchmark's mean; this catches breakage.
    still_deg, moved_deg = measure(clips)
    assert still_deg < 2.5
    assert moved_deg < still_deg + 1


def test_a_saved_table_gives_the_videos_profile(clips, profile, tmp_path):
    results = list(gazeline.track(clips / "calibration.mp4", profile=profile, max_faces=1))
    with open_table(tmp_path / "gaze.csv") as table:
        for result in results:
            table.write(result)
    from_table = collect_calibration(tmp_path / "gaze.csv", clips / "targets.csv", SCREEN).fit()
    assert from_table.camera == profile.camera
    tracked = table_of(results)
    points_px = from_table.point_px(Rays.from_columns(tracked))
    assert points_px == pytest.approx(
        np.column_stack([tracked["screen_x_px"], tracked["screen_y_px"]]), abs=1
    )


def test_mirrored_stills_are_refused_until_declared(clips, tmp_path):
    for frame in read_frames(clips / "calibration.mp4"):
        if frame.index % 10 == 9:
            write_image(tmp_path / "shots" / f"{frame.index // 10}.png", frame.rgb[:, ::-1])
    rows = [f"{number}.png,{x_px},{y_px}" for number, (x_px, y_px) in enumerate(NINE_PX)]
    (tmp_path / "targets.csv").write_text("\n".join(["image,x_px,y_px", *rows]))
    inputs = (tmp_path / "shots", tmp_path / "targets.csv", SCREEN)
    with pytest.raises(GazelineError, match="--mirrored"):
        collect_calibration(*inputs).fit()
    assert collect_calibration(*inputs, mirrored=True).fit().held_out.error_deg < 4


def test_the_tracker_refuses_the_profile_with_another_camera(profile):
    with pytest.raises(GazelineError, match="another shape"):
        gazeline.Tracker(profile=profile).process(np.zeros((480, 640, 3), np.uint8))
    with pytest.raises(GazelineError, match="other camera intrinsics"):
        gazeline.Tracker(camera=Camera.assumed(960, 540, 50), profile=profile).process(
            np.zeros((540, 960, 3), np.uint8)
        )
