import csv

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazeline.errors import GazelineError
from gazeline.geometry.angles import rotation_from_angles
from gazeline.outputs.table import open_table
from tests.outputs.frames import face, frame, write


@pytest.fixture
def rows_of(capsys):
    def rows(*results):
        write(open_table(None, "openface"), results)
        return list(csv.DictReader(capsys.readouterr().out.splitlines()))

    return rows


def degrees(row, *columns):
    return np.degrees([float(row[column]) for column in columns])


def test_gaze_has_openfaces_signs_and_eye_order(rows_of):
    eyes = {"right_pitch_deg": 0.0, "right_yaw_deg": 30.0, "left_pitch_deg": 30.0, "left_yaw_deg": 0.0}
    [row] = rows_of(frame(0, face(20, 40, **eyes)))
    assert degrees(row, "gaze_angle_x", "gaze_angle_y") == pytest.approx([-40, -25.41], abs=0.01)
    vectors = [float(row[f"gaze_{eye}_{axis}"]) for eye in "01" for axis in "xyz"]
    assert vectors == pytest.approx([-0.5, 0, -0.866, 0, -0.5, -0.866], abs=1e-3)


@pytest.mark.parametrize(
    ("head", "expected_deg"),
    [
        ({"head_pitch_deg": -10}, [10, 0, 0]),
        ({"head_yaw_deg": 10}, [0, 10, 0]),
        ({"head_roll_deg": 10}, [0, 0, 10]),
    ],
    ids=["nods down", "turns to own right", "rolls clockwise"],
)
def test_pose_has_openfaces_signs(rows_of, head, expected_deg):
    [row] = rows_of(frame(0, face(**head)))
    assert degrees(row, "pose_Rx", "pose_Ry", "pose_Rz") == pytest.approx(expected_deg, abs=1e-3)


def test_pose_is_intrinsic_xyz(rows_of):
    [row] = rows_of(frame(0, face(head_pitch_deg=20, head_yaw_deg=-35, head_roll_deg=15)))
    theirs = Rotation.from_euler("XYZ", degrees(row, "pose_Rx", "pose_Ry", "pose_Rz"), degrees=True)
    ours = rotation_from_angles(np.radians([20, -35]), np.radians(15))
    np.testing.assert_allclose(theirs.as_matrix(), ours, atol=1e-5)


def test_frames_count_from_one_and_a_failed_one_keeps_its_row(rows_of):
    rows = rows_of(frame(0, face()), frame(1))
    assert list(rows[0])[:6] == ["frame", "face_id", "timestamp", "confidence", "success", "gaze_0_x"]
    assert [(row["frame"], row["success"]) for row in rows] == [("1", "1"), ("2", "0")]
    assert float(rows[1]["gaze_0_z"]) == 0


def test_stills_have_their_own_layout(rows_of):
    rows = rows_of(*(frame(0, face(), source=name, rate_hz=None) for name in ("a.jpg", "b.jpg")))
    assert list(rows[0])[:3] == ["face", "confidence", "gaze_0_x"]
    assert [row["source"] for row in rows] == ["a.jpg", "b.jpg"]


def test_a_second_video_is_refused(rows_of):
    with pytest.raises(GazelineError, match="only one video"):
        rows_of(frame(0, face()), frame(0, face(), source="other.mp4"))
