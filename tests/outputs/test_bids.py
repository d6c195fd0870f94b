import gzip
import json

import jsonschema
import numpy as np
import pytest
from bidsschematools.schema import load_schema

from gazeline.errors import GazelineError
from gazeline.outputs.table import open_table
from gazeline.results import FrameResult
from tests.outputs.frames import PROFILE, face, frame, write

STEM = "sub-01_task-read_recording-eye1_physio"


def write_bids(folder, results, **options):
    write(open_table(folder / f"{STEM}.tsv.gz", **options), results)
    rows = [
        line.split("\t")
        for line in gzip.decompress((folder / f"{STEM}.tsv.gz").read_bytes()).decode().splitlines()
    ]
    return rows, json.loads((folder / f"{STEM}.json").read_text())


def uneven_frames():
    """25 frames a second with jitter, a point that moves at 100 px/s, and a lost face."""
    times_s = np.arange(50) / 25 + np.random.default_rng(0).uniform(0, 0.008, 50)
    return [
        FrameResult(
            () if 20 <= index < 25 else (face(screen_x_px=100 * time_s, screen_y_px=7.0),),
            640,
            480,
            "a",
            index,
            time_s,
        )
        for index, time_s in enumerate(times_s.tolist())
    ]


@pytest.mark.parametrize("profile", [None, PROFILE], ids=["angles", "screen"])
def test_the_sidecar_and_columns_agree_with_the_schema(tmp_path, profile):
    schema = load_schema().to_dict()
    rows, sidecar = write_bids(tmp_path, uneven_frames(), profile=profile)
    rules = schema["rules"]["sidecars"]["continuous"]
    fields = {
        key: level for rule in rules if rule != "PhysioEvents" for key, level in rules[rule]["fields"].items()
    }
    assert {key for key, level in fields.items() if level == "required"} <= set(sidecar)
    for key in set(sidecar) - set(sidecar["Columns"]):
        assert key in fields
        jsonschema.validate(sidecar[key], schema["objects"]["metadata"][key])
    initial = schema["rules"]["tabular_data"]["physio"]["PhysioEyeTracking"]["initial_columns"]
    assert sidecar["Columns"][:3] == [schema["objects"]["columns"][key]["name"] for key in initial]
    assert all(sidecar[column]["Units"] for column in sidecar["Columns"])
    assert {len(row) for row in rows} == {len(sidecar["Columns"])}
    if profile:
        presentation = json.loads((tmp_path / "sub-01_task-read_events.json").read_text())[
            "StimulusPresentation"
        ]
        jsonschema.validate(presentation, schema["objects"]["metadata"]["StimulusPresentation"])
        assert presentation == {
            "ScreenDistance": 0.6,
            "ScreenOrigin": ["top", "left"],
            "ScreenResolution": [1920, 1080],
            "ScreenSize": [0.48, 0.27],
        }


@pytest.mark.parametrize(("rate_hz", "expected_hz"), [(None, 25), (50, 50)])
def test_rows_lie_on_the_stated_grid(tmp_path, rate_hz, expected_hz):
    rows, sidecar = write_bids(tmp_path, uneven_frames(), profile=PROFILE, rate_hz=rate_hz)
    assert sidecar["SamplingFrequency"] == expected_hz
    times_s = [float(row[0]) for row in rows]
    assert times_s == pytest.approx(sidecar["StartTime"] + np.arange(len(rows)) / expected_hz)
    by_time = {round(float(row[0]), 2): row[1] for row in rows}
    assert (float(by_time[0.4]), by_time[0.88]) == (pytest.approx(40, abs=1e-3), "n/a")


def test_the_users_own_events_are_kept(tmp_path):
    own = {"trial_type": {"Description": "mine"}, "StimulusPresentation": {"ScreenDistance": 0.57}}
    (tmp_path / "sub-01_task-read_events.json").write_text(json.dumps(own))
    (tmp_path / "sub-01_task-read_events.tsv").write_text("mine")
    write_bids(tmp_path, uneven_frames(), profile=PROFILE)
    merged = json.loads((tmp_path / "sub-01_task-read_events.json").read_text())
    assert (merged["trial_type"], merged["StimulusPresentation"]["ScreenDistance"]) == (
        own["trial_type"],
        0.57,
    )
    assert (tmp_path / "sub-01_task-read_events.tsv").read_text() == "mine"


def test_events_for_another_screen_are_refused_before_tracking(tmp_path):
    (tmp_path / "sub-01_task-read_events.json").write_text(
        '{"StimulusPresentation": {"ScreenResolution": [800, 600]}}'
    )
    with pytest.raises(GazelineError, match="ScreenResolution"):
        write_bids(tmp_path, [], profile=PROFILE)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (frame(1, face(), face(face=1)), "one face"),
        (frame(1, source="other.mp4"), "one video"),
        (frame(0, rate_hz=None), "a still"),
    ],
)
def test_what_bids_cannot_hold_is_refused(tmp_path, result, message):
    with pytest.raises(GazelineError, match=message):
        write_bids(tmp_path, [frame(0, face()), result])
