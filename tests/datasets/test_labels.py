import pytest

from gazeline.datasets.labels import open_labelled_folder
from gazeline.errors import GazelineError
from tests.datasets.scenes import write_lines

HEADER = "image,person,gaze_pitch_deg,gaze_yaw_deg"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER, "a.png,p,0.21,-0.35", "b.png,p,-0.1,0.4"], "line 2: .* look like radians"),
        ([HEADER, "a.png,p,10,5", "b.png,p,120,5"], "line 3: gaze_pitch_deg is 120"),
        ([HEADER, "a.png,,10,5"], "line 2: person is empty"),
        ([HEADER + ",eye", "a.png,p,10,5,both"], "line 2: eye is 'both'"),
        ([HEADER + ",eye,openness", "a.png,p,10,5,left,80"], "line 2: openness is 80"),
        ([HEADER + ",left_outer_x", "a.png,p,10,5,3"], "lacks right_outer_x"),
        ([HEADER + ",head_yaw_deg", "a.png,p,10,5,3"], "lacks head_pitch_deg"),
        ([HEADER], "has no rows"),
    ],
)
def test_faults_name_file_line_and_cause(tmp_path, lines, message):
    write_lines(tmp_path / "labels.csv", lines)
    with pytest.raises(GazelineError, match=rf"labels\.csv.*{message}"):
        open_labelled_folder(tmp_path)


def test_a_folder_without_labels_is_named(tmp_path):
    with pytest.raises(GazelineError, match=r"has no labels\.csv"):
        open_labelled_folder(tmp_path)


def test_the_licence_is_unknown_until_stated(tmp_path):
    write_lines(tmp_path / "labels.csv", [HEADER, "a.png,p,0,0"])
    about = open_labelled_folder(tmp_path).about
    assert (about.name, about.licence) == (tmp_path.name, "unknown")
    write_lines(tmp_path / "about.yaml", ["Name: 2024", "license: CC BY 4.0", "credit: a lab"])
    about = open_labelled_folder(tmp_path).about
    assert (about.name, about.licence) == ("2024", "CC BY 4.0")
    write_lines(tmp_path / "about.yaml", ["- a list"])
    with pytest.raises(GazelineError, match=r"about\.yaml: expected lines"):
        open_labelled_folder(tmp_path)


def test_a_given_camera_overrides_the_folders(tmp_path):
    write_lines(tmp_path / "labels.csv", [HEADER, "a.png,p,10,5"])
    for name, focal_px in (("camera.yaml", 500), ("other.yaml", 700)):
        write_lines(tmp_path / name, [f"fx: {focal_px}", f"fy: {focal_px}", "cx: 320", "cy: 240"])
    assert open_labelled_folder(tmp_path).camera.fx_px == 500
    assert open_labelled_folder(tmp_path, tmp_path / "other.yaml").camera.fx_px == 700
