import csv

import cv2
import numpy as np
import pytest

from gazeline.faces.finder import FaceFinder
from gazeline.faces.landmarks import eye_centres_px
from gazeline.media.images import read_image

MPIIGAZE_EYES_PX = np.array([[577, 406.5], [726.5, 395.5]])


@pytest.fixture(scope="module")
def finder():
    return FaceFinder()


def test_bioid_eyes_are_found(finder, shared_data):
    misses = []
    for row in csv.DictReader((shared_data / "bioid/eyes.csv").read_text().splitlines()):
        true_px = np.array(
            [[float(row[f"{side}_eye_{axis}_px"]) for axis in "xy"] for side in ("right", "left")]
        )
        faces = finder.find(read_image(shared_data / "bioid" / row["image"]), max_faces=1)
        miss_px = np.linalg.norm(eye_centres_px(faces[0]) - true_px, axis=1).max() if faces else np.inf
        misses.append(miss_px / np.linalg.norm(true_px[0] - true_px[1]))
    assert np.mean(np.array(misses) <= 0.15) >= 0.98


@pytest.mark.parametrize(("name", "counts"), [("far", [1]), ("portrait", [1]), ("group", [3, 4])])
def test_photos(finder, shared_data, name, counts):
    assert len(finder.find(read_image(shared_data / f"photos/{name}.jpg"))) in counts


@pytest.mark.parametrize(
    ("roll_deg", "zoom"), [(-90, 1), (-55, 1), (35, 0.5), (70, 1), (90, 0.5), (0, 0.15), (0, 2.2)]
)
def test_tilted_near_and_far_faces(finder, shared_data, roll_deg, zoom):
    move = cv2.getRotationMatrix2D((660, 470), roll_deg, zoom) - [[0, 0, 20], [0, 0, 110]]
    moved = cv2.warpAffine(read_image(shared_data / "mpiigaze-frame/day01_0087.jpg"), move, (1280, 720))
    (face,) = finder.find(moved)
    assert np.abs(eye_centres_px(face) - cv2.transform(MPIIGAZE_EYES_PX[None], move)[0]).max() < 2 + 6 * zoom


def test_a_crowd(finder, shared_data):
    face = cv2.resize(read_image(shared_data / "mpiigaze-frame/day01_0087.jpg")[180:700, 400:920], (180, 180))
    assert len(finder.find(np.tile(face, (5, 8, 1)))) == 40


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 5000, 3), (480, 640, 3)])
def test_noise_has_no_face(finder, shape):
    assert finder.find(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)) == []
