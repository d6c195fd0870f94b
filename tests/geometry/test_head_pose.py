import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

from gazeline.geometry.angles import angles_from_direction
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import load_camera
from gazeline.geometry.face_model import FACE_POINTS_MM
from gazeline.geometry.head_pose import pose_from_six_points
from gazeline.geometry.lens import project
from tests.geometry.strategies import head_rotations, positions_mm


@given(head_rotations, positions_mm)
def test_six_exact_points_give_the_pose_through_a_distorting_lens(rotation, position_mm):
    camera = Camera(990, 1000, 630, 350, distortion=(-0.16, 0.1, 0.001, -0.003))
    pose = pose_from_six_points(project(FACE_POINTS_MM @ rotation.T + position_mm, camera), camera)
    assert_allclose(pose.rotation, rotation, atol=2e-3)
    assert_allclose(pose.position_mm, position_mm, atol=0.1)


def test_the_mpiifacegaze_landmarks_give_its_origin_and_gaze(shared_data):
    points_px = np.array([(551, 408), (603, 405), (698, 398), (755, 393), (603, 566), (724, 557)])
    pose = pose_from_six_points(points_px, load_camera(shared_data / "mpiigaze-frame/cameraCalib.xml"))
    gaze_rad = angles_from_direction(np.array([-127.79, 4.62, -12.03]) - pose.position_mm)
    assert_allclose(pose.position_mm, (11.5, 16.2, 431.7), atol=0.3)
    assert_allclose(np.degrees(gaze_rad), (1.4, 17.4), atol=0.1)
