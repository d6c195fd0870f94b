import shutil
from pathlib import Path

import pytest
from bidsschematools.validator import validate_bids
from hypothesis import given
from hypothesis import strategies as st

from gazeline.batch.names import bids_label, safe_stem
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import save_camera
from tests.batch.study import row_counts, rows_in, write_cut_off_video, write_still, write_video
from tests.test_jobs import scheduler  # noqa: F401  A fixture.


def test_each_video_gets_a_table_and_a_folders_stills_share_one(track):
    for name in ("photos/1.jpg", "photos/2.jpg"):
        write_still(name)
    write_video("photos/c.mp4", 4)
    assert not track("a.mp4", "photos", "a.mp4", "--out-dir", "out").failed
    assert row_counts("out") == {"a.csv": 3, "photos.csv": 2, "c.csv": 4}


def test_namesakes_do_not_collide(track):
    for frames, name in enumerate(["study/p1/talk.mp4", "study/p2/talk.mp4", "study/p2/TALK.mkv"], 1):
        write_video(name, frames)
    track("study", "--out-dir", "out")
    assert row_counts("out") == {"p1_talk.csv": 1, "p2_TALK.csv": 3, "p2_talk-2.csv": 2}


def test_a_later_run_replaces_neither_a_namesakes_table_nor_a_strangers_file(track):
    write_video("more/a.mp4", 7)
    track("a.mp4", "--out-dir", "out")
    Path("out/b.csv").write_text("my\nown")
    for _ in range(2):
        track("more/a.mp4", "b.mp4", "--out-dir", "out")
        assert row_counts("out") == {"a.csv": 3, "a-2.csv": 7, "b.csv": 1, "b-2.csv": 5}


def test_a_rerun_skips_finished_tables_and_retries_the_rest(track):
    write_cut_off_video("cut.mp4")
    command = "a.mp4", "cut.mp4", "gone.mp4", "b.mp4", "--out-dir", "out"
    first = track(*command)
    assert (first.failed, row_counts("out")["b.csv"]) == (True, 5)
    assert row_counts("out")["cut.csv"] > 10
    written_ns = Path("out/a.csv").stat().st_mtime_ns
    shutil.copy("b.mp4", "gone.mp4")
    second = track(*command)
    assert "1 done, 2 skipped as finished, 1 with faults" in second.err
    assert (second.failed, Path("out/a.csv").stat().st_mtime_ns) == (True, written_ns)


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda: write_video("a.mp4", 6), []),
        (lambda: save_camera(Path("camera.yaml"), Camera.assumed(64, 48, fov_deg=50)), []),
        (lambda: Path("out/a.csv").write_text("source,fra"), []),
        (lambda: Path("out/a.csv").unlink(), []),
        (list, ["--mirrored"]),
        (list, ["--max-faces", 1]),
        (list, ["--rate", 50]),
        (list, ["--overlay", "drawn"]),
    ],
    ids=["input", "camera file", "cut table", "no table", "mirrored", "faces", "rate", "overlay"],
)
def test_a_stale_table_is_made_again(track, change, options):
    save_camera(Path("camera.yaml"), Camera.assumed(64, 48))
    command = "a.mp4", "--camera", "camera.yaml", "--out-dir", "out"
    track(*command)
    assert "0 done, 1 skipped" in track(*command, "--threads", 1).err
    change()
    assert "1 done, 0 skipped" in track(*command, *options).err
    assert list(row_counts("out")) == ["a.csv"]


def test_a_bids_folder_has_valid_names(track):
    write_video("données 1.mp4", 3)
    assert not track("a.mp4", "données 1.mp4", "--out-dir", "out", "--format", "bids").failed
    report = validate_bids("out")
    assert report["path_tracking"] == []
    assert sum(match["path"].endswith("_physio.tsv.gz") for match in report["match_listing"]) == 2


def test_jobs_and_a_cluster_give_the_tables_of_one_process(track, scheduler):  # noqa: F811
    tables = []
    for folder, options in {"one": [], "jobs": ["--jobs", 2], "dask": ["--cluster", scheduler]}.items():
        run = track("a.mp4", "gone.mp4", "b.mp4", "--out-dir", folder, *options)
        assert "2 done, 0 skipped as finished, 1 with faults" in run.err
        tables.append({path.name: rows_in(path) for path in Path(folder).glob("*.csv")})
    assert tables[0] == tables[1] == tables[2]


@given(st.text())
def test_any_text_gives_a_name_that_stays_in_its_folder(text):
    assert (Path("out") / safe_stem(text)).parent == Path("out")
    assert safe_stem(text)[0] != "."
    assert bids_label(text).isascii()
    assert bids_label(text).isalnum()
