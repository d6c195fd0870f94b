"""Made-up results, for tests of what comes after tracking."""

import numpy as np

from gazeline.geometry.angles import direction_from_angles
from gazeline.results import Face, FrameResult
from gazeline.screen.display import Screen
from gazeline.screen.gaze_map import GazeMap
from gazeline.screen.profile import Profile

SCREEN = Screen(1920, 1080, 480, 270)
PROFILE = Profile(SCREEN, "made-up", "0" * 64, None, GazeMap(), distance_mm=600, targets_px=((960, 540),))


def face(pitch_deg=5.0, yaw_deg=-10.0, **others):
    x, y, z = direction_from_angles(np.radians([pitch_deg, yaw_deg])).tolist()
    usual = {
        "face": 0,
        "status": "ok",
        "origin_x_mm": 10.0,
        "origin_y_mm": -20.0,
        "origin_z_mm": 600.0,
        "head_pitch_deg": 0.0,
        "head_yaw_deg": 0.0,
        "head_roll_deg": 0.0,
        "left_eye_x_px": 350.0,
        "left_eye_y_px": 200.0,
        "right_eye_x_px": 290.0,
        "right_eye_y_px": 200.0,
    }
    return Face(pitch_deg=pitch_deg, yaw_deg=yaw_deg, gaze_x=x, gaze_y=y, gaze_z=z, **usual | others)


def frame(index, *faces, source="talk.mp4", rate_hz=30):
    return FrameResult(faces, 640, 480, source, index, index / rate_hz if rate_hz else None)


def mixed_frames():
    """One face, none, two, and a blink."""
    return [
        frame(0, face(screen_x_px=1234.5, screen_y_px=-7.25, on_screen=False)),
        frame(1),
        frame(2, face(), face(1.125, 2.5, face=1, on_screen=True)),
        frame(3, Face(0, "eyes_closed", left_openness=0.05)),
    ]


def write(table, results):
    with table as opened:
        for result in results:
            opened.write(result)
