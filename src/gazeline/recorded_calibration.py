"""Calibration from a recording: a video, a folder of stills, or the table that either was tracked to."""

from pathlib import Path

from gazeline.errors import GazelineError
from gazeline.estimation.weights_files import verified_record, weights_path
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import load_camera
from gazeline.geometry.rays import RAY_COLUMNS
from gazeline.outputs.formats import TABLE_SUFFIXES
from gazeline.outputs.reading import read_table, results_of
from gazeline.screen.calibration import Calibration, TableSource
from gazeline.screen.display import Screen
from gazeline.screen.profile import Profile
from gazeline.screen.sitting import one_person
from gazeline.screen.targets import Paired, StillTargets, TimedTargets, read_targets
from gazeline.tracker import Tracker


def collect_calibration(
    recording: str | Path,
    targets: str | Path,
    screen: Screen,
    *,
    model: str | Path = "default",
    camera: Camera | str | Path | None = None,
    profile: Profile | None = None,
    mirrored: bool = False,
    threads: int | None = None,
    face: int | None = None,
) -> Calibration:
    """The frames of a recording with their targets, ready to fit, or to validate or correct `profile`.

    For a table, `model` and `camera` say what it was tracked with, and `face` picks the person.
    """
    recording, shown = Path(recording), read_targets(Path(targets), screen)
    camera = load_camera(camera) if isinstance(camera, str | Path) else camera
    if recording.suffix.lower() in TABLE_SUFFIXES:
        if mirrored:
            raise GazelineError(f"{recording}: a table cannot be unmirrored; track again with --mirrored")
        camera = camera or (profile.camera if profile else None)
        source = TableSource(verified_record(weights_path(model)), camera)
        calibration, paired = Calibration(source, screen), _from_table(recording, shown, face)
    else:
        if face is not None:
            raise GazelineError(f"{recording}: to pick a face, track it first and calibrate from the table")
        tracker = Tracker(model, camera, profile, max_faces=1, threads=threads, mirrored=mirrored)
        calibration, paired = Calibration(tracker, screen), _from_pictures(recording, shown, tracker)
    for result, point_px in paired:
        calibration.add(result, *point_px)
    return calibration


def _from_table(path: Path, shown: TimedTargets | StillTargets, face: int | None) -> Paired:
    table = read_table(path, required=("status", *RAY_COLUMNS))
    return shown.pair(results_of(one_person(table, path, face) if isinstance(shown, TimedTargets) else table))


def _from_pictures(recording: Path, shown: TimedTargets | StillTargets, tracker: Tracker) -> Paired:
    if isinstance(shown, TimedTargets):
        if recording.is_dir():
            raise GazelineError(f"{shown.file}: has times, but {recording} is a folder; name each `image`")
        yield from shown.pair(tracker.track(recording))
    elif recording.is_dir():
        for image, point_px in zip(shown.images(recording), shown.points_px, strict=True):
            yield from ((result, point_px) for result in tracker.track(image))
    else:
        raise GazelineError(f"{recording}: is not a folder, so its targets need start_s and end_s, not image")
