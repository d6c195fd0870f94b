import cv2
import numpy as np
import pytest

from gazeline.datasets.lighting import measure_lighting


def test_measures_of_a_hand_solved_face():
    stripes = np.tile(np.uint8([40, 60]), (36, 30))
    face = np.repeat(np.uint8([[20, 100]]), 60, axis=1).repeat(120, axis=0)
    assert measure_lighting({"left": stripes, "right": stripes, "face": face}) == pytest.approx(
        {"brightness": 60, "brightness_difference": 80, "contrast": 10, "sharpness": 40 / 6}
    )


def test_an_equalized_patch_says_nothing():
    noise = np.random.default_rng(0).integers(0, 90, (36, 60), np.uint8)
    assert measure_lighting({"left": noise})["brightness"] == pytest.approx(44.5, abs=1)
    assert measure_lighting({"left": cv2.equalizeHist(noise)}) == {}
