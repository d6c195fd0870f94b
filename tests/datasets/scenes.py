"""Pictures with known truth: on white, two dark irises that stand off their eyes' centres toward the target.

The geometry is written out here, apart from the product's, and `seen_gaze_deg` reads gaze back from a patch.
"""

import csv
from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image

from gazeline.datasets.prepare import prepare_store
from gazeline.datasets.reading import Request

IRIS_REACH_MM = 12.0
MATRIX = np.array([[1500.0, 0, 320], [0, 1500, 240], [0, 0, 1]])
EYE_MM = {"left": np.array([33.205, 0, 0]), "right": np.array([-33.205, 0, 0])}
UNEQUAL_IRISES_MM = {"left": 4.0, "right": 2.4}


def direction(pitch_deg, yaw_deg):
    pitch, yaw = np.radians([pitch_deg, yaw_deg])
    return np.array([-np.cos(pitch) * np.sin(yaw), -np.sin(pitch), -np.cos(pitch) * np.cos(yaw)])


def unit(vector):
    return vector / np.linalg.norm(vector)


def discs(height_px, width_px, centres_px, radii_px):
    y, x = np.mgrid[:height_px, :width_px]
    dark = sum(
        np.clip(r + 0.5 - np.hypot(x - c[0], y - c[1]), 0, 1)
        for c, r in zip(centres_px, radii_px, strict=True)
    )
    return np.uint8(255 - 255 * dark)


def eye_patch(pitch_deg, yaw_deg, side="left", irises_mm=UNEQUAL_IRISES_MM):
    centre_px = (30, 18) + 1.6 * IRIS_REACH_MM * direction(pitch_deg, yaw_deg)[:2]
    return discs(36, 60, [centre_px], [1.6 * irises_mm[side]])


def seen_gaze_deg(patch, px_per_mm=1.6):
    y, x = np.nonzero(patch < 128)
    right, down = (
        (np.array([x.mean(), y.mean()]) - np.array(patch.shape[::-1]) / 2) / px_per_mm / IRIS_REACH_MM
    )
    return np.degrees([np.arcsin(-down), np.arcsin(-right / np.sqrt(1 - down**2))])


def seen_side(patch):
    """Which of the unequal irises a standard patch shows."""
    return "left" if (patch < 128).sum() > np.pi * (1.6 * 3.5) ** 2 else "right"


def assert_labels_match_pictures(store, row, sides=("left", "right")):
    for side in sides:
        patch = store[f"{side}_eye"][row]
        assert seen_side(patch) == side
        np.testing.assert_allclose(np.degrees(store[f"{side}_gaze_rad"][row]), seen_gaze_deg(patch), atol=1.2)


@dataclass
class Scene:
    """A head that is turned and tilted, off the camera's axis, looking at a near target."""

    turn: np.ndarray = field(default_factory=lambda: np.array([-0.15, 0.25, 0.2]))
    position_mm: np.ndarray = field(default_factory=lambda: np.array([30.0, -20, 560]))
    target_mm: np.ndarray = field(default_factory=lambda: np.array([-130.0, 110, 20]))

    @property
    def rotation(self):
        return cv2.Rodrigues(self.turn)[0]

    def eye_mm(self, side):
        return self.position_mm + self.rotation @ EYE_MM[side]

    def picture(self):
        irises = {s: self.eye_mm(s) + IRIS_REACH_MM * unit(self.target_mm - self.eye_mm(s)) for s in EYE_MM}
        centres_px = [(MATRIX @ iris)[:2] / iris[2] for iris in irises.values()]
        return discs(480, 640, centres_px, [UNEQUAL_IRISES_MM[s] * 1500 / irises[s][2] for s in irises])


def strip(gaze_deg, head_yaw_deg=0, roll_deg=0, px_per_mm=2.5, irises_mm=UNEQUAL_IRISES_MM):
    """A far camera's crop, and its corners from the person's right to left."""
    along = np.array([np.cos(np.radians(roll_deg)), np.sin(np.radians(roll_deg))])
    along *= px_per_mm * np.cos(np.radians(head_yaw_deg))
    centre_px, shift_px = np.array([150, 90]), px_per_mm * IRIS_REACH_MM * direction(*gaze_deg)[:2]
    centres_px = [centre_px + EYE_MM[side][0] * along + shift_px for side in irises_mm]
    picture = discs(180, 300, centres_px, [px_per_mm * radius for radius in irises_mm.values()])
    return picture, centre_px + np.outer([-45.1, -21.31, 21.31, 45.1], along)


def corner_cells(corners_px):
    names = [
        f"{eye}_{axis}" for eye in ("right_outer", "right_inner", "left_inner", "left_outer") for axis in "xy"
    ]
    return dict(zip(names, np.round(np.ravel(corners_px), 2), strict=True))


def save(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path, quality=100)


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def joined(*values, by=" "):
    return by.join(f"{value:.6f}" for value in np.hstack([np.ravel(value) for value in values]))


def write_folder(folder, rows):
    """Each row is (picture or None, gaze in degrees, further cells)."""
    table = []
    folder.mkdir(exist_ok=True)
    for index, (picture, (pitch_deg, yaw_deg), cells) in enumerate(rows):
        name = f"pictures/{index}.png"
        if picture is not None:
            save(folder / name, picture)
        table.append(
            {"image": name, "person": "a", "gaze_pitch_deg": pitch_deg, "gaze_yaw_deg": yaw_deg, **cells}
        )
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({column: None for row in table for column in row}))
        writer.writeheader()
        writer.writerows(table)
    return folder


def prepare(kind, data, **choices):
    """A new store beside the data."""
    output = data.parent / f"store-{len(list(data.parent.iterdir()))}"
    return prepare_store(kind, Request(data, **choices), output)
