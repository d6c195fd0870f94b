"""`calibrate`, `apply` and `analyze` on the table of a simulated person."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from gazeline.cli import analyze, apply, calibrate
from gazeline.errors import GazelineError
from gazeline.media.images import read_image, write_image
from gazeline.outputs.reading import read_table
from gazeline.outputs.table import open_table
from gazeline.results import Face
from gazeline.screen.profile import load_profile
from tests.screen.simulation import MONITOR, Sitter, grid_px

NINE = grid_px(MONITOR)
SIZES = {"screen_px": "1920x1080", "screen_mm": "531x299"}


def record(path, offset_deg=(3, -4), bystander=False):
    """A second on each target, with a blink in the middle of the second."""
    sitter = Sitter(gain=(0.8, 0.8), offset_deg=offset_deg, noise_deg=0.3)
    with open_table(path) as table:
        for frame, target_px in enumerate(NINE.repeat(30, axis=0)):
            result = sitter.frame(Face(0, "eyes_closed") if 42 <= frame < 48 else sitter.face(target_px))
            passing = [replace(sitter.face((0, 0), moved_mm=(0, 0, 100)), face=1)] * (
                bystander and frame > 99
            )
            table.write(replace(result, faces=(*result.faces, *passing)))
    return path


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    rows = [f"{x_px},{y_px},{second},{second + 1}" for second, (x_px, y_px) in enumerate(NINE)]
    (folder / "targets.csv").write_text("\n".join(["x_px,y_px,start_s,end_s", *rows]))
    table = record(folder / "gaze.csv", bystander=True)
    calibrate.calibrate(table, folder / "targets.csv", **SIZES, output=folder / "profile.json")
    return folder


def test_a_profile_is_applied_to_a_saved_table(study, tmp_path):
    apply.apply(record(tmp_path / "raw.jsonl"), study / "profile.json", tmp_path / "placed.csv")
    table = read_table(tmp_path / "placed.csv")
    points_px = np.column_stack([table["screen_x_px"], table["screen_y_px"]])
    assert np.isnan(points_px[42:48]).all()
    assert np.nanmean(points_px.reshape(9, 30, 2), axis=1) == pytest.approx(NINE, abs=15)


def test_validation_reports_drift_and_correction_removes_it(study, tmp_path, capsys):
    later, targets = record(tmp_path / "later.csv", offset_deg=(3, -2)), study / "targets.csv"
    calibrate.calibrate(later, targets, validate=study / "profile.json")
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(2.5, abs=0.2)
    calibrate.calibrate(later, targets, drift=study / "profile.json", output=tmp_path / "new.json")
    assert load_profile(tmp_path / "new.json").drift_deg == pytest.approx((0, 2), abs=0.1)


def test_no_output_overwrites_an_input(study):
    table = study / "gaze.csv"
    with pytest.raises(GazelineError, match="also an input"):
        calibrate.calibrate(table, study / "targets.csv", **SIZES, output=study / "targets.csv")
    with pytest.raises(GazelineError, match="also an input"):
        apply.apply(table, study / "profile.json", table)
    with pytest.raises(GazelineError, match="already exists"):
        analyze.analyze(table, study)


def test_a_refused_fit_leaves_no_profile(study, tmp_path):
    with pytest.raises(GazelineError, match=r"gaze\.csv: calibration refused"):
        calibrate.calibrate(
            study / "gaze.csv", study / "targets.csv", **SIZES, output=tmp_path / "p.json", max_error_deg=0.01
        )
    assert not list(tmp_path.iterdir())


def test_trials_are_measured_against_areas_and_drawn(study, tmp_path):
    write_image(tmp_path / "green.png", np.full((9, 16, 3), (0, 128, 0), np.uint8))
    (tmp_path / "trials.csv").write_text("trial,start_s,end_s,image\n=../top,0.5,3,green.png\nrest,3,10,\n")
    (tmp_path / "areas.csv").write_text(
        "area,x_px,y_px,width_px,height_px,trial\n"
        "sides,0,0,400,1080,\nsides,1520,0,400,1080,\nmiddle,800,400,300,300,rest\n"
    )
    out = tmp_path / "out"
    analyze.analyze(
        study / "gaze.csv", out, tmp_path / "trials.csv", tmp_path / "areas.csv", study / "profile.json"
    )

    top, rest = rows_of(out / "trials.csv")
    assert [top[name] for name in ("trial", "fixations", "saccades", "blinks")] == ["'=../top", "4", "2", "1"]
    assert [float(row["valid_share"]) for row in (top, rest)] == pytest.approx([2.3 / 2.5, 6 / 7], abs=0.001)
    measures = ("dwell_s", "gaze_s", "fixations", "visits", "first_fixation_s")
    dwells = np.array([[float(row[name]) for name in measures] for row in rows_of(out / "dwell.csv")])
    assert dwells == pytest.approx(
        np.array([[1.5, 1.5, 2, 2, 0], [4, 4, 4, 3, 0], [1, 1, 1, 1, 1]]), abs=0.001
    )
    assert [float(rows_of(out / "blinks.csv")[0][name]) for name in ("start_s", "duration_s")] == [1.4, 0.2]

    for kind in ("heat-map", "scan-path"):
        changed = (read_image(out / f"1-_top-{kind}.png") != (0, 128, 0)).any(axis=2)
        assert [changed[round(y_px), round(x_px)] for x_px, y_px in NINE] == [True] * 3 + [False] * 6


def test_without_a_profile_events_come_from_the_angles(study, tmp_path):
    analyze.analyze(record(tmp_path / "raw.csv"))
    fixations = rows_of(tmp_path / "raw-analysis" / "fixations.csv")
    assert (len(fixations), fixations[0]["x_px"]) == (10, "")
    with pytest.raises(GazelineError, match="add --profile"):
        analyze.analyze(study / "gaze.csv", tmp_path / "out", screen_px="1920x1080")
