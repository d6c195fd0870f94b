import base64
import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from gazeline.datasets.store import Sample, StoreInfo, write_store
from gazeline.errors import GazelineError
from gazeline.evaluation.predictions import Cell, Gazemaps, read_predictions, write_predictions
from gazeline.evaluation.report.page import write_report
from gazeline.evaluation.report.results import find_predictions, merge_cells
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import STANDARD_EYE

PEOPLE = ["=1+1", "<script>alert(1)</script>", "$\\bad{$", "_视线"]
OFFSETS_DEG = np.array([1.0, 2, 3, 6])
ROWS_EACH = 60


def make_store(folder, *, factors=True):
    rng = np.random.default_rng(0)

    def sample(person):
        values = {"left_eye": rng.integers(0, 255, (36, 60)), "left_gaze_rad": rng.uniform(-0.3, 0.3, 2)}
        if factors:
            values["left_head_rad"] = rng.choice([-0.2, 0, 0.2], 2)
            values |= dict.fromkeys(
                ("brightness", "brightness_difference", "contrast", "sharpness"), rng.uniform(0, 40)
            )
        return Sample(person, values)

    info = StoreInfo("toy", "none", AngleMeaning(), STANDARD_EYE)
    return write_store(folder, info, (sample(person) for person in PEOPLE for _ in range(ROWS_EACH)))


def write_cell(folder, store, run, fold, *, gain=1.0, seed=0, gazemaps=None):
    """Each of two folds tests two people, whose answers are off in pitch by their own offset."""
    rows = np.flatnonzero(store["person"] // 2 == fold)
    true_rad = store["left_gaze_rad"][rows]
    predicted_rad = true_rad + np.outer(np.radians(gain * OFFSETS_DEG[store["person"][rows]]), (1, 0))
    cell = Cell(run, "toy", fold, 2, seed, published_deg=3.8)
    answers = {"parts": np.full(len(rows), "left"), "true_rad": true_rad, "predicted_rad": predicted_rad}
    write_predictions(
        folder / f"fold-{fold}-seed-{seed}", cell, store, rows=rows, gazemaps=gazemaps, **answers
    )


def read_csv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return make_store(tmp_path_factory.mktemp("data") / "store")


@pytest.fixture(scope="module")
def page(tmp_path_factory, store):
    folder = tmp_path_factory.mktemp("report")
    maps = np.random.default_rng(0).random((2, 3, 2, 18, 30))
    for fold in (0, 1):
        write_cell(folder / "a", store, "<b>good</b>", fold, gazemaps=Gazemaps(store["left_eye"][:3], *maps))
        for seed, gain in enumerate((1.5, 2.5)):
            write_cell(folder / "b", store, "_poor $x^$", fold, gain=gain, seed=seed)
    write_cell(folder / "c", store, "unfinished", 1, gain=3)
    write_report([folder, folder / "a"], folder / "out" / "r.html")
    return folder / "out" / "r.html"


def test_folds_and_seeds_are_merged(page):
    good, poor, unfinished = read_csv(page.with_name("r-summary.csv"))
    assert [float(run["error_deg"]) for run in (good, poor, unfinished)] == pytest.approx(
        [3, 6, 13.5], abs=1e-3
    )
    assert (poor["seeds"], float(poor["seed_sd_deg"])) == ("2", pytest.approx(3 / 2**0.5, abs=1e-3))
    assert (good["published_deg"], good["people"], unfinished["folds_done"]) == ("3.8000", "4", "1")
    assert "Not all folds have run for unfinished" in page.read_text(encoding="utf-8")


def test_offsets_and_paired_tests_have_the_planted_values(page):
    offsets = read_csv(page.with_name("r-offsets.csv"))[0]
    assert (float(offsets["offset_deg"]), float(offsets["remaining_error_deg"])) == pytest.approx(
        (3, 0), abs=1e-3
    )
    tests = read_csv(page.with_name("r-paired-tests.csv"))
    assert [test["people"] for test in tests] == ["4", "2", "2"]
    assert float(tests[0]["cohens_d"]) == pytest.approx(3 / OFFSETS_DEG.std(ddof=1), abs=1e-3)
    worst = read_csv(page.with_name("r-worst-cases.csv"))[0]
    assert (worst["person"], int(worst["store_row"]) // ROWS_EACH) == (PEOPLE[3], 3)


def test_the_page_stands_alone_and_names_stay_text(page):
    html = page.read_text(encoding="utf-8")
    assert all(url.startswith(("data:", "#")) for url in re.findall(r'(?:src|href)="([^"]*)"', html))
    assert "<script" not in html and "<b>" not in html and "&lt;b&gt;good" in html
    figures = [
        ElementTree.fromstring(base64.b64decode(svg)) for svg in re.findall(r'svg\+xml;base64,([^"]*)', html)
    ]
    assert len(figures) == 8 and "true gazemaps" in html
    assert {*PEOPLE[2:], "_poor $x^$"} <= set(figures[1].itertext())
    assert "'=1+1" in {row["person"] for row in read_csv(page.with_name("r-people.csv"))}


def test_absent_factors_are_said_to_be_absent(tmp_path, run_gazeline):
    write_cell(tmp_path / "run", make_store(tmp_path / "store", factors=False), "only", 0)
    done = run_gazeline("report", tmp_path / "run", "-o", tmp_path / "out")
    assert (done.returncode, done.stdout) == (0, "only on toy: 1.50 deg, 1 of 2 folds\n")
    assert "Warning" not in done.stderr
    html = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "has no head angles" in html and "came equalized" in html


def test_runs_of_one_name_are_not_pooled(tmp_path, store):
    for folder, gain in (("first", 1), ("second", 2)):
        for fold in (0, 1):
            write_cell(tmp_path / folder, store, "net", fold, gain=gain)
    results = merge_cells(find_predictions([tmp_path]))["toy"]
    assert [(result.name, result.folds_done) for result in results] == [
        ("net (first)", 2),
        ("net (second)", 2),
    ]


def test_empty_folders_and_damaged_or_pickled_files_are_named(tmp_path, store):
    with pytest.raises(GazelineError, match=r"holds no predictions\.npz"):
        find_predictions([tmp_path])
    write_cell(tmp_path, store, "net", 0)
    (path,) = find_predictions([tmp_path])
    path.write_bytes(path.read_bytes()[:2000])
    np.savez(tmp_path / "pickled.npz", cell=np.array([{}], dtype=object))
    np.save(tmp_path / "array.npy", np.zeros(3))
    for damaged in (path, tmp_path / "pickled.npz", tmp_path / "array.npy"):
        with pytest.raises(GazelineError, match="not a whole predictions file"):
            read_predictions(damaged)
