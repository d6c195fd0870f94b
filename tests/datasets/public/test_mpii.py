import numpy as np
import pytest
from scipy.io import savemat

from gazeline.errors import GazelineError
from tests.datasets.scenes import (
    MATRIX,
    Scene,
    assert_labels_match_pictures,
    direction,
    eye_patch,
    joined,
    prepare,
    save,
    write_lines,
)

# A published row of p00/day14, and what normalization makes of it.
REAL = Scene(
    np.array([-0.291335, 0.066143, -0.014530]),
    np.array([13.120117, -18.658932, 554.315430]),
    np.array([12.818446, 165.955109, -27.838039]),
)
REAL_GAZE = {"right": (0.01194, 0.26937, -0.96296), "left": (0.01849, 0.27091, -0.96243)}
REAL_HEAD_DEG = {"right": (18.638, 5.627), "left": (18.638, -1.218)}
SCENES = REAL, Scene()


def write_camera(person):
    (person / "Calibration").mkdir(parents=True)
    savemat(person / "Calibration" / "Camera.mat", {"cameraMatrix": MATRIX, "distCoeffs": np.zeros((1, 5))})


def write_list(root, lines):
    write_lines(root / "Evaluation Subset" / "sample list for eye image" / "p00.txt", lines)


def write_normalized(path, names, gazes_deg):
    def eye(side):
        return {
            "image": np.array([eye_patch(*gaze_deg, side) for gaze_deg in gazes_deg]),
            "gaze": np.array([direction(*gaze_deg) for gaze_deg in gazes_deg]),
            "pose": np.tile([-0.2, 0.0, 0.0], (len(names), 1)),
        }

    path.parent.mkdir(parents=True, exist_ok=True)
    filenames = np.array(names, dtype=object)[:, None]
    savemat(path, {"filenames": filenames, "data": {"left": eye("left"), "right": eye("right")}})


@pytest.fixture
def mpiigaze(tmp_path):
    root = tmp_path / "download" / "MPIIGaze"
    person = root / "Data" / "Original" / "p00"
    write_camera(person)
    lines = []
    for number, scene in enumerate(SCENES, 1):
        save(person / "day01" / f"{number:04d}.jpg", scene.picture())
        eyes_mm = scene.eye_mm("right"), scene.eye_mm("left")
        lines.append(joined(np.zeros(26), scene.target_mm, scene.turn, scene.position_mm, *eyes_mm))
    write_lines(person / "day01" / "annotation.txt", [*lines, "1 2 3"])
    normalized = root / "Data" / "Normalized" / "p00"
    write_normalized(normalized / "day01.mat", ["0002.jpg", "0004.jpg"], [(-10, 20), (-5, -15)])
    write_normalized(normalized / "day02.mat", ["0001.jpg"], [(-20, 5)])
    listed = ["day01/0002.jpg right", "day02/0001.jpg left", "day01/0002.jpg right", "day01/0003.jpg left"]
    write_list(root, listed)
    return root


def assert_real_row(store, row):
    for side in ("left", "right"):
        gaze = direction(*np.degrees(store[f"{side}_gaze_rad"][row]))
        np.testing.assert_allclose(gaze, REAL_GAZE[side], atol=2e-5)
        np.testing.assert_allclose(np.degrees(store[f"{side}_head_rad"][row]), REAL_HEAD_DEG[side], atol=2e-3)


def test_normalized_follows_the_lists_by_name_with_repeats(mpiigaze):
    store = prepare("mpiigaze", mpiigaze.parent)
    assert (len(store), store.info.angles.labels) == (3, "scaled")
    assert store.info.skipped == {"listed, but not in the data": 1}
    for row, side in enumerate(["right", "right", "left"]):
        assert_labels_match_pictures(store, row, [side])
    assert np.isnan(store["left_gaze_rad"][:2]).all() and np.isnan(store["right_gaze_rad"][2]).all()
    np.testing.assert_allclose(np.degrees(store["right_gaze_rad"][0]), (-10, 20), atol=1e-4)
    np.testing.assert_allclose(store["right_head_rad"][0], (0.2, 0), atol=1e-6)
    assert store["right_distance_mm"][0] == pytest.approx(np.linalg.norm(SCENES[1].eye_mm("right")))


def test_normalized_gives_every_image_on_request(mpiigaze):
    store = prepare("mpiigaze", mpiigaze, every_image=True)
    assert len(store) == 3
    assert_labels_match_pictures(store, 1)


def test_a_damaged_day_is_named(mpiigaze):
    day = mpiigaze / "Data" / "Normalized" / "p00" / "day01.mat"
    day.write_bytes(day.read_bytes()[:900])
    with pytest.raises(GazelineError, match=r"day01\.mat: is damaged"):
        prepare("mpiigaze", mpiigaze)


def test_original_gives_the_published_angles(mpiigaze):
    store = prepare("mpiigaze-original", mpiigaze, every_image=True)
    assert (store.info.angles.labels, store.info.skipped) == ("2018", {"the line is malformed": 1})
    assert_real_row(store, 0)
    assert_labels_match_pictures(store, 1)
    assert len(prepare("mpiigaze-original", mpiigaze)) == 2


def test_mpiifacegaze_alone_and_with_the_lists(tmp_path, mpiigaze):
    person = tmp_path / "MPIIFaceGaze" / "p00"
    write_camera(person)
    lines = []
    for number, scene in enumerate(SCENES, 1):
        save(person / "day01" / f"{number:04d}.jpg", scene.picture())
        centre_mm = scene.position_mm + scene.rotation @ (0, 22.865, 0)
        values = joined(np.zeros(14), scene.turn, scene.position_mm, centre_mm, scene.target_mm)
        lines.append(f"day01/{number:04d}.jpg {values} left")
    write_lines(person / "p00.txt", lines)
    store = prepare("mpiifacegaze", person.parent)
    assert_real_row(store, 0)
    assert_labels_match_pictures(store, 1)
    toward_target, toward_camera = scene.target_mm - centre_mm, -centre_mm
    cosine = toward_target @ toward_camera / np.linalg.norm(toward_target) / np.linalg.norm(toward_camera)
    assert -direction(*np.degrees(store["face_gaze_rad"][1]))[2] == pytest.approx(cosine, abs=1e-5)

    listed = prepare("mpiifacegaze", person.parent, lists=mpiigaze)
    np.testing.assert_array_equal(listed["face"], store["face"][[1, 1]])
    np.testing.assert_array_equal(listed["left_eye"], store["left_eye"][[1, 1]])
    assert listed.info.skipped == {"listed, but not in the data": 2}


def test_a_wrong_folder_says_what_it_lacks(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(GazelineError, match=r"empty: holds no .*day\*\.mat"):
        prepare("mpiigaze", tmp_path / "empty")
