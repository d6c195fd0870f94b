"""A rendered head that shakes by 25 degrees once a second, and sways, while it looks at one point.

python -m benchmarks.shaking_head ICT_FACEKIT OUT.mp4
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import FRAMES_PER_S
from gazeline import Camera
from gazeline.geometry.angles import rotation_from_angles
from gazeline.media.video_writer import VideoWriter
from gazeline.synthesis.frames import Studio
from gazeline.synthesis.head_model import load_head_model
from gazeline.synthesis.person import Person


def shaking_head(kit, frames):
    rng = np.random.default_rng(1)
    studio = Studio(Person(load_head_model(kit), rng, glasses=False), Camera.assumed(640, 480), rng)
    return [
        studio.shoot(
            rotation_from_angles(
                np.radians([8 + 10 * np.sin(0.7 * t), 25 * np.sin(t)]), 0.15 * np.sin(0.6 * t)
            ),
            np.array([70 * np.sin(0.8 * t), 20 * np.sin(1.1 * t), 480 + 40 * np.sin(0.5 * t)]),
            np.array([-80.0, 100, 0]),
        )
        for t in np.arange(frames) / FRAMES_PER_S * 2 * np.pi
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("clip", type=Path)
    options = parser.parse_args()
    with VideoWriter(options.clip) as writer:
        for index, frame in enumerate(shaking_head(options.kit, 10 * FRAMES_PER_S)):
            writer.write(frame.rgb, index / FRAMES_PER_S)


if __name__ == "__main__":
    main()
