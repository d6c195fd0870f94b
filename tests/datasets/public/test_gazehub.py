import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from tests.datasets.scenes import (
    assert_labels_match_pictures,
    direction,
    eye_patch,
    joined,
    prepare,
    save,
    seen_gaze_deg,
    seen_side,
    write_lines,
)

GAZE_DEG = (-10, 20)
EYES_HEADER = "Image Origin WhichEye 3DGaze 3DHead 2DGaze 2DHead Rmat Smat GazeOrigin"


def cells(sign=1):
    """A head turned by 0.2 to the image's left; `sign` -1 mirrors the line."""
    return {
        "3DGaze": joined(direction(GAZE_DEG[0], sign * GAZE_DEG[1]), by=","),
        "3DHead": f"0,{sign * 0.2},0",
        "WhichEye": "left" if sign == 1 else "right",
        "GazeOrigin": "0,300,400",
    }


def write_label(path, header, lines):
    write_lines(
        path, [header, *(" ".join(line.get(column, "0,0") for column in header.split()) for line in lines)]
    )


def write_pictures(folder, prefix, left, right):
    pictures = {"Face": np.zeros((224, 224, 3), np.uint8), "Left": left, "Right": right}
    for column, picture in pictures.items():
        save(folder / prefix / f"{column}.jpg", picture)
    return {column: f"{prefix}/{column}.jpg".replace("/", "\\") for column in pictures}


def assert_face_row(store, row):
    np.testing.assert_allclose(np.degrees(store["face_gaze_rad"][row]), GAZE_DEG, atol=1e-3)
    for side in ("left", "right"):
        assert seen_side(store[f"{side}_eye"][row]) == side
        np.testing.assert_allclose(seen_gaze_deg(store[f"{side}_eye"][row]), GAZE_DEG, atol=1.2)


LEFT, RIGHT = eye_patch(*GAZE_DEG, "left"), eye_patch(*GAZE_DEG, "right")


def test_mirrored_eyes_are_turned_back(tmp_path):
    root = tmp_path / "MPIIGaze"
    save(root / "Image" / "p00" / "1.jpg", LEFT)
    save(root / "Image" / "p00" / "2.jpg", RIGHT[:, ::-1])
    lines = [{"Image": "p00/1.jpg", **cells()}, {"Image": "p00/2.jpg", **cells(-1)}]
    write_label(root / "Label" / "p00.label", EYES_HEADER, lines)
    store = prepare("gazehub", root)
    assert (store.info.name, store.info.angles.labels, store.info.people) == ("mpiigaze", "scaled", ("p00",))
    assert_labels_match_pictures(store, 0, ["left"])
    assert_labels_match_pictures(store, 1, ["right"])
    np.testing.assert_allclose(store["right_head_rad"][1], (0, 0.2), atol=1e-6)
    assert store["right_distance_mm"][1] == 500


def test_mpiifacegaze_names_eyes_by_the_pictures_side(tmp_path):
    root = tmp_path / "MPIIFaceGaze"
    plain = write_pictures(root / "Image", "p00/1", RIGHT, LEFT) | cells()
    mirrored = write_pictures(root / "Image", "p00/2", LEFT[:, ::-1], RIGHT[:, ::-1]) | cells(-1)
    write_label(
        root / "Label" / "p00.label", EYES_HEADER.replace("Image", "Face Left Right"), [plain, mirrored]
    )
    store = prepare("gazehub", root)
    assert_face_row(store, 0)
    assert_face_row(store, 1)


@pytest.mark.parametrize(
    ("header", "prefix", "changes", "expected"),
    [
        (
            "metapath 3DGaze 3DHead 2DGaze 2DHead Rvec Svec GazeOrigin",
            "p1",
            {},
            ("eyediap", "train1", "camera"),
        ),
        (
            "Origin 3DGaze 3DHead 2DGaze 2DHead",
            "s004_glasses/inpainted",
            {"3DHead": joined(direction(0, np.degrees(0.2)), by=",")},
            ("rt-gene", "s004", "head"),
        ),
        (
            "Origin 3DGaze 2DGaze",
            "train",
            {
                "Origin": "rec_002/head/000017/000001.jpg",
                "3DGaze": joined(direction(*GAZE_DEG) * (-1, -1, 1), by=","),
            },
            ("gaze360", "rec_002-000017", "camera"),
        ),
    ],
)
def test_each_header_brings_its_own_conventions(tmp_path, header, prefix, changes, expected):
    root = tmp_path / "set"
    pictures = write_pictures(root if "glasses" in prefix else root / "Image", prefix, LEFT, RIGHT)
    write_label(root / "Label" / "train1.label", f"Face Left Right {header}", [pictures | cells() | changes])
    store = prepare("gazehub", root)
    assert (store.info.name, *store.info.people, store.info.angles.frame) == expected
    assert_face_row(store, 0)
    np.testing.assert_allclose(
        store["face_head_rad"][0], (0, 0.2) if "3DHead" in header else np.nan, atol=1e-5
    )


@given(
    st.lists(st.sampled_from([*EYES_HEADER.split(), "Face", "Left", "metapath"]), unique=True),
    st.lists(
        st.sampled_from(["1,2,3", "0,0,0", "nan,1,1", "1", "right", "s001", "\0", "a" * 300]), min_size=13
    ),
)
def test_any_table_without_pictures_gives_a_message(tmp_path_factory, header, fields):
    path = tmp_path_factory.getbasetemp() / "noise" / "p00.label"
    write_lines(path, [" ".join(header), " ".join(fields[: len(header)])])
    with pytest.raises(GazelineError):
        prepare("gazehub", path)
