"""Every finished feature through its interfaces, on a small input and on one about ten times its size.

    python -m benchmarks.features CLIP PHOTO [--kit DIR] [--labelled DIR] [--runs DIR]

CLIP is 16:9 and shows one face. `synth` needs the ICT-FaceKit, `prepare` and `evaluate` a labelled folder,
and `report` the output of `crossval`; each is left out without its option. The live page needs Chromium.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import gazeline
from benchmarks.common import GAZELINE, looped_clip, measure, print_header, print_row, resized_clip
from gazeline.outputs.reading import read_table, results_of
from gazeline.outputs.table import open_table

DEMO = Path(gazeline.__file__).parent / "demo" / "clip"
SCREEN = "--screen-px", "1920x1080", "--screen-mm", "480x270"
PYTHON = sys.executable, "-c", "import gazeline, sys\nfor result in gazeline.track(sys.argv[1]): pass"


def compare(title, command, small, large):
    """`command` makes a command line from an input and a fresh output path."""
    costs = []
    for source in (small, large):
        with tempfile.TemporaryDirectory() as folder:
            costs.append(measure(*command(source, Path(folder, "out"))))
    print_row(title, *(cost.wall_s for cost in costs), *(round(cost.peak_mb) for cost in costs))


def track(*options, suffix=".csv"):
    return lambda source, out: [*GAZELINE, "track", source, "-o", out.with_suffix(suffix), *options]


def time_tracking(clip, photo, scratch, profile):
    folders = [scratch / "10 photos", scratch / "100 photos"]
    for folder, count in zip(folders, (10, 100), strict=True):
        folder.mkdir()
        for number in range(count):
            shutil.copy(photo, folder / f"{number}{photo.suffix}")
    compare("10 and 100 photos, Python", lambda source, _: [*PYTHON, source], *folders)
    compare("10 and 100 photos, `track`", track(), *folders)
    one, four = ([looped_clip(resized_clip(clip, 720, tiles), s) for s in (3, 30)] for tiles in (1, 2))
    compare("3 and 30 s of 720p, Python", lambda source, _: [*PYTHON, source], *one)
    compare("the same, `track`", track(), *one)
    compare("with four faces", track(), *four)
    compare("with `--overlay`", track("--overlay", scratch / "overlay.mp4"), *one)
    compare("with `--profile`", track("--profile", profile), *one)
    for format_, suffix in (("jsonl", ".jsonl"), ("parquet", ".parquet"), ("openface", ".csv")):
        compare(f"with `--format {format_}`", track("--format", format_, suffix=suffix), *one)
    bids = "--profile", profile, "--format", "bids"
    compare(
        "with `--format bids`",
        lambda source, out: [*GAZELINE, "track", source, *bids, "--out-dir", out],
        *one,
    )


def time_screen(scratch, profile):
    table = scratch / "table.csv"
    measure(*GAZELINE, "track", DEMO / "clip.mp4", "--profile", profile, "-o", table)
    compare("`calibrate` from a table, and from its video", calibrate, table, DEMO / "clip.mp4")
    tables = [repeat_table(table, scratch / f"{times}.csv", times) for times in (50, 500)]
    apply = "apply", "--profile", profile
    compare(
        "`apply`, 10,000 and 100,000 rows",
        lambda source, out: [*GAZELINE, *apply, source, "-o", out],
        *tables,
    )
    analyze = "analyze", "--profile", profile
    compare("`analyze`, the same", lambda source, out: [*GAZELINE, *analyze, source, "-o", out], *tables)


def calibrate(source, out):
    return [*GAZELINE, "calibrate", source, "--targets", DEMO / "targets.csv", *SCREEN, "-o", out]


def repeat_table(table, path, times):
    results = list(results_of(read_table(table)))[:200]
    with open_table(path) as writer:
        for frame in range(times * len(results)):
            writer.write(replace(results[frame % len(results)], frame=frame, time_s=frame / 20))
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("photo", type=Path)
    for option in ("--kit", "--labelled", "--runs"):
        parser.add_argument(option, type=Path)
    options = parser.parse_args()
    print_header("feature", "small, s", "large, s", "small, MB", "large, MB")
    with tempfile.TemporaryDirectory() as name:
        scratch, profile = Path(name), Path(name, "profile.json")
        measure(*calibrate(DEMO / "clip.mp4", profile))
        time_tracking(options.clip, options.photo, scratch, profile)
        time_screen(scratch, profile)
    if options.kit:
        synth = *GAZELINE, "synth", options.kit, "--kind", "patches"
        compare(
            "`synth`, 50 and 500 patches", lambda count, out: [*synth, "--count", count, "-o", out], 50, 500
        )
    data = ([options.labelled] if options.labelled else []) + (
        ["--runs", options.runs] if options.runs else []
    )
    for module, arguments in (("data_commands", data), ("live_latency", [options.clip, "--seconds", "4"])):
        if arguments:
            print(flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)


if __name__ == "__main__":
    main()
