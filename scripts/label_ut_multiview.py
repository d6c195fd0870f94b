"""Give 3D labels to UT Multiview patches that have only screen targets, and write a labelled folder.

The places of the eight cameras and of each person are fitted so that a network's answers agree with the
targets. The network may have a gain on each axis and an offset for each eye: these are fitted too and stay
out of the labels. Holding the mean distance at 600 mm tells its gain apart from the rig's size.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
import yaml
from PIL import Image
from scipy.optimize import least_squares

from gazeline.estimation.model import GazeModel
from gazeline.files import refuse_used_folder, whole_or_absent
from gazeline.geometry.angles import angles_from_direction, angular_error_deg, rotation_from_angles
from gazeline.geometry.face_model import TYPICAL_EYE_DISTANCE_MM
from gazeline.geometry.normalization import normalize_direction, normalizing_rotation

MEAN_DISTANCE_MM = 600.0
SCREEN_MM = np.array([474.0, 296.0])
EYES = ("left", "right")
ABOUT = {
    "name": "ut-multiview",
    "licence": "non-commercial",
    "credit": "Sugano, Matsushita and Sato, CVPR 2014",
}

# The rig's frame is that of a camera at the screen's centre. These are rough (pitch, yaw) of a look at that
# centre, as each camera sees it; the fit starts from them.
ROUGH_VIEWS_DEG = np.array(
    [(-5, -25), (-5, 24), (-25, -20), (-24, 19), (-22, 0), (15, -2), (16, 17), (14, -20)]
)


class Rig:
    """The unknowns, read from one flat vector."""

    def __init__(self, unknowns: np.ndarray) -> None:
        cameras, self.gain_change, people = np.split(unknowns, [24, 26])
        self.camera_shift_mm = cameras.reshape(8, 3)
        people = people.reshape(-1, 8)
        self.seat_shift_mm, self.roll_deg = people[:, :3], people[:, 3]
        self.offset_deg = people[:, 4:].reshape(-1, 2, 2)
        rough_mm = MEAN_DISTANCE_MM * np.tan(np.radians(ROUGH_VIEWS_DEG[:, ::-1]))
        self.cameras_mm = np.pad(rough_mm, ((0, 0), (0, 1))) + self.camera_shift_mm
        self.seats_mm = self.seat_shift_mm + np.array(
            [0, 0, MEAN_DISTANCE_MM - self.seat_shift_mm[:, 2].mean()]
        )

    def gaze_rad(self, targets_mm: np.ndarray) -> np.ndarray:
        """(person, target, camera, eye, 2) angles in each patch's frame, for (person, target, 3) targets."""
        heads = rotation_from_angles(np.zeros((len(self.roll_deg), 2)), np.radians(self.roll_deg))
        eyes_mm = (
            self.seats_mm[:, None]
            + np.array([[0.5], [-0.5]]) * TYPICAL_EYE_DISTANCE_MM * heads[:, None, :, 0]
        )
        rotations = normalizing_rotation(eyes_mm[:, None] - self.cameras_mm[:, None], heads[:, None, None])
        looks_mm = targets_mm[:, :, None, None] - eyes_mm[:, None, None]
        return angles_from_direction(normalize_direction(looks_mm, rotations[:, None]))

    def answers_rad(self, targets_mm: np.ndarray) -> np.ndarray:
        """What the network should say, with its gain and offsets."""
        return self.gaze_rad(targets_mm) * (1 + self.gain_change) + np.radians(self.offset_deg)[:, None, None]

    def strain(self) -> np.ndarray:
        """How far each unknown lies from what is likely, in deviations."""
        return np.concatenate(
            [
                (self.camera_shift_mm / (80, 80, 10)).ravel(),
                (self.seat_shift_mm / (20, 50, 15)).ravel(),
                self.roll_deg / 3,
                self.offset_deg.ravel() / 3,
                # Offsets and cameras can trade places, so the offsets of all people must cancel.
                self.offset_deg.mean(axis=(0, 1)) / 0.05,
            ]
        )


def fit_rig(answers_rad: np.ndarray, targets_mm: np.ndarray) -> Rig:
    """The rig that best explains (person, target, camera, eye, 2) answers."""

    def residuals(unknowns: np.ndarray) -> np.ndarray:
        rig = Rig(unknowns)
        miss_deg = np.degrees(rig.answers_rad(targets_mm) - answers_rad).ravel()
        # Blinks must not pull, and one person's errors are alike, so each counts far less than a full sample.
        return np.concatenate([0.1 * np.arcsinh(miss_deg / 3), rig.strain()])

    return Rig(least_squares(residuals, np.zeros(26 + 8 * len(answers_rad)), x_scale="jac", ftol=1e-5).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of sN.npz files")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--model", default="open")
    options = parser.parse_args()
    refuse_used_folder(options.output)

    files = sorted(options.data.glob("s*.npz"))
    patches = np.array([np.load(file)["patches"] for file in files])
    on_screen_mm = np.array([np.load(file)["target_mm"] for file in files])
    targets_mm = np.pad((on_screen_mm - SCREEN_MM / 2) * (-1, 1), ((0, 0), (0, 0), (0, 1)))
    model = GazeModel(options.model)
    sittings = patches.reshape(-1, 16, 36, 60)
    predictions = [model.predict_eyes(views, np.arange(16) % 2 == 1, None) for views in sittings]
    answers_rad = np.reshape([each.gaze_rad for each in predictions], (*patches.shape[:4], 2))
    openness = np.reshape([each.openness for each in predictions], (*patches.shape[:2], 16))

    rig = fit_rig(answers_rad, targets_mm)
    gaze_deg = np.degrees(rig.gaze_rad(targets_mm))
    print("cameras from the screen's centre (mm):", rig.cameras_mm.round().tolist())
    print("the network's gain in pitch and yaw:", (1 + rig.gain_change).round(3))
    print("its offsets by person and eye (deg):", rig.offset_deg.round(1).tolist())
    print(f"left unexplained: {angular_error_deg(rig.answers_rad(targets_mm), answers_rad).mean():.2f} deg")

    # All sixteen views are of one instant, so a blink shows in their median.
    blinks = np.median(openness, axis=2) < 0.4 * np.median(openness, axis=(1, 2))[:, None]
    print(f"left out as blinks: {blinks.sum()} of {blinks.size} looks")
    with whole_or_absent(options.output) as draft:
        draft.mkdir()
        (draft / "about.yaml").write_text(yaml.safe_dump(ABOUT), encoding="utf-8")
        with (draft / "labels.csv").open("w", newline="", encoding="utf-8") as file:
            labels = csv.writer(file)
            labels.writerow(["image", "person", "eye", "moment", "gaze_pitch_deg", "gaze_yaw_deg"])
            for index in np.ndindex(patches.shape[:4]):
                person, target, camera, eye = index
                if not blinks[person, target]:
                    name = f"{files[person].stem}-{target}-{camera}-{EYES[eye]}.png"
                    Image.fromarray(patches[index]).save(draft / name, compress_level=1)
                    labels.writerow(
                        [name, files[person].stem, EYES[eye], 8 * target + camera, *gaze_deg[index].round(3)]
                    )


if __name__ == "__main__":
    main()
