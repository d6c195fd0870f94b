import h5py
import numpy as np
import pytest

from gazeline.errors import GazelineError
from tests.datasets.scenes import prepare


def test_faces_turn_from_bgr_and_withheld_labels_are_counted(tmp_path):
    root = tmp_path / "xgaze_224"
    for part, name in (("train", "subject0003"), ("test", "subject0001")):
        (root / part).mkdir(parents=True)
        with h5py.File(root / part / f"{name}.h5", "w") as file:
            file["face_patch"] = np.full((2, 224, 224, 3), (10, 20, 200), np.uint8)
            file["face_head_pose"] = [(0.3, 0.4), (0, 0)]
            if part == "train":
                file["face_gaze"] = [(0.1, -0.2), (0, 0)]
    store = prepare("eth-xgaze", root, face_px=224, colour=True, equalize=False)
    assert (store.info.people, store.info.skipped) == (("subject0003",), {"the makers withhold the label": 2})
    assert store["face"][0, 0, 0].tolist() == [200, 20, 10]
    np.testing.assert_allclose(
        [store["face_gaze_rad"][0], store["face_head_rad"][0]], [(0.1, -0.2), (0.3, 0.4)]
    )
    assert (store.info.face.focal_px, store.info.face.distance_mm, store.info.eye) == (480, 300, None)

    (root / "train" / "subject0004.h5").write_bytes(b"cut off")
    with pytest.raises(GazelineError, match=r"subject0004\.h5: is damaged"):
        prepare("eth-xgaze", root)
