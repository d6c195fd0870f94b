"""A page of samples with their labels drawn on, where a wrong sign shows at a glance."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.store import Store
from gazeline.files import whole_or_absent
from gazeline.geometry.angles import direction_from_angles

GAZE_RGB = (255, 220, 0)
HEAD_RGB = (0, 190, 255)
_PARTS = (("right", "right_eye"), ("left", "left_eye"), ("face", "face"))
_HEIGHT_PX, _CAPTION_PX, _COLUMNS, _ROWS = 90, 18, 4, 10


def draw_arrow(rgb: Pixels, pitch_yaw_rad: Floats, colour: tuple[int, int, int]) -> None:
    """Draw a direction from the picture's centre, unless it is unknown."""
    if np.isfinite(pitch_yaw_rad).all():
        centre = np.array(rgb.shape[1::-1]) // 2
        tip = centre + 1.5 * len(rgb) * direction_from_angles(pitch_yaw_rad)[:2]
        cv2.arrowedLine(rgb, centre.tolist(), tip.astype(int).tolist(), colour, 2, cv2.LINE_AA, tipLength=0.2)


def enlarged(patch: Pixels, height_px: int) -> Pixels:
    """A patch as RGB, at a size to draw on."""
    size = (round(height_px * patch.shape[1] / patch.shape[0]), height_px)
    return np.array(Image.fromarray(patch).convert("RGB").resize(size))


def _angles(store: Store, row: int, part: str, of: str) -> Floats:
    """That part's own angles; eyes share the face's in sets that label only the face."""
    for column in (f"{part}_{of}_rad", f"face_{of}_rad"):
        if column in store:
            return np.asarray(store[column][row])
    return np.full(2, np.nan)


def _tile(store: Store, row: int) -> Pixels:
    pictures, caption = [], ""
    for part, column in _PARTS:
        if column in store:
            picture = enlarged(store[column][row], _HEIGHT_PX)
            gaze_rad = _angles(store, row, part, "gaze")
            draw_arrow(picture, _angles(store, row, part, "head"), HEAD_RGB)
            draw_arrow(picture, gaze_rad, GAZE_RGB)
            pictures.append(picture)
            if np.isfinite(gaze_rad).all():
                caption = "pitch {:+.0f}  yaw {:+.0f}".format(*np.degrees(gaze_rad))
    tile = np.pad(np.hstack(pictures), ((0, _CAPTION_PX), (0, 8), (0, 0)))
    cv2.putText(tile, caption, (2, len(tile) - 5), cv2.FONT_HERSHEY_SIMPLEX, 0.45, GAZE_RGB, 1, cv2.LINE_AA)
    return tile


def write_contact_sheet(store: Store) -> Path:
    """Draw some rows into the store's folder, laid out by gaze: up at the top, left at the left."""
    rows = np.random.default_rng(0).choice(len(store), min(len(store), _COLUMNS * _ROWS), replace=False)
    gaze_rad = np.nanmean([[_angles(store, row, part, "gaze") for part, _ in _PARTS] for row in rows], axis=1)
    by_pitch = np.argsort(-gaze_rad[:, 0])
    lines = []
    for line in np.split(by_pitch, range(_COLUMNS, len(rows), _COLUMNS)):
        tiles = [_tile(store, row) for row in rows[line[np.argsort(-gaze_rad[line, 1])]]]
        lines.append(np.hstack(tiles + [np.zeros_like(tiles[0])] * (_COLUMNS - len(tiles))))
    path = store.folder / "contact-sheet.png"
    with whole_or_absent(path) as draft:
        Image.fromarray(np.vstack(lines)).save(draft)
    return path
