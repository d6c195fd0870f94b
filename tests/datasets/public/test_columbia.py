import shutil

import numpy as np

from tests.datasets.scenes import (
    assert_labels_match_pictures,
    joined,
    prepare,
    save,
    strip,
    write_lines,
)

HEADER = "IMAGE," + ",".join(
    f"{s}_EYE_{end}_{axis}" for s in ("RIGHT", "LEFT") for end in ("IN", "OUT") for axis in "XY"
)


def test_names_become_labels_with_yaw_negated(tmp_path):
    picture, corners_px = strip((10, 15), head_yaw_deg=-30)
    folder = tmp_path / "download" / "Columbia Gaze Data Set" / "0007"
    for name in ("0007_2m_30P_10V_-15H", "0007_2m_0P_0V_0H", "._0007_2m_0P_0V_0H"):
        save(folder / f"{name}.jpg", picture)
    line = "0007_2m_30P_10V_-15H," + joined(corners_px[[1, 0, 2, 3]], by=",")
    write_lines(tmp_path / "download" / "eye_corner_locations.csv", [HEADER, line])
    store = prepare("columbia", tmp_path / "download")
    assert (store.info.people, store.info.skipped) == (("0007",), {"no_face": 1})
    assert_labels_match_pictures(store, 0)
    np.testing.assert_allclose(np.degrees(store["face_head_rad"][0]), (0, -30), atol=0.01)


def test_the_face_mesh_gives_corners_that_no_file_lists(tmp_path, shared_data):
    frame = next((shared_data / "mpiigaze-frame").glob("*.jpg"))
    folder = tmp_path / "download" / "0001"
    folder.mkdir(parents=True)
    for name in ("0001_2m_0P_0V_0H", "0001_2m_0P_0V_5H"):
        shutil.copy(frame, folder / f"{name}.jpg")
    write_lines(
        folder.parent / "eye_corner_locations.csv",
        [HEADER, "0001_2m_0P_0V_0H,603,405,551,408,698,398,755,393"],
    )
    store = prepare("columbia", folder.parent)
    for column in ("left_eye", "right_eye"):
        listed, found = store[column]
        assert np.corrcoef(listed.ravel(), found.ravel())[0, 1] > 0.8
