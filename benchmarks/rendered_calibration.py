"""Nine-target calibration through the whole pipeline, on rendered people, before and after the head moves.

    python benchmarks/rendered_calibration.py KIT FOLDER [--model M] [--people N]

KIT is ICT-FaceKit. FOLDER gets each person's clips, which later runs use again. The screen is tilted by 15
degrees against the camera above it, each person's visual axes have an offset of their own, and the
tracker is not told the intrinsics.
"""

import argparse
from pathlib import Path

import numpy as np

import gazeline
from gazeline.files import whole_or_absent
from gazeline.geometry.angles import angle_between_deg, angles_from_direction, rotation_from_angles
from gazeline.geometry.camera import Camera
from gazeline.media.video_writer import VideoWriter
from gazeline.recorded_calibration import collect_calibration
from gazeline.screen.display import Screen
from gazeline.synthesis.frames import Studio
from gazeline.synthesis.head_model import load_head_model
from gazeline.synthesis.person import Person

SCREEN = Screen(1920, 1080, 480, 270)
CAMERA = Camera.assumed(960, 540, fov_deg=65)
NINE_PX = np.array([(x, y) for y in (108, 540, 972) for x in (192, 960, 1728)])
UNSEEN_PX = np.array([(500, 300), (1400, 250), (1650, 700), (1150, 850), (350, 800), (850, 450)])
SEATED_MM = np.array([0, 0, 580])
CLIPS = {
    "calibration": (NINE_PX, SEATED_MM),
    "still": (UNSEEN_PX, SEATED_MM),
    "moved": (UNSEEN_PX, np.add(SEATED_MM, (80, 0, 100))),
}
FRAMES_PER_TARGET = 10
TRAVEL_FRAMES = 3


def place_mm(point_px):
    """Points of the screen in the camera's frame. It hangs 20 mm below the camera, its foot the nearer."""
    right_mm, down_mm = (np.asarray(point_px) * SCREEN.mm_per_px - (SCREEN.width_mm / 2, -20)).T
    tilt_rad = np.radians(15)
    return np.stack([-right_mm, down_mm * np.cos(tilt_rad), down_mm * np.sin(tilt_rad)], axis=-1)


def film(head_model, seed, folder, poses=2):
    """One person's clips, a second a target. Each look is rendered in `poses` slightly different poses."""
    rng = np.random.default_rng([2718, seed])
    studio = Studio(Person(head_model, rng), CAMERA, rng)

    def shoot(target_mm, eyes_mm):
        facing_rad = angles_from_direction(place_mm(SCREEN.size_px / 2) - eyes_mm) + np.radians((15, 0))
        head = rotation_from_angles(facing_rad + np.radians(rng.normal(0, 0.7, 2)))
        return studio.shoot(head, eyes_mm + rng.normal(0, 1, 3), target_mm).rgb

    with whole_or_absent(folder) as draft:
        draft.mkdir()
        rows = [f"{x_px},{y_px},{second},{second + 1}\n" for second, (x_px, y_px) in enumerate(NINE_PX)]
        (draft / "targets.csv").write_text("x_px,y_px,start_s,end_s\n" + "".join(rows))
        for name, (targets_px, eyes_mm) in CLIPS.items():
            frames = []
            for target_mm in place_mm(targets_px):
                shots = [shoot(target_mm, eyes_mm) for _ in range(poses)]
                frames += (frames[-1:] or shots[:1]) * TRAVEL_FRAMES
                looking = FRAMES_PER_TARGET - TRAVEL_FRAMES
                frames += [shots[frame * poses // looking] for frame in range(looking)]
            with VideoWriter(draft / f"{name}.mp4") as video:
                for frame, rgb in enumerate(frames):
                    video.write(rgb, frame / FRAMES_PER_TARGET)


def measure(folder, model="default"):
    """Mean error in degrees of single, unsmoothed frames: held still, and moved."""
    recording, targets = folder / "calibration.mp4", folder / "targets.csv"
    profile = collect_calibration(recording, targets, SCREEN, model=model, threads=1).fit()
    errors_deg = []
    for name in ("still", "moved"):
        targets_px, eyes_mm = CLIPS[name]
        results = gazeline.track(folder / f"{name}.mp4", model, profile=profile, threads=1)
        pairs_px = [
            ((face.screen_x_px, face.screen_y_px), targets_px[result.frame // FRAMES_PER_TARGET])
            for result in results
            for face in result.faces
            if face.status == "ok" and result.frame % FRAMES_PER_TARGET >= TRAVEL_FRAMES
        ]
        found, true = (place_mm(points_px) - eyes_mm for points_px in zip(*pairs_px, strict=True))
        errors_deg.append(angle_between_deg(found, true).mean())
    return errors_deg


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kit", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--people", type=int, default=6)
    options = parser.parse_args()
    head_model, table = load_head_model(options.kit), []
    for seed in range(options.people):
        folder = options.folder / f"person-{seed}"
        if not folder.exists():
            film(head_model, seed, folder)
        table.append(measure(folder, options.model))
        print("{}: {:.2f} deg still, {:.2f} moved".format(folder.name, *table[-1]), flush=True)
    print("mean: {:.2f} deg still, {:.2f} moved".format(*np.mean(table, axis=0)))


if __name__ == "__main__":
    main()
