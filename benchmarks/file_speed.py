"""`gazeline track` as a whole, on two cores: against decoding alone, start-up, `--jobs`, and memory.

    python -m benchmarks.file_speed CLIP PHOTO [--minutes N] [--rounds N]

For Linux. CLIP is 16:9 and shows one face; it is scaled to 720p and 1080p, and repeated.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.common import (
    GAZELINE,
    looped_clip,
    measure,
    print_header,
    print_row,
    resized_clip,
)

DECODE = """
import av, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].thread_type = "AUTO"
    for frame in container.decode(video=0):
        pass
"""


def first_row_s(photo, cache):
    start_s = time.perf_counter()
    command, environment = [*GAZELINE, "track", photo], os.environ | {"XDG_CACHE_HOME": str(cache)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        if not (process.stdout.readline() and process.stdout.readline()):
            sys.exit(f"{photo}: no row")
        return time.perf_counter() - start_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--minutes", type=int, default=10, help="the length of the long clip")
    parser.add_argument(
        "--rounds", type=int, default=3, help="the commands take turns, and the median counts"
    )
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    clips = {height_px: resized_clip(options.clip, height_px) for height_px in (720, 1080)}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print_header("start-up", "s")
        print_row("`--help`", statistics.median(measure(*GAZELINE, "--help").wall_s for _ in range(5)))
        print_row("first row of a photo, first run ever", first_row_s(options.photo, scratch))
        print_row(
            "first row of a photo", statistics.median(first_row_s(options.photo, scratch) for _ in range(5))
        )

        print_header("file", "decoding alone, s", "`track`, s", "ratio", "peak MB")
        for height_px, minutes in product(clips, (1, options.minutes)):
            clip = looped_clip(clips[height_px], 60 * minutes)
            decode, track = (
                (sys.executable, "-c", DECODE, clip),
                (*GAZELINE, "track", clip, "-o", scratch / "table.csv"),
            )
            rounds = [(measure(*decode), measure(*track)) for _ in range(options.rounds)]
            figures = [
                (alone.wall_s, ours.wall_s, ours.wall_s / alone.wall_s, ours.peak_mb)
                for alone, ours in rounds
            ]
            *times, peak_mb = np.median(figures, axis=0)
            print_row(f"{height_px}p, {minutes} min", *times, round(peak_mb))

        (scratch / "files").mkdir()
        for number in range(4):
            shutil.copy(looped_clip(clips[720], 60), scratch / "files" / f"{number}.mp4")
        command = *GAZELINE, "track", scratch / "files", "--threads", 1
        one_s, two_s = np.array(
            [
                [measure(*command, "--jobs", n, "--out-dir", scratch / f"{turn}-{n}").wall_s for n in (1, 2)]
                for turn in range(options.rounds)
            ]
        ).T
        print_header("files", "`--jobs 1`, s", "`--jobs 2`, s", "ratio")
        print_row("four minutes of 720p in four", *np.median([one_s, two_s, one_s / two_s], axis=1))


if __name__ == "__main__":
    main()
