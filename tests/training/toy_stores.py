"""Small stores of drawn eyes, whose dark iris lies where the gaze says."""

import numpy as np

from gazeline.datasets.store import Sample, StoreInfo, write_store
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import STANDARD_EYE, STANDARD_FACE, finish_patch


def draw_eye(gaze_rad, spec=STANDARD_EYE):
    y, x = np.mgrid[: spec.height_px, : spec.width_px]
    mm_per_px = spec.distance_mm / spec.focal_px
    x_mm = (x - (spec.width_px - 1) / 2) * mm_per_px + 25 * np.sin(gaze_rad[1])
    y_mm = (y - (spec.height_px - 1) / 2) * mm_per_px + 20 * np.sin(gaze_rad[0])
    return finish_patch((220 - 200 * np.exp(-(x_mm**2 + y_mm**2) / 40)).astype(np.uint8), spec)


def toy_store(
    folder, people=4, rows=12, *, eye=STANDARD_EYE, face=STANDARD_FACE, angles=None, without=(), licence="MIT"
):
    """`rows` for each of the people p0, p1, ...; columns that contain a word of `without` are left out."""
    random = np.random.default_rng(0)

    def samples():
        for person in range(people):
            for _ in range(rows):
                gaze_rad, head_rad = random.uniform(-0.3, 0.3, (2, 2))
                values = {"left_eye": draw_eye(gaze_rad, eye), "right_eye": draw_eye(gaze_rad, eye)}
                if face:
                    values["face"] = draw_eye(gaze_rad, face)
                for part in ("left", "right", "face") if face else ("left", "right"):
                    values[f"{part}_gaze_rad"], values[f"{part}_head_rad"] = gaze_rad, head_rad
                    values[f"{part}_distance_mm"] = 450.0
                kept = {name: value for name, value in values.items() if not any(w in name for w in without)}
                yield Sample(f"p{person}", kept)

    return write_store(
        folder, StoreInfo(folder.name, licence, angles or AngleMeaning(), eye, face), samples()
    )
