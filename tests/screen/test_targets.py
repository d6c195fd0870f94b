import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.results import FrameResult
from gazeline.screen.targets import read_targets
from gazeline.screen.trials import Trial, read_areas, read_trials
from tests.screen.simulation import MONITOR

VIDEO = [FrameResult((), 640, 480, "a.mp4", frame, frame / 2) for frame in range(8)]
WHOLE = Trial("all", 0, 4)


def sheet(folder, text):
    (folder / "sheet.csv").write_text(text, encoding="utf-8")
    return folder / "sheet.csv"


def shown(folder, text, results=VIDEO):
    return [
        (result.frame, *point) for result, point in read_targets(sheet(folder, text), MONITOR).pair(results)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "x_px,y_px,start_s,end_s\n10,20,0.5,1.5\n30,40,2,2.5\n",
        "\ufeffPilot;;;\r\n\r\nStart_S;End_S;X_PX;Y_PX\r\n2;2,5;30;40\r\n;;;\r\n0,5;1,5;10;20\r\n",
    ],
)
def test_frames_belong_to_the_span_that_holds_them(tmp_path, text):
    assert shown(tmp_path, text) == [(1, 10, 20), (2, 10, 20), (4, 30, 40)]


def test_a_moving_target_is_interpolated(tmp_path):
    assert shown(tmp_path, "time_s,x_px,y_px\n1,0,50\n2,100,50\n3,100,150\n") == [
        (2, 0, 50),
        (3, 50, 50),
        (4, 100, 50),
        (5, 100, 100),
    ]


def test_stills_are_found_in_a_folder_and_in_a_table(tmp_path):
    text = "image,x_px,y_px\nb\\1.png,5,6\n"
    stills = [FrameResult((), 9, 9, f"shots/{name}/1.png", frame) for frame, name in enumerate("ab")]
    assert shown(tmp_path, text, stills) == [(1, 5, 6)]
    image = tmp_path / "shots" / "b" / "1.png"
    image.parent.mkdir(parents=True)
    image.touch()
    assert read_targets(sheet(tmp_path, text), MONITOR).images(tmp_path / "shots") == [image]
    with pytest.raises(GazelineError, match=r"line 2: .*1\.png does not exist"):
        read_targets(sheet(tmp_path, text), MONITOR).images(tmp_path)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "lists no target"),
        ("-200,0,0,1", "line 2.*top-left corner"),
        ("0.1,0.9,0,1", "shares of the screen"),
        ("10,10,2,1", "line 2.*must come after"),
        ("10,10,0,2\n50,50,1,3", "line 3.*before the target of line 2"),
        ("10,10,0,1000\n50,50,1000,2000", "give times in seconds"),
        ("10,10,,", "needs start_s and end_s"),
    ],
)
def test_mistaken_targets_are_refused(tmp_path, rows, cause):
    with pytest.raises(GazelineError, match=cause):
        shown(tmp_path, f"x_px,y_px,start_s,end_s\n{rows}\n")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",0,0,5,5,", "has no name"),
        ("face,0,0,-5,5,", "above zero"),
        ("face,0,0,0.5,0.5,", "shares of the screen"),
        ("face,0,0,5,5,typo", "no trial is named 'typo'"),
    ],
)
def test_mistaken_areas_are_refused(tmp_path, row, cause):
    with pytest.raises(GazelineError, match=cause):
        read_areas(sheet(tmp_path, f"area,x_px,y_px,width_px,height_px,trial\n{row}\n"), [WHOLE])


def test_trials_in_milliseconds_are_refused(tmp_path):
    with pytest.raises(GazelineError, match="in seconds"):
        read_trials(sheet(tmp_path, "start_s,end_s\n0,2000\n"), WHOLE)


CELLS = st.sampled_from(["", "0", "1", "2.5", "300", "-4", "1e308", "nan", "x", "a.png"])


@given(st.lists(st.lists(CELLS, min_size=7, max_size=7).map(",".join), max_size=3))
@pytest.mark.parametrize(
    "read",
    [
        lambda path: list(read_targets(path, MONITOR).pair(VIDEO)),
        lambda path: read_trials(path, WHOLE),
        lambda path: read_areas(path, [WHOLE]),
    ],
)
def test_any_cells_give_a_result_or_name_the_file(tmp_path_factory, read, rows):
    path = sheet(
        tmp_path_factory.getbasetemp(), "\n".join(["x_px,y_px,start_s,end_s,width_px,height_px,name", *rows])
    )
    try:
        assert isinstance(read(path), list)
    except GazelineError as error:
        assert str(error).startswith(str(path))
