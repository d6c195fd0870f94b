"""Small inputs without faces, for tests of what becomes of files."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image

from gazeline.media.video_writer import VideoWriter


def write_video(path, frames):
    noise = np.random.default_rng(0).integers(100, 140, (frames, 48, 64, 3), np.uint8)
    with VideoWriter(Path(path)) as video:
        for index, rgb in enumerate(noise):
            video.write(rgb, index / 25)


def write_cut_off_video(path):
    write_video(path, 60)
    data = Path(path).read_bytes()
    Path(path).write_bytes(data[: len(data) // 2])


def write_still(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (64, 48), "grey").save(path)


def rows_in(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def row_counts(folder):
    return {path.name: len(rows_in(path)) for path in Path(folder).glob("*.csv")}
