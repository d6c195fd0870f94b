import numpy as np
import pytest

from gazeline.live.hints import hints_for
from tests.outputs.frames import face


def picture(left=130, right=130, behind=130):
    rgb = np.full((480, 640, 3), behind, np.uint8)
    rgb[140:300, 260:320], rgb[140:300, 320:380] = left, right
    return rgb


@pytest.mark.parametrize(
    ("changes", "rgb", "advice"),
    [
        ({}, picture(), []),
        ({"origin_z_mm": 250}, picture(), ["Move back a little"]),
        ({"origin_z_mm": 1200}, picture(), ["Move closer"]),
        ({"left_eye_x_px": 70, "right_eye_x_px": 10}, picture(), ["Move to your left"]),
        ({"left_eye_y_px": 20, "right_eye_y_px": 20}, picture(), ["Tilt the camera up"]),
        ({"head_yaw_deg": -35}, picture(), ["Face the camera"]),
        ({}, picture(30, 30, 30), ["More light on your face"]),
        ({}, picture(60, 60, 240), ["Less light behind you"]),
        ({}, picture(240, 240), ["Less light on your face"]),
        ({}, picture(60, 180), ["Light both sides of your face"]),
    ],
)
def test_each_fault_gets_its_own_advice(changes, rgb, advice):
    assert [hint.text for hint in hints_for(face(**changes), rgb) if not hint.ok] == advice
