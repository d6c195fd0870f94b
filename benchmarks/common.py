"""What the speed benchmarks share: inputs of a given size, timed commands, and Markdown rows."""

import subprocess
import sys
from fractions import Fraction
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from gazeline.files import whole_or_absent
from gazeline.media.sources import read_frames

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "work" / "benchmarks"
"""Environments and clips stay here from one run to the next."""
GAZELINE = (sys.executable, "-m", "gazeline")
FRAMES_PER_S = 30


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def measure(*command):
    """Run a command to its end."""
    # A small launcher, since a child's peak memory starts at its parent's.
    launcher = (
        "import os, subprocess, sys, time; start = time.perf_counter();"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "_, status, use = os.wait4(child.pid, 0);"
        "print(time.perf_counter() - start, use.ru_utime + use.ru_stime, use.ru_maxrss * 1024 / 1e6);"
        "sys.exit(bool(status))"
    )
    finished = subprocess.run(
        [sys.executable, "-c", launcher, *map(str, command)], capture_output=True, text=True
    )
    if finished.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{finished.stderr}")
    return Cost(*map(float, finished.stdout.split()))


def print_row(*cells):
    print(
        "|",
        " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def print_header(*titles):
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def frames_of(clip, most=500):
    """Pairs of a picture and its time, as `Tracker.process` takes them."""
    return [(frame.rgb, frame.time_s) for frame in islice(read_frames(clip), most)]


def resized_clip(source, height_px, tiles=1):
    """The source as a camera would encode it at 16:9, or `tiles` by `tiles` copies of it."""
    path = WORK / f"{source.stem}-{height_px}p-{tiles}.mp4"
    if not path.exists():
        size_px = height_px * 16 // 9, height_px
        with whole_or_absent(path) as draft, av.open(draft, "w") as container:
            stream = container.add_stream("libx264", FRAMES_PER_S, {"preset": "veryfast", "crf": "18"})
            stream.width, stream.height = size_px
            for frame in read_frames(source):
                rgb = cv2.resize(
                    np.tile(frame.rgb, (tiles, tiles, 1)), size_px, interpolation=cv2.INTER_CUBIC
                )
                container.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
            container.mux(stream.encode())
    return path


def looped_clip(clip, seconds):
    """A clip from `resized_clip`, repeated and cut to a length without encoding it again."""
    path = WORK / f"{clip.stem}-{seconds}s.mp4"
    if not path.exists():
        with whole_or_absent(path) as draft, av.open(draft, "w") as container, av.open(clip) as source:
            stream = container.add_stream_from_template(source.streams.video[0])
            for packet in islice(_looped_packets(clip), seconds * FRAMES_PER_S):
                packet.stream = stream
                container.mux(packet)
    return path


def _looped_packets(clip):
    for loop in count():
        with av.open(clip) as source:
            stream = source.streams.video[0]
            offset = int(Fraction(loop * stream.frames, FRAMES_PER_S) / stream.time_base)
            for packet in source.demux(stream):
                if packet.size:
                    packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                    yield packet
