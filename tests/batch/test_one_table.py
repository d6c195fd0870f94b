import csv
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gazeline
from gazeline.media.sources import read_frames
from gazeline.outputs.reading import read_table, results_of
from tests.batch.study import rows_in, write_cut_off_video, write_still, write_video


def test_the_table_goes_to_standard_output_and_messages_do_not(track):
    run = track("a.mp4", "b.mp4")
    rows = list(csv.DictReader(run.out.splitlines()))
    assert [row["source"] + row["frame"] for row in rows][2:4] == ["a.mp42", "b.mp40"]
    assert (len(rows), run.failed) == (8, False)
    assert run.err.count("\n") == 1
    assert "field of view of 72 degrees is assumed" in run.err


def test_the_command_and_the_library_give_equal_numbers(track, weights, shared_data):
    photo = shared_data / "photos" / "group.jpg"
    track(photo, "--mirrored", "--max-faces", 2, "-o", "t.jsonl")
    [result] = gazeline.track(photo, model=weights, max_faces=2, mirrored=True)
    assert len(result.faces) == 2
    assert list(results_of(read_table("t.jsonl"))) == [result]


def test_stills_in_a_folder_have_their_paths_and_no_time(track):
    for name in ("photos/b.PNG", "photos/données 视线.jpg"):
        write_still(name)
    Path("photos/notes.txt").write_text("not a picture")
    assert not track("photos", "-o", "t.csv").failed
    rows = [(Path(row["source"]).as_posix(), row["frame"], row["time_s"]) for row in rows_in("t.csv")]
    assert rows == [("photos/b.PNG", "0", ""), ("photos/données 视线.jpg", "0", "")]


def test_a_missing_input_gives_one_line_and_spares_the_older_table(track):
    Path("t.csv").write_text("older")
    run = track("gone.mp4", "-o", "t.csv")
    assert (run.failed, run.err) == (True, "gazeline: gone.mp4: No such file or directory\n")
    assert Path("t.csv").read_text() == "older"


def test_bad_inputs_keep_their_rows_and_stop_no_other(track):
    write_cut_off_video("cut.mp4")
    Path("text.jpg").write_text("not a picture")
    Path("empty").mkdir()
    run = track("cut.mp4", "text.jpg", "empty", "a.mp4", "-o", "t.parquet")
    sources = list(read_table("t.parquet")["source"])
    assert run.failed
    assert 10 < sources.count("cut.mp4") < 60
    assert sources.count("a.mp4") == 3
    assert f"after frame {sources.count('cut.mp4') - 1}" in run.err
    assert "text.jpg: cannot be decoded" in run.err
    assert "empty: holds no image" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.mp4 -o a.mp4", "is also an input"),
        ("a.mp4 --overlay ./a.mp4", "is also an input"),
        ("a.mp4 -o b.mp4", "-o names the table"),
        ("a.mp4 b.mp4 --overlay c.mp4", "give --overlay a folder"),
        ("a.mp4 --overlay c.png", "end the name in .mp4"),
        ("a.mp4 b.mp4 --format openface", "only one video"),
        ("a.mp4 -o t.csv --out-dir out", "choose one"),
        ("a.mp4 --rate 0 --out-dir out", "rate of 0"),
        ("a.mp4 c.jpg --rate 50", "c.jpg: a still has no time"),
        ("a.mp4 --camera 0", "0: "),
        ("0 --out-dir out", "a camera does not go with"),
        ("--manifest m.csv", "add --out-dir"),
        ("", "name an image"),
    ],
)
def test_a_wrong_command_is_refused_before_anything_is_written(track, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = track(*arguments.split())
    assert run.failed
    assert message in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_overlays_are_as_long_as_their_sources(track):
    for name in ("photos/1.jpg", "photos/2.jpg"):
        write_still(name)
    write_video("more/a.mp4", 4)
    assert not track("a.mp4", "more", "--overlay", "drawn").failed
    assert sorted(len(list(read_frames(path))) for path in Path("drawn").iterdir()) == [3, 4]
    assert "1.jpg,0" in track("photos", "--overlay", "slides.mp4").out
    assert len(list(read_frames("slides.mp4"))) == 2


def test_a_rate_puts_the_rows_on_its_grid(track):
    track("b.mp4", "--rate", 50, "-o", "t.jsonl")
    assert read_table("t.jsonl")["time_s"] == pytest.approx([tick / 50 for tick in range(9)])


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_gets_a_progress_bar(track, monkeypatch, terminal):
    monkeypatch.setattr("gazeline.batch.progress._FIRST_DRAW_S", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert ("b.mp4, frame 0" in track("b.mp4", "-o", "t.csv").err) == terminal


def test_parallel_jobs_give_the_same_table(track):
    inputs = "b.mp4", "gone.mp4", "a.mp4"
    assert track(*inputs, "--jobs", 2) == track(*inputs)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
class TestAsAProcess:
    @pytest.fixture
    def start(self, weights, tmp_path):
        """The video gives more rows than a pipe holds, so the command is still at work when it is stopped."""
        write_video(tmp_path / "long.mp4", 1500)

        def run(*arguments):
            command = [sys.executable, "-m", "gazeline", "track", "long.mp4", "--model", weights, *arguments]
            return subprocess.Popen(
                command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
            )

        return run

    def test_a_closed_pipe_ends_quietly(self, start):
        with start() as process:
            assert process.stdout.readline().startswith("source,")
            process.stdout.close()
            assert process.wait() == 0
            assert all("field of view" in line for line in process.stderr)

    @pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
    def test_a_stop_leaves_whole_rows_and_a_playable_overlay(self, start, tmp_path, stop):
        with start("--overlay", "drawn.mp4") as process:
            lines = [process.stdout.readline() for _ in range(20)]
            process.send_signal(getattr(signal, stop))
            lines += process.stdout
            assert (process.wait(), "Traceback" in process.stderr.read()) == (130, False)
        assert len(lines) < 1500
        assert all(line.endswith(",64,48\n") for line in lines[1:])
        assert len(list(read_frames(tmp_path / "drawn.mp4"))) >= 18
