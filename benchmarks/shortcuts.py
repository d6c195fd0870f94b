"""What the tracker's shortcuts change, against running the detector and the mesh on every frame.

    python -m benchmarks.shortcuts CLIP... [--model M]

Jitter is the mean second difference of gaze, which includes the eyes' real movement. The floor is the change
between two runs without shortcuts that start a frame apart: rounding alone, which the network magnifies.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import frames_of, print_header, print_row
from gazeline import Tracker
from gazeline.geometry.angles import angle_between_deg

STARTS = 6
"""Which frames the mesh falls on is chance, so a clip is begun at each of its first frames."""
SETTLED_FRAME = 20


def gaze_from_each_start(frames, **options):
    """(starts, frames, 3), from pairs of a picture and its time; NaN where there is no gaze."""
    tracker, gaze = Tracker(max_faces=1, **options), np.full((STARTS, len(frames), 3), np.nan)
    for start in range(STARTS):
        tracker.reset()
        for index in range(start, len(frames)):
            for face in tracker.process(*frames[index]).faces:
                gaze[start, index] = face.gaze_x, face.gaze_y, face.gaze_z
    return gaze


def quick_and_full(frames, **options):
    """Gaze with and without shortcuts, where both have one."""
    quick, full = (gaze_from_each_start(frames, shortcuts=on, **options) for on in (True, False))
    unknown = np.isnan(quick + full)
    quick[unknown] = full[unknown] = np.nan
    return quick, full


def mean_angle_deg(first, second):
    return np.nanmean(angle_between_deg(first, second))


def jitter_deg(gaze):
    return np.degrees(np.nanmean(np.linalg.norm(np.diff(gaze, 2, axis=-2), axis=-1)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    print_header("degrees", "mean change of gaze", "floor", "jitter with shortcuts", "jitter without")
    for clip in options.clips:
        quick, full = quick_and_full(frames_of(clip), model=options.model)
        floor_deg = mean_angle_deg(full[1:, SETTLED_FRAME:], full[:-1, SETTLED_FRAME:])
        print_row(clip.name, mean_angle_deg(quick, full), floor_deg, jitter_deg(quick), jitter_deg(full))


if __name__ == "__main__":
    main()
