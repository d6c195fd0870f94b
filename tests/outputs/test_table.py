import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.outputs.reading import read_table
from gazeline.outputs.table import open_table
from gazeline.outputs.text import path_cell, text_cell
from tests.outputs.frames import face, frame, mixed_frames, write

ROOT = Path(__file__).parents[2]


def test_csv_has_a_row_for_each_face_and_one_for_a_frame_without(tmp_path):
    write(open_table(tmp_path / "t.csv"), mixed_frames())
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [(row["frame"], row["face"], row["status"]) for row in rows] == [
        ("0", "0", "ok"),
        ("1", "", "no_face"),
        ("2", "0", "ok"),
        ("2", "1", "ok"),
        ("3", "0", "eyes_closed"),
    ]
    assert [row["yaw_deg"] for row in rows] == ["-10.0000", "", "-10.0000", "2.5000", ""]


def test_json_lines_are_exact_and_use_null(capsys):
    write(open_table(None, "jsonl"), [frame(0, face(1 / 3, error_deg=np.float32(2))), frame(1)])
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["pitch_deg"], first["error_deg"]) == (1 / 3, 2)
    assert (second["status"], second["pitch_deg"]) == ("no_face", None)


def test_each_frame_is_in_the_file_before_the_next(tmp_path):
    with open_table(tmp_path / "t.csv") as table:
        for index in range(3):
            table.write(frame(index, face()))
            assert len(read_table(tmp_path / "t.csv")["frame"]) == index + 1


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet", "t_physio.tsv.gz"])
def test_an_older_table_stays_until_there_is_a_frame(tmp_path, name):
    (tmp_path / name).write_text("older")
    write(open_table(tmp_path / name), [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


def test_parquet_is_typed_and_finished_after_ctrl_c(tmp_path):
    from pyarrow import parquet

    with pytest.raises(KeyboardInterrupt), open_table(tmp_path / "t.parquet") as table:
        for result in mixed_frames():
            table.write(result)
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["t.parquet"]
    columns = parquet.read_table(tmp_path / "t.parquet").to_pydict()
    assert columns["face"] == [0, None, 0, 1, 0]
    assert columns["on_screen"] == [False, None, None, True, None]


def run_writer(setup, path, then="pass"):
    code = f"""
import os, resource, signal
from gazeline.outputs.table import open_table
from tests.outputs.frames import face, frame
{setup}
with open_table({str(path)!r}) as table:
    for index in range(100):
        table.write(frame(index, face()))
    {then}
"""
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
class TestFaults:
    def test_a_kill_leaves_parquet_rows_as_csv_and_no_broken_parquet(self, tmp_path):
        run_writer("", tmp_path / "t.parquet", "os.kill(os.getpid(), signal.SIGKILL)")
        assert [path.name for path in tmp_path.iterdir()] == ["t.parquet.partial.csv"]
        assert len(read_table(tmp_path / "t.parquet.partial.csv")["frame"]) == 100

    def test_a_full_disk_leaves_only_whole_rows(self, tmp_path):
        run = run_writer("resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))", tmp_path / "t.csv")
        assert f"File too large: '{tmp_path / 't.csv'}'" in run.stderr
        text = (tmp_path / "t.csv").read_text()
        assert 4700 < len(text) < 5000
        assert text.endswith(",640,480\n")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("clips/données 视线.mp4", "clips/données 视线.mp4"),
        ("/data/a-b=c.mp4", "/data/a-b=c.mp4"),
        ("=1+1.mp4", "./=1+1.mp4"),
        ("-x.mp4", "./-x.mp4"),
        ("a;=1+1.mp4", '"a;=1+1.mp4"'),
        ("caf\udce9.mp4", "caf\\udce9.mp4"),
    ],
)
def test_paths_stay_paths_and_never_become_formulas(name, cell):
    assert path_cell(name) == cell


@given(st.text(st.sampled_from("=+-@ ,;\"'\t\r\naé")))
def test_any_text_is_one_cell_and_no_formula(text):
    for delimiter in ",;\t":
        [[cell, _]] = csv.reader([text_cell(text) + delimiter], delimiter=delimiter)
        assert cell in (text, "'" + text)
        assert not cell.lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize(
    ("path", "format", "message"),
    [(None, "parquet", "standard output"), ("t.xlsx", None, "use .csv"), ("t.csv", "bids", "_physio.tsv.gz")],
)
def test_impossible_destinations_are_refused(tmp_path, path, format, message):
    with pytest.raises(GazelineError, match=message):
        write(open_table(path and tmp_path / path, format), [])


@pytest.mark.filterwarnings("ignore:All-NaN slice")
@pytest.mark.parametrize(("rate_hz", "method"), [(None, "ivt"), (50, "idt")])
def test_pymovements_loads_the_csv_and_finds_its_fixations(tmp_path, rate_hz, method):
    import pymovements as pm

    rng = np.random.default_rng(0)
    places_px = np.repeat([[300, 300], [1500, 400], [900, 900]], 30, axis=0) + rng.normal(0, 2, (90, 2))
    faces = [face(screen_x_px=x, screen_y_px=y) for x, y in places_px.tolist()]
    results = [frame(index) if index < 3 else frame(index, each) for index, each in enumerate(faces)]
    write(open_table(tmp_path / "t.csv", rate_hz=rate_hz), results)

    experiment = pm.Experiment(
        1920, 1080, 48, 27, distance_cm=60, origin="upper left", sampling_rate=rate_hz or 30
    )
    gaze = pm.gaze.from_csv(
        tmp_path / "t.csv",
        experiment,
        time_column="time_s",
        time_unit="s",
        pixel_columns=["screen_x_px", "screen_y_px"],
    )
    gaze.pix2deg()
    gaze.pos2vel("preceding")
    gaze.detect(method)
    assert gaze.events.frame["onset"].to_list() == pytest.approx([100, 1000, 2000], abs=70)
