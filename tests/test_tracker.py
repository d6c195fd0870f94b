import subprocess
import sys
from dataclasses import astuple, replace
from itertools import islice

import cv2
import numpy as np
import pytest

import gazeline
from gazeline import Camera, GazelineError, Tracker, load_camera, read_image
from gazeline.geometry.angles import angle_between_deg
from gazeline.media.sources import read_frames
from tests.estimation.toy_weights import write_toy_weights
from tests.media.clips import write_clip


@pytest.fixture(scope="module")
def tracker():
    return Tracker(threads=1)


@pytest.fixture(scope="module")
def photo(shared_data):
    return read_image(shared_data / "mpiigaze-frame/day01_0087.jpg")


@pytest.fixture(scope="module")
def camera(shared_data):
    return replace(load_camera(shared_data / "mpiigaze-frame/cameraCalib.xml"), width_px=1280, height_px=720)


def gaze(face):
    return np.array([face.gaze_x, face.gaze_y, face.gaze_z])


def test_the_public_names():
    assert {"Tracker", "track", "Face", "FrameResult", "GazelineError"} <= set(dir(gazeline))
    assert all(getattr(gazeline, name).__name__ == name for name in dir(gazeline))


def test_the_mpiifacegaze_frame(photo, camera):
    (face,) = Tracker(camera=camera).process(photo).faces
    assert face.status == "ok"
    assert (face.pitch_deg, face.yaw_deg) == pytest.approx((1.4, 17.4), abs=7)
    assert (face.origin_x_mm, face.origin_y_mm, face.origin_z_mm) == pytest.approx(
        (11.5, 16.2, 431.7), rel=0.08
    )
    assert (face.head_pitch_deg, face.head_yaw_deg, face.head_roll_deg) == pytest.approx(
        (6.3, 8.7, -5), abs=6
    )
    assert (face.left_eye_x_px, face.right_eye_x_px) == pytest.approx((726.5, 577), abs=5)
    assert None not in astuple(face)[:23]


def test_mirroring_a_photo_negates_yaw_and_the_option_undoes_it(tracker, photo, camera):
    (face,), (mirrored,) = tracker.process(photo).faces, tracker.process(photo[:, ::-1]).faces
    assert (mirrored.pitch_deg, -mirrored.yaw_deg) == pytest.approx((face.pitch_deg, face.yaw_deg), abs=2)
    assert 1279 - mirrored.left_eye_x_px == pytest.approx(face.right_eye_x_px, abs=0.3)
    assert Tracker(camera=camera, mirrored=True).process(photo[:, ::-1]) == Tracker(camera=camera).process(
        photo
    )


@pytest.mark.parametrize("turn_deg", [-20, 20])
def test_turning_a_photo_turns_the_gaze(tracker, photo, turn_deg):
    turn = cv2.getRotationMatrix2D((639.5, 359.5), turn_deg, 1)
    (face,), (turned,) = (
        tracker.process(rgb).faces for rgb in (photo, cv2.warpAffine(photo, turn, (1280, 720)))
    )
    assert angle_between_deg(gaze(turned), np.append(turn[:, :2] @ gaze(face)[:2], face.gaze_z)) < 2
    assert turned.head_roll_deg - face.head_roll_deg == pytest.approx(-turn_deg, abs=1)


def test_a_phone_video_and_its_intrinsics_are_turned_upright(tmp_path, photo, camera):
    stored_camera = Camera(camera.fy_px, camera.fx_px, 719 - camera.cy_px, camera.cx_px, 720, 1280)
    tagged = write_clip(tmp_path / "tagged.mp4", [np.rot90(photo, -1)], rotation_deg=90)
    (result,) = gazeline.track(tagged, camera=stored_camera)
    (upright,) = gazeline.track(
        write_clip(tmp_path / "upright.mp4", [photo]), camera=replace(camera, distortion=())
    )
    assert angle_between_deg(gaze(result.faces[0]), gaze(upright.faces[0])) < 1
    assert result.faces[0].origin_x_mm == pytest.approx(upright.faces[0].origin_x_mm, abs=0.5)


