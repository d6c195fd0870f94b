import shutil

import av
import numpy as np
import pytest

from gazeline.errors import GazelineError
from tests.datasets.scenes import MATRIX, Scene, assert_labels_match_pictures, joined, prepare, write_lines

TO_WORLD, CAMERA_M = np.diag([1.0, -1, -1]), np.array([0, 0, 1.0])
FRAMES = 61
SCENES = Scene(), Scene(target_mm=np.array([160.0, -90, 30]))


def world_m(point_mm):
    return TO_WORLD @ point_mm / 1000 + CAMERA_M


def write_session(folder):
    scenes = [SCENES[frame == 15] for frame in range(FRAMES)]

    def table(name, values_of, blank=()):
        rows = (
            joined(np.hstack(values_of(scene)) * (frame not in blank), by=";")
            for frame, scene in enumerate(scenes)
        )
        write_lines(folder / name, ["frame;values", *(f"{frame};{row}" for frame, row in enumerate(rows))])

    table("head_pose.txt", lambda s: [(TO_WORLD @ s.rotation @ TO_WORLD).ravel(), world_m(s.position_mm)])
    table(
        "eye_tracking.txt",
        lambda s: [np.ones(12), world_m(s.eye_mm("left")), world_m(s.eye_mm("right"))],
        {30},
    )
    table("screen_coordinates.txt", lambda s: [(800, 500), s.target_mm / 1000])
    table("ball_tracking.txt", lambda s: [np.ones(6), world_m(s.target_mm)])
    write_lines(
        folder / "gaze_state.txt", [f"{frame}\t{'BK' if frame == 45 else 'OK'}" for frame in range(FRAMES)]
    )
    calibration = ["[resolution]", "640;480"]
    for name, rows in (("intrinsics", MATRIX), ("R", TO_WORLD), ("T", CAMERA_M)):
        calibration += [f"[{name}]", *(joined(row, by=";") for row in rows)]
    write_lines(folder / "rgb_vga_calibration.txt", calibration)
    pictures = [scene.picture() for scene in SCENES]
    with av.open(folder / "rgb_vga.mov", "w") as video:
        stream = video.add_stream("mpeg4", 30, width=640, height=480, bit_rate=20_000_000)
        for frame in range(FRAMES):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pictures[frame == 15], "gray")))
        video.mux(stream.encode())


@pytest.fixture(scope="module")
def eyediap(tmp_path_factory):
    root = tmp_path_factory.mktemp("eyediap") / "EYEDIAP"
    for session in ("1_A_CS_S", "12_B_FT_M"):
        write_session(root / "Data" / session)
    return root


@pytest.mark.parametrize(("sessions", "person"), [(None, "p1"), ("*_FT_*", "p12")])
def test_every_15th_frame_is_cut_and_labelled(eyediap, sessions, person):
    store = prepare("eyediap", eyediap, sessions=sessions, equalize=False)
    assert (len(store), store.info.people) == (3, (person,))
    assert store.info.skipped == {"no values in eye_tracking.txt": 1, "a blink": 1}
    for row in range(3):
        assert_labels_match_pictures(store, row)
    assert store["face_gaze_rad"][0, 1] > 0.1 > -0.1 > store["face_gaze_rad"][1, 1]
    assert (store["face_head_rad"][0] > 0.05).all()


def test_a_damaged_video_costs_only_its_session(eyediap, tmp_path):
    root = shutil.copytree(eyediap, tmp_path / "EYEDIAP")
    (root / "Data" / "12_B_FT_M" / "rgb_vga.mov").write_bytes(b"cut off")
    store = prepare("eyediap", root, sessions="*")
    assert (store.info.people, store.info.skipped["the rest of a damaged video"]) == (("p1",), 1)


def test_a_pattern_that_matches_nothing_is_named(eyediap):
    with pytest.raises(GazelineError, match="no session is named like"):
        prepare("eyediap", eyediap, sessions="*_DS_*")
