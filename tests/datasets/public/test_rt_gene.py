import numpy as np

from tests.datasets.scenes import eye_patch, prepare, save, seen_side, write_lines


def test_yaw_comes_first_and_gaze_is_relative_to_the_head(tmp_path):
    person = tmp_path / "RT_GENE" / "s003_glasses"
    for kind, grey in (("original", 50), ("inpainted", 200)):
        pictures = {side: eye_patch(0, 0, side) for side in ("left", "right")}
        for name, picture in (pictures | {"face": np.full((224, 224, 3), grey, np.uint8)}).items():
            save(person / kind / name / f"{name}_000012_rgb.png", picture)
    lines = ["12, [0.1, -0.2], [-0.3, 4e-1], 1504.25", "14, [0.1, 0.1], [0.1, 0.1], 1504.5", "15, [0.1"]
    write_lines(person / "label_combined.txt", lines)
    write_lines(tmp_path / "RT_GENE" / "s003_noglasses" / "label_combined.txt", lines)
    store = prepare("rt-gene", person.parent)
    assert (store.info.people, store.info.angles.frame) == (("s003",), "head")
    assert store.info.skipped == {"the image is missing": 1, "the line is malformed": 1}
    np.testing.assert_allclose(
        [store["face_gaze_rad"][0], store["face_head_rad"][0]], [(0.4, -0.3), (-0.2, 0.1)]
    )
    assert seen_side(store["left_eye"][0]) == "left"
    assert store["face"].shape == (1, 120, 120) and store["face"].mean() == 50
    assert prepare("rt-gene", person.parent, inpainted=True)["face"].mean() == 200
