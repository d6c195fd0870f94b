"""Nine-target calibration on real eyes: a plain affine map against gazeline's fit.

    python benchmarks/ut_calibration.py FOLDER [--model M]

FOLDER has one NAME.npz for each person of UT Multiview, with `patches[target, camera, eye]` and
`target_mm[target]`. Each person and camera is a calibration of its own, with one frame a target, on a
3x3 grid; the other 151 targets are scored. People that the weights were trained on are left out.
"""

import argparse
from pathlib import Path

import numpy as np

from gazeline.errors import GazelineError
from gazeline.estimation.model import GazeModel
from gazeline.geometry.angles import direction_from_angles
from gazeline.results import Face, FrameResult
from gazeline.screen.calibration import Calibration, TableSource
from gazeline.screen.display import Screen
from gazeline.screen.mapper import rays_of

SCREEN = Screen(1920, 1200, 474, 296)
GRID_COLUMNS, GRID_ROWS = (1, 8, 14), (1, 5, 8)
CAMERAS_ABOVE = [2, 3, 4]
DISTANCE_MM = 600.0


def mean_gaze_rad(model, patches):
    """(targets, cameras, 2): the two eyes' mean angles."""
    eyes = patches.reshape(-1, *patches.shape[-2:])
    gaze_rad = model.predict_eyes(eyes, is_right=np.arange(len(eyes)) % 2 == 1).gaze_rad
    return gaze_rad.reshape(*patches.shape[:3], 2).mean(axis=2)


def on_grid(target_mm):
    column, row = (np.unique(axis.round(), return_inverse=True)[1] for axis in target_mm.T)
    return np.isin(column, GRID_COLUMNS) & np.isin(row, GRID_ROWS)


def affine_mm(gaze_rad, target_mm, grid):
    terms = np.column_stack([gaze_rad, np.ones(len(gaze_rad))])
    return terms @ np.linalg.lstsq(terms[grid], target_mm[grid])[0]


def fitted_mm(gaze_rad, target_mm, grid, record):
    """A patch's virtual camera is the camera here, so every ray starts on its axis. Head pose is unknown."""
    eyes = {"origin_x_mm": 0.0, "origin_y_mm": 0.0, "origin_z_mm": DISTANCE_MM}
    faces = [
        Face(0, "ok", gaze_x=x, gaze_y=y, gaze_z=z, **eyes) for x, y, z in direction_from_angles(gaze_rad)
    ]
    calibration = Calibration(TableSource(record), SCREEN)
    for target in np.flatnonzero(grid):
        calibration.add(FrameResult((faces[target],), 0, 0), *target_mm[target] / SCREEN.mm_per_px)
    return calibration.fit().point_px(rays_of(faces)) * SCREEN.mm_per_px


def errors_mm(gaze_rad, target_mm, record):
    """The mean error of the affine map and of the fit, which is NaN if it was refused."""
    grid = on_grid(target_mm)
    try:
        fitted = fitted_mm(gaze_rad, target_mm, grid, record)
    except GazelineError:
        fitted = np.nan
    points_mm = (affine_mm(gaze_rad, target_mm, grid), fitted)
    return [np.linalg.norm(each - target_mm, axis=1)[~grid].mean() for each in points_mm]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--people", nargs="+", help="only these of the unseen people")
    options = parser.parse_args()
    model = GazeModel(options.model)
    trained = {name.rpartition("/")[2] for name in model.record.training_people}
    people = sorted({path.stem for path in options.folder.glob("*.npz")} - trained)
    people = [person for person in people if person in (options.people or people)]
    if not people:
        parser.exit(1, f"{options.folder}: has none of these people that the weights never saw\n")

    table = []
    for person in people:
        with np.load(options.folder / f"{person}.npz") as file:
            gaze_rad, target_mm = mean_gaze_rad(model, file["patches"]), file["target_mm"].astype(float)
        table.append([errors_mm(camera, target_mm, model.record) for camera in gaze_rad.swapaxes(0, 1)])
        print(person, "affine/fit by camera:", *(f"{affine:.1f}/{fit:.1f}" for affine, fit in table[-1]))
    for name, cameras in (("all cameras", slice(None)), ("cameras above", CAMERAS_ABOVE)):
        affine, fit = np.array(table)[:, cameras].reshape(-1, 2).T
        accepted = np.isfinite(fit)
        line = f"{name}: affine {affine.mean():.1f} mm, fit {fit[accepted].mean():.1f} mm"
        if not accepted.all():
            line += f"; {(~accepted).sum()} of {len(fit)} fits refused, "
            line += f"and on the others affine has {affine[accepted].mean():.1f} mm"
        print(line)


if __name__ == "__main__":
    main()
