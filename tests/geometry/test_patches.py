from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from gazeline.geometry.camera import Camera
from gazeline.geometry.lens import distort_homography, project
from gazeline.geometry.normalization import normalizing_rotation
from gazeline.geometry.patches import STANDARD_EYE, finish_patch, patch_to_image, warp_patch
from tests.geometry.strategies import head_rotations, positions_mm

CAMERA = Camera(960, 960, 320, 240, 640, 480)
AHEAD_MM = np.array([0, 0, 600.0])


def test_the_virtual_camera_itself_gives_a_plain_crop():
    # A slope on both axes: sampling leaves it as it is, and any shift shows.
    y, x = np.mgrid[:480, :640]
    image = (2 * (x - 285) + 3 * (y - 217)).clip(0, 255).astype(np.uint8)
    patch = warp_patch(image, patch_to_image(STANDARD_EYE, CAMERA, np.eye(3), AHEAD_MM), STANDARD_EYE)
    assert_allclose(patch, image[222:258, 290:350], atol=1e-3)


@pytest.mark.parametrize("distortion", [(), (-0.3, 0.1, 0.002, -0.003, 0)])
@given(positions_mm, head_rotations)
def test_a_millimetre_at_the_eye_is_1_6_pixels_through_any_lens(distortion, centre_mm, head):
    camera, rotation = replace(CAMERA, distortion=distortion), normalizing_rotation(centre_mm, head)
    homography = distort_homography(patch_to_image(STANDARD_EYE, camera, rotation, centre_mm), 60, 36, camera)
    seen_px = project(centre_mm + np.array([[0, 0, 0], [10, 0, 0], [0, -5, 0]]) @ rotation, camera)
    in_patch = np.column_stack([seen_px, np.ones(3)]) @ np.linalg.inv(homography).T
    assert_allclose(in_patch[:, :2] / in_patch[:, 2:], [[30, 18], [46, 18], [30, 10]], atol=0.1)


def test_fine_detail_of_a_near_face_is_averaged_and_not_aliased():
    stripes = np.tile(np.array([0, 255], np.uint8), (480, 320))
    patch = warp_patch(stripes, patch_to_image(STANDARD_EYE, CAMERA, np.eye(3), AHEAD_MM / 4), STANDARD_EYE)
    assert_allclose(patch, 127.5, atol=1)


def test_a_dim_patch_keeps_the_levels_between_its_pixels():
    dim = np.tile(np.arange(640) // 4 % 8, (480, 1)).astype(np.uint8)
    patch = warp_patch(dim, patch_to_image(STANDARD_EYE, CAMERA, np.eye(3), 3 * AHEAD_MM), STANDARD_EYE)
    assert len(np.unique(finish_patch(patch, STANDARD_EYE))) > 2 * len(np.unique(patch.round()))


def test_a_cut_patch_is_equalized_as_the_public_ones_were():
    grey = cv2.resize(np.random.default_rng(0).random((5, 8), np.float32), (60, 36)) ** 0.5 * 255
    standard = cv2.equalizeHist(cv2.convertScaleAbs(grey))
    assert np.abs(finish_patch(grey, STANDARD_EYE).astype(int) - standard).mean() < 3
    assert np.abs(finish_patch(standard, STANDARD_EYE).astype(int) - standard).max() <= 1


def test_equalizing_does_not_magnify_a_trace_of_noise_on_even_skin():
    grey = np.full((36, 60), 127.5, np.float32)
    grey[:2] = np.linspace(0, 255, 60)
    noise = np.random.default_rng(0).normal(0, 0.05, grey.shape).astype(np.float32)
    assert finish_patch(grey + noise, STANDARD_EYE)[2:].std() < 3
    assert finish_patch(np.full_like(grey, 80), STANDARD_EYE).std() == 0


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("equalized", [False, True])
def test_finishing_gives_the_shape_and_contrast_of_the_spec(colour, equalized):
    dull = np.random.default_rng(0).integers(100, 120, size=(36, 60, 1), dtype=np.uint8).repeat(3, axis=2)
    spec = replace(STANDARD_EYE, colour=colour, equalized=equalized)
    patch = finish_patch(dull, spec)
    assert patch.shape == spec.shape
    assert np.ptp(patch) == (255 if equalized else 19)
