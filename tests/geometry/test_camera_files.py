import itertools
import json
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gazeline.errors import GazelineError
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import camera_for_frame, load_camera, save_camera
from gazeline.geometry.lens import pixels_to_rays, project
from gazeline.geometry.orientation import Orientation

CAMERA = Camera(990.0, 1000.0, 620.0, 370.0, 1280, 720, (-0.16, 0.2, 0.001, -0.003, 1e-05))
UNSIZED = replace(CAMERA, width_px=None, height_px=None)
MATRIX, LENS = CAMERA.matrix.tolist(), list(CAMERA.distortion)
ROS = f"""image_width: 1280
image_height: 720
camera_name: caméra
camera_matrix:
  rows: 3
  cols: 3
  data: {CAMERA.matrix.ravel().tolist()}
distortion_coefficients: {{rows: 1, cols: 5, data: {LENS}}}
"""
OLD_OPENCV = "%YAML:1.0\n---\n" + ROS.replace("camera_matrix:", "camera_matrix: !!opencv-matrix")


@pytest.mark.parametrize(
    ("content", "camera"),
    [
        pytest.param(ROS.encode(), CAMERA, id="ros"),
        pytest.param(ROS.replace("\n", "\r\n").encode("utf-8-sig"), CAMERA, id="notepad"),
        pytest.param(ROS.encode("utf-16"), CAMERA, id="powershell"),
        pytest.param(OLD_OPENCV.encode(), CAMERA, id="opencv"),
        pytest.param(OLD_OPENCV.replace("---\n", "").encode(), CAMERA, id="opencv 2"),
        pytest.param(f"camera_matrix: {MATRIX}\ndist_coeff: {[LENS]}".encode(), UNSIZED, id="nested lists"),
        pytest.param(json.dumps({"mtx": MATRIX, "dist": LENS}).encode(), UNSIZED, id="json"),
        pytest.param(b"fx: 990\nfy: 1000\ncx: 620\ncy: 370", replace(UNSIZED, distortion=()), id="openface"),
    ],
)
def test_text_formats(tmp_path, content, camera):
    (tmp_path / "camera.yaml").write_bytes(content)
    assert load_camera(tmp_path / "camera.yaml") == camera


@pytest.mark.parametrize("name", ["camera.XML", "camera.yml", "camera.json"])
def test_what_opencv_writes(tmp_path, name):
    storage = cv2.FileStorage(name.lower(), cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("image_Width", 1280)
    storage.write("image_Height", 720)
    storage.write("Camera_Matrix", CAMERA.matrix)
    storage.write("Distortion_Coefficients", np.array(LENS)[:, None])
    (tmp_path / name).write_text(storage.releaseAndGetString())
    assert load_camera(tmp_path / name) == CAMERA


def test_mpiigaze_mat_equals_its_xml(shared_data):
    from_xml = load_camera(shared_data / "mpiigaze-frame/cameraCalib.xml")
    assert load_camera(shared_data / "cameras/mpiigaze-Camera.mat") == from_xml
    assert from_xml.fx_px == pytest.approx(994.735, abs=1e-3)


@pytest.mark.parametrize("camera", [CAMERA, UNSIZED, Camera.assumed(640, 480)])
def test_saving_round_trip(tmp_path, camera):
    save_camera(tmp_path / "données 视线.yaml", camera)
    assert load_camera(tmp_path / "données 视线.yaml") == camera


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pkl", "", "pickles"),
        ("a.yaml", "", "no `camera_matrix`"),
        ("a.yaml", "camera_matrix: [1, 2", "not a usable"),
        ("a.yaml", f"camera_matrix: {CAMERA.matrix.T.tolist()}", "by rows"),
        ("a.yaml", ROS.replace("990.0", "nan"), "not finite"),
        ("a.yaml", ROS.replace("990.0", "3.6"), "cannot be in pixels"),
        ("a.yaml", ROS.replace("image_height: 720", ""), "both"),
        ("a.yaml", ROS + "distortion_model: equidistant", "fisheye"),
        ("a.xml", "<opencv_storage>", "not a usable"),
        ("a.mat", "text", "not a usable"),
    ],
)
def test_bad_files_are_named_with_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(GazelineError, match=f"{name}: .*{cause}"):
        load_camera(tmp_path / name)


@given(st.integers(0, len(ROS)), st.integers(0, 20), st.text("[]{}:,&*!-.e019 \n", max_size=6))
def test_an_edited_file_loads_or_is_refused(tmp_path_factory, start, length, text):
    path = tmp_path_factory.getbasetemp() / "edited.yaml"
    path.write_text(ROS[:start] + text + ROS[start + length :], encoding="utf-8")
    with suppress(GazelineError):
        assert np.isfinite(load_camera(path).matrix).all()


def test_a_camera_rescales_but_keeps_its_shape():
    assert camera_for_frame(CAMERA, 640, 360) == Camera(495, 500, 309.75, 184.75, 640, 360, CAMERA.distortion)
    assert camera_for_frame(UNSIZED, 1280, 720) == CAMERA
    with pytest.raises(GazelineError, match=r"1280x720.*640x480"):
        camera_for_frame(CAMERA, 640, 480)
    with pytest.raises(GazelineError, match="image_width"):
        camera_for_frame(UNSIZED, 1920, 1080)


def test_a_camera_that_fits_only_the_upright_picture_is_not_turned():
    assert camera_for_frame(CAMERA, 1280, 720, Orientation(transposed=True, flipped_x=True)) == CAMERA


@pytest.mark.parametrize("steps", list(itertools.product([False, True], repeat=3)))
def test_intrinsics_turn_with_the_pixels(steps):
    orientation = Orientation(*steps)
    stored = np.zeros((720, 1280), np.uint8)
    stored[100, 200] = 255
    upright = orientation.apply(stored)
    x, y, _ = pixels_to_rays(np.array([[200, 100]]), CAMERA)[0]
    ray = np.array([y, x, 1] if steps[0] else [x, y, 1]) * [-1 if steps[1] else 1, -1 if steps[2] else 1, 1]
    camera = camera_for_frame(CAMERA, *upright.shape[::-1], orientation)
    assert_allclose(project(ray[None], camera)[0], np.argwhere(upright)[0][::-1], atol=0.01)
    assert np.array_equal(orientation.undo(upright), stored)
