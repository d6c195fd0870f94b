from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.batch.recordings import read_manifest
from gazeline.batch.settings import Settings
from gazeline.errors import GazelineError
from gazeline.estimation.record import read_record
from gazeline.outputs.table import open_table
from gazeline.screen.profile import load_profile, save_profile
from tests.batch.study import row_counts, rows_in, write_video
from tests.outputs.frames import PROFILE, write
from tests.screen.simulation import MONITOR, Sitter, grid_px


def test_a_study_gets_a_table_for_each_row_and_one_summary(track, weights):
    write_video("study/p2/a.mp4", 4)
    save_profile(replace(PROFILE, weights_sha256=read_record(weights).sha256), "study/good.json")
    save_profile(PROFILE, "study/other-weights.json")
    Path("study/manifest.csv").write_text(
        "Our study;;\nParticipant;Recording;Profile\n"
        "=1+1;..\\a.mp4;good.json\n../Zoë;p2\\a.mp4;\n\np3;gone.mp4;\np4;../b.mp4;other-weights.json\n",
        encoding="utf-8-sig",
    )
    for _ in range(2):
        assert track("--manifest", "study/manifest.csv", "--out-dir", "out").failed
        assert row_counts("out") == {"=1+1_a.csv": 3, "_Zoë_a.csv": 4, "quality.csv": 4}
        rows = rows_in("out/quality.csv")
        assert [(row["participant"], row["table"], row["frames"], row["valid_share"]) for row in rows] == [
            ("'=1+1", "./=1+1_a.csv", "3", "0.0000"),
            ("../Zoë", "_Zoë_a.csv", "4", "0.0000"),
            ("p3", "", "0", ""),
            ("p4", "", "0", ""),
        ]
        assert [row["problem"] for row in rows[:2]] == ["", ""]
        assert "gone.mp4: No such file" in rows[2]["problem"]
        assert "made with the weights" in rows[3]["problem"]


def test_a_row_with_targets_is_calibrated_first_and_again_when_they_change(track):
    sitter, targets_px = Sitter(offset_deg=(3, -2), noise_deg=0.5), grid_px(MONITOR)
    write(
        open_table("sitting.csv"), [sitter.frame(sitter.face(each)) for each in targets_px for _ in range(30)]
    )
    targets = "".join(f"{x},{y},{second},{second + 1}\n" for second, (x, y) in enumerate(targets_px))
    Path("targets.csv").write_text("x_px,y_px,start_s,end_s\n" + targets)
    Path("manifest.csv").write_text(
        "participant,recording,calibration,targets,screen_px,screen_mm\n"
        "p1,a.mp4,sitting.csv,targets.csv,1920x1080,531x299\n"
    )
    command = "--manifest", "manifest.csv", "--out-dir", "out"
    assert not track(*command).failed
    held_out = load_profile("out/p1_a.csv.profile.json").held_out
    assert float(rows_in("out/quality.csv")[0]["calibration_error_deg"]) == round(held_out.error_deg, 4) < 0.5
    assert "0 done" in track(*command).err
    Path("targets.csv").write_text("x_px,y_px,start_s,end_s\n" + targets.partition("\n")[2])
    assert "1 done" in track(*command).err


def test_the_summary_does_not_replace_the_manifest(track):
    Path("quality.csv").write_text("recording\na.mp4\n")
    assert "is also an input" in track("--manifest", "quality.csv", "--out-dir", ".").err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("participant\np1", "no header names the column recording"),
        ("recording\n", "lists no recording"),
        ("recording,participant\n,p1", "line 2: recording is empty"),
        ("recording,profile,targets\na,b,c", "line 2: has both"),
        ("recording,targets\na,b", "line 2: .*needs screen_px"),
        ("recording,calibration\na,b", "line 2: .*needs targets"),
        ("recording,targets,screen_px,screen_mm\na,b,1920,480x270", "line 2: .*1920"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "m.csv").write_text(text)
    with pytest.raises(GazelineError, match=f"m.csv.*{message}"):
        read_manifest(tmp_path / "m.csv", Settings())


@given(st.text('ab1x,;"\n\\ \0é', max_size=40))
def test_any_text_gives_recordings_or_a_message(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "any-manifest.csv"
    path.write_text(
        "recording,participant,targets,screen_px,screen_mm\n" + body.replace("\\", "a\\"), "utf-8"
    )
    with suppress(GazelineError):
        assert all(each.inputs for each in read_manifest(path, Settings()))