def test_stills_are_independent_of_what_came_before(tracker, shared_data, photo):
    path = shared_data / "photos/portrait.jpg"
    (alone,) = gazeline.track(path)
    tracker.process(photo, 0.0)
    assert tracker.process(read_image(path)).faces == alone.faces
    assert (alone.source, alone.frame, alone.time_s) == (str(path), 0, None)


def test_frames_given_by_hand_equal_the_file(tracker, shared_data):
    path = shared_data / "clips/two-heads.gif"
    from_file = list(tracker.track(path))
    assert all([face.face for face in result.faces] == [0, 1] for result in from_file)
    tracker.reset()
    by_hand = [tracker.process(frame.rgb, frame.time_s) for frame in read_frames(path)]
    assert by_hand == [replace(result, source="") for result in from_file]


@pytest.mark.parametrize(("name", "frames", "faces"), [("no-face.mp4", 95, 0), ("small-face.mkv", 65, 1)])
def test_clips(tracker, shared_data, name, frames, faces):
    assert [len(result.faces) for result in tracker.track(shared_data / "clips" / name)] == [faces] * frames


@pytest.mark.parametrize("own_openness", [True, False])
def test_closed_eyes_give_no_gaze(tmp_path, shared_data, own_openness):
    model = "default" if own_openness else write_toy_weights(tmp_path / "toy.onnx")
    faces = [
        result.faces[0] for result in islice(gazeline.track(shared_data / "clips/close-up.mp4", model), 220)
    ]
    closed = [face for face in faces[20:80] if face.status == "eyes_closed"]
    assert len(closed) > 30
    assert all(face.yaw_deg is face.left_yaw_deg is None and face.head_yaw_deg is not None for face in closed)
    assert {face.status for face in faces[160:200]} == {"ok"}


def test_reasons_for_no_gaze(tmp_path, tracker, photo):
    tiny = cv2.resize(photo, None, fx=0.08, fy=0.08, interpolation=cv2.INTER_AREA)
    assert [face.status for face in tracker.process(tiny).faces] == ["too_small"]
    unsure = Tracker(write_toy_weights(tmp_path / "toy.onnx", error_rad=0.7, openness=0.8))
    assert [(face.status, face.yaw_deg) for face in unsure.process(photo).faces] == [("eyes_unclear", None)]


def test_arrays_of_other_kinds(tracker, photo):
    assert tracker.process(cv2.cvtColor(photo, cv2.COLOR_RGB2RGBA)) == tracker.process(photo)
    assert len(tracker.process(photo[..., 1]).faces) == 1
    for wrong in (photo / 255, photo.transpose(2, 0, 1), photo[:0], None):
        with pytest.raises(GazelineError, match="must be a uint8 array"):
            tracker.process(wrong)


def test_a_camera_of_another_shape_is_refused_with_the_file(shared_data, camera):
    with pytest.raises(GazelineError, match=r"group\.jpg: the camera file is for 1280x720"):
        next(gazeline.track(shared_data / "photos/group.jpg", camera=camera))


def test_tracking_opens_no_connection_and_loads_no_training_library(tmp_path):
    script = """
import sys
events = []
watched = ("socket.connect", "socket.getaddrinfo", "socket.sendto", "urllib", "subprocess", "os.fork")
sys.addaudithook(lambda event, _: event.startswith(watched) and events.append(event))
import gazeline
assert len(list(gazeline.track(sys.argv[1]))) == 2
print(events, sorted({"torch", "scipy", "onnxruntime", "matplotlib"} & set(sys.modules)))
"""
    clip = write_clip(tmp_path / "a.mp4", [np.zeros((64, 64, 3), np.uint8)] * 2)
    assert subprocess.check_output([sys.executable, "-c", script, clip], text=True) == "[] []\n"
