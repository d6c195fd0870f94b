"""What the tracker's shortcuts change, against running the detector and the mesh on every frame.

    python -m benchmarks.shortcuts CLIP... [--model M]

Jitter is the mean second difference of gaze, which includes the eyes' real movement.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import print_header, print_row
from gazeline import Tracker
from gazeline.geometry.angles import angle_between_deg


def gaze_of(clip, **options):
    faces = [
        result.faces[0] if result.faces else None for result in Tracker(max_faces=1, **options).track(clip)
    ]
    return np.array(
        [(face.gaze_x, face.gaze_y, face.gaze_z) if face else [None] * 3 for face in faces], float
    )


def jitter_deg(gaze):
    return np.degrees(np.nanmean(np.linalg.norm(np.diff(gaze, 2, axis=0), axis=1)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    print_header("degrees", "mean change of gaze", "jitter with shortcuts", "jitter without")
    for clip in options.clips:
        quick, full = (gaze_of(clip, model=options.model, shortcuts=shortcuts) for shortcuts in (True, False))
        unknown = np.isnan(quick + full)
        quick[unknown] = full[unknown] = np.nan
        print_row(clip.name, np.nanmean(angle_between_deg(quick, full)), jitter_deg(quick), jitter_deg(full))


if __name__ == "__main__":
    main()
