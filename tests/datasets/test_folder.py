import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from gazeline.datasets.contact_sheet import GAZE_RGB, write_contact_sheet
from gazeline.errors import GazelineError
from tests.datasets.scenes import (
    assert_labels_match_pictures,
    corner_cells,
    eye_patch,
    prepare,
    strip,
    write_folder,
    write_lines,
)


def patch_row(gaze_deg, side, **cells):
    return eye_patch(*gaze_deg, side), gaze_deg, {"eye": side, **cells}


def test_eyes_of_one_moment_share_a_row(tmp_path):
    rows = [
        patch_row((10, -20), "left", moment=1, openness=0.5),
        patch_row((5, 5), "right", moment=1, person="b"),
        patch_row((-8, 12), "left"),
        patch_row((10, -15), "right", moment=1),
    ]
    store = prepare("folder", write_folder(tmp_path / "eyes", rows))
    assert (len(store), store.info.people, store.info.licence) == (3, ("a", "b"), "unknown")
    assert_labels_match_pictures(store, 0)
    assert store["left_openness"][0] == 0.5
    assert np.isnan(store["left_gaze_rad"][1]).all() and np.isnan(store["right_gaze_rad"][2]).all()


def test_patches_of_any_resolution_fit_and_bad_rows_are_counted(tmp_path):
    large = cv2.resize(eye_patch(10, -20), (150, 90))
    rows = [
        (picture, gaze_deg, {"eye": "L"})
        for picture, gaze_deg in [
            (large, (10, -20)),
            (None, (9, 9)),
            (large[:, :90], (9, 9)),
            (large, ("", "")),
        ]
    ]
    store = prepare("folder", write_folder(tmp_path / "eyes", rows))
    assert_labels_match_pictures(store, 0, ["left"])
    assert store.info.skipped == {
        "the image is missing": 1,
        "the image is not shaped like a patch 60 wide and 36 high": 1,
        "no gaze label": 1,
    }


@pytest.mark.parametrize(
    ("head_yaw_deg", "roll_deg", "px_per_mm"), [(0, 0, 2.5), (30, 0, 1.8), (-20, 25, 2.5)]
)
def test_crops_are_centred_levelled_and_scaled_with_their_labels(tmp_path, head_yaw_deg, roll_deg, px_per_mm):
    picture, corners_px = strip((12, -25), head_yaw_deg, roll_deg, px_per_mm)
    yaw, roll = np.radians([head_yaw_deg, roll_deg])
    x, y, z = np.sin(yaw) * np.cos(roll), np.sin(yaw) * np.sin(roll), np.cos(yaw)
    head = {"head_pitch_deg": np.degrees(np.arcsin(y)), "head_yaw_deg": np.degrees(np.arctan2(x, z))}
    store = prepare(
        "folder", write_folder(tmp_path / "crops", [(picture, (12, -25), head | corner_cells(corners_px))])
    )
    assert_labels_match_pictures(store, 0)
    np.testing.assert_allclose(np.degrees(store["left_head_rad"][0]), (0, head_yaw_deg), atol=0.05)
    assert store["face"].shape == (1, 120, 120)
    assert "left_distance_mm" not in store


def test_crops_with_bad_corners_are_counted(tmp_path):
    picture, good = strip((10, 10))
    faulty = good[::-1], good + np.array([120, 0]), good[[1, 0, 2, 3]], good / 300, good
    rows = [(picture, (10, 10), corner_cells(corners_px)) for corners_px in faulty]
    store = prepare("folder", write_folder(tmp_path / "crops", rows))
    assert len(store) == 1 and "left_head_rad" not in store
    assert list(store.info.skipped.values()) == [1, 1, 1, 1]


def test_options_shape_the_patches(tmp_path):
    picture, corners_px = strip((10, 10))
    folder = write_folder(tmp_path / "crops", [(picture, (10, 10), corner_cells(corners_px))])
    store = prepare("folder", folder, eye_px=150, face_px=0, colour=True, equalize=False)
    assert store["left_eye"].shape == (1, 90, 150, 3) and "face" not in store
    assert (store.info.eye.focal_px, store.info.eye.equalized) == (2400, False)
    with pytest.raises(GazelineError, match="--inpainted does not apply to folder"):
        prepare("folder", folder, inpainted=True)


def test_a_whole_frame_gets_labels_relative_to_its_eyes(tmp_path, shared_data):
    folder = write_folder(tmp_path / "frames", [(np.zeros((720, 1280), np.uint8), (5, 5), {})])
    shutil.copy(next((shared_data / "mpiigaze-frame").glob("*.jpg")), folder / "frame.jpg")
    with (folder / "labels.csv").open("a") as labels:
        labels.write("frame.jpg,a,1.4,17.4\n")
    write_lines(folder / "camera.yaml", ["fx: 995", "fy: 995", "cx: 625", "cy: 364"])
    store = prepare("folder", folder)
    assert store.info.skipped == {"no_face": 1}
    # The eyes lie at about (11.5, 16.2, 432) mm, so the camera is 2.1 degrees up and 1.5 left of them.
    eyes_deg = np.degrees(store["left_gaze_rad"][0] + store["right_gaze_rad"][0]) / 2
    assert np.hypot(*eyes_deg) == pytest.approx(np.hypot(1.4 - 2.1, 17.4 - 1.5), abs=0.5)
    # The eyes meet at about the camera's distance, so their own virtual cameras see them alike.
    assert np.degrees(store["left_gaze_rad"][0]) == pytest.approx(eyes_deg, abs=1)
    assert store["left_distance_mm"][0] == pytest.approx(432, rel=0.1)
    assert 0 < store["face_grid"].mean() < 0.5


def test_contact_sheet_arrows_point_where_the_iris_is(tmp_path):
    store = prepare("folder", write_folder(tmp_path / "eyes", [patch_row((15, 25), "left")]))
    tile = np.asarray(Image.open(write_contact_sheet(store)))[:90, :150]
    y, x = np.nonzero((tile == GAZE_RGB).all(axis=-1))
    assert x.mean() < 75 - 15 and y.mean() < 45 - 8


def test_the_command_reports_what_it_skipped_and_keeps_an_existing_store(tmp_path, run_gazeline):
    folder = write_folder(tmp_path / "eyes", [patch_row((15, 25), "left"), (None, (9, 9), {"eye": "left"})])
    command = "prepare", "folder", folder, "-o", tmp_path / "store", "--licence", "CC0"
    first, second = run_gazeline(*command), run_gazeline(*command)
    assert first.returncode == 0
    assert (
        "CC0" in first.stderr
        and "skipped 1: the image is missing" in first.stderr
        and "1.png" in first.stderr
    )
    assert second.returncode == 1 and "already exists" in second.stderr
    assert (tmp_path / "store" / "contact-sheet.png").is_file()


def test_no_usable_row_leaves_no_store(tmp_path):
    folder = write_folder(tmp_path / "eyes", [(None, (9, 9), {"eye": "left"})])
    with pytest.raises(GazelineError, match="1 skipped: the image is missing"):
        prepare("folder", folder)
    assert list(tmp_path.iterdir()) == [folder]
