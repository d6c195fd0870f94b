import cv2
import numpy as np
import pytest

from gazeline.cli.camera import camera
from gazeline.errors import GazelineError
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import load_camera
from gazeline.geometry.chessboard import fit_camera
from gazeline.media.video_writer import VideoWriter

TRUE = Camera(610, 610, 331, 236, 640, 480, (-0.15, 0.05, 0, 0, 0))


def boards(count, tilt_rad=0.55, squares=(10, 7)):
    """A board that circles the picture's centre, tilted a new way each time."""
    pattern = (
        np.pad(np.indices(squares[::-1]).sum(axis=0) % 2, 1, constant_values=1).repeat(40, 0).repeat(40, 1)
    )
    pattern = cv2.GaussianBlur(np.uint8(30 + 200 * pattern), (0, 0), 1.2)
    pixels = np.indices((640, 480), np.float32).T.reshape(-1, 1, 2)
    rays = cv2.undistortPoints(pixels, TRUE.matrix, np.array(TRUE.distortion))
    for phase in np.linspace(0, 2 * np.pi, count, endpoint=False):
        turn = cv2.Rodrigues(np.array([tilt_rad * np.cos(phase), tilt_rad * np.sin(phase), 0.2]))[0]
        pose = np.column_stack([turn[:, :2], (130 * np.cos(phase), 80 * np.sin(phase), 800)])
        places = cv2.perspectiveTransform(rays, np.linalg.inv(pose)).reshape(480, 640, 2)
        places += np.float32(pattern.shape[::-1]) / 2
        yield cv2.cvtColor(
            cv2.remap(pattern, places, None, cv2.INTER_LINEAR, borderValue=120), cv2.COLOR_GRAY2RGB
        )


def test_a_video_gives_the_focal_length_within_one_percent(tmp_path, capsys):
    with VideoWriter(tmp_path / "board.mp4") as video:
        for number, rgb in enumerate([np.zeros((480, 640, 3), np.uint8), *boards(9)]):
            video.write(rgb, number / 4)
    camera(tmp_path / "board.mp4", tmp_path / "camera.yaml")
    found = load_camera(tmp_path / "camera.yaml")
    assert (found.fx_px, found.fy_px) == pytest.approx((610, 610), rel=0.01)
    assert (found.cx_px, found.cy_px) == pytest.approx((331, 236), abs=3)
    assert found.distortion[0] == pytest.approx(-0.15, abs=0.03)
    assert "from 9 views" in capsys.readouterr().out


def test_boards_that_are_never_tilted_are_refused():
    with pytest.raises(GazelineError, match="tilt the board"):
        fit_camera(boards(5, tilt_rad=0, squares=(8, 7)))


def test_a_board_held_still_is_one_view():
    with pytest.raises(GazelineError, match="1 different views"):
        fit_camera([*boards(1)] * 5)


def test_boards_that_the_pictures_edge_cuts_still_serve():
    fit = fit_camera(rgb[60:-60, 140:-140].copy() for rgb in boards(14))
    assert fit.camera.fx_px == pytest.approx(610, rel=0.01)
