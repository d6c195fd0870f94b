import numpy as np
import pytest

from gazeline.errors import GazelineError
from gazeline.media.frames import Frame
from gazeline.media.sources import read_frames
from gazeline.outputs.overlay import draw_overlay, open_overlay
from gazeline.results import Face, FrameResult

BLACK = np.zeros((400, 400, 3), np.uint8)
EYES = {"right_eye_x_px": 170, "right_eye_y_px": 200, "left_eye_x_px": 230, "left_eye_y_px": 200}


def result_of(gaze_x=None, gaze_y=None, origin_x_mm=0):
    face = Face(
        0, "ok", gaze_x=gaze_x, gaze_y=gaze_y, gaze_z=-0.8, origin_x_mm=origin_x_mm, origin_z_mm=500, **EYES
    )
    return FrameResult((face,), 400, 400)


@pytest.mark.parametrize(
    ("gaze_x", "gaze_y", "origin_x_mm", "way"),
    [(-0.6, 0, 0, (-1, 0)), (0, 0.6, 0, (0, 1)), (0, -0.6, 0, (0, -1)), (-0.6, 0, 375, (0, 0))],
    ids=["left", "down", "up", "into the camera from the side"],
)
def test_arrows_point_along_the_gaze(gaze_x, gaze_y, origin_x_mm, way):
    arrows = draw_overlay(BLACK, result_of(gaze_x, gaze_y, origin_x_mm)) != draw_overlay(BLACK, result_of())
    assert np.argwhere(arrows).mean(axis=0)[1::-1] - 200 == pytest.approx(50 * np.array(way), abs=12)
    assert not BLACK.any()


def test_a_video_overlay_keeps_every_frame_and_time(tmp_path):
    times_s = [0.0, 0.04, 0.2]
    with open_overlay(tmp_path / "overlay.mp4") as overlay:
        for index, time_s in enumerate(times_s):
            overlay.write(
                Frame(BLACK, index, time_s), result_of(0.3, 0) if index else FrameResult((), 400, 400)
            )
    frames = list(read_frames(tmp_path / "overlay.mp4"))
    assert [frame.time_s for frame in frames] == pytest.approx(times_s)
    assert [frame.rgb.max() > 100 for frame in frames] == [False, True, True]


def test_a_picture_takes_a_still_and_refuses_a_video(tmp_path):
    with open_overlay(tmp_path / "overlay.png") as overlay:
        overlay.write(Frame(BLACK), result_of(0.3, 0))
        with pytest.raises(GazelineError, match="end the name in"):
            overlay.write(Frame(BLACK, 1, 0.04), result_of())
    assert np.array_equal(
        next(read_frames(tmp_path / "overlay.png")).rgb, draw_overlay(BLACK, result_of(0.3, 0))
    )
