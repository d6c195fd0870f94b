from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gazeline.cli.messages import show_log
from gazeline.errors import GazelineError
from gazeline.screen.camera_places import CameraPlace


def calibrate(
    recording: Annotated[Path, Argument(help="A video, a folder of stills, or a table tracked from either.")],
    targets: Annotated[
        Path, Option(help="CSV of x_px, y_px, and start_s and end_s, image, or time_s for a moving target.")
    ],
    screen_px: Annotated[str | None, Option(metavar="WxH", help="The screen's size in pixels.")] = None,
    screen_mm: Annotated[str | None, Option(metavar="WxH", help="Its lit area in millimetres.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The profile to write.")] = None,
    camera: Annotated[Path | None, Option(help="A file of camera intrinsics.")] = None,
    model: Annotated[str, Option(help="A shipped name or exported weights.")] = "default",
    mirrored: Annotated[
        bool, Option("--mirrored", help="The recording is mirrored, as selfies are.")
    ] = False,
    camera_at: Annotated[
        CameraPlace | None, Option(help="The camera's place, as the person sees it. Default: the likeliest.")
    ] = None,
    max_error_deg: Annotated[float | None, Option(help="Refuse a larger error. Default: 8.")] = None,
    drift: Annotated[
        Path | None, Option(help="Correct this profile's drift instead of fitting anew.")
    ] = None,
    validate: Annotated[
        Path | None, Option(help="Only measure this profile's accuracy and precision.")
    ] = None,
    face: Annotated[int | None, Option(help="The person to take from a table with several.")] = None,
    threads: Annotated[int | None, Option(min=1, help="Threads for tracking.")] = None,
) -> None:
    """Fit a profile that turns one person's gaze into points on a screen."""
    from gazeline.estimation.record import record_path
    from gazeline.estimation.weights_files import weights_path
    from gazeline.files import refuse_to_overwrite
    from gazeline.recorded_calibration import collect_calibration
    from gazeline.screen.display import Screen
    from gazeline.screen.judging import MAX_ERROR_DEG
    from gazeline.screen.profile import load_profile, save_profile

    show_log()
    if bool(output) == bool(validate) or (drift and validate):
        raise GazelineError("name the profile to write with -o, or else one to measure with --validate")
    weights, earlier = weights_path(model), drift or validate
    stills = recording.rglob("*") if recording.is_dir() else ()
    inputs = [recording, targets, camera, earlier, weights, record_path(weights)]
    refuse_to_overwrite([output], [*inputs, *(path for path in stills if path.suffix.lower() != ".json")])
    profile = load_profile(earlier) if earlier else None
    if screen_px and screen_mm:
        screen = Screen.parse(screen_px, screen_mm)
    elif profile and not (screen_px or screen_mm):
        screen = profile.screen
    else:
        raise GazelineError("give the screen's size with both --screen-px and --screen-mm")

    calibration = collect_calibration(
        recording,
        targets,
        screen,
        model=model,
        camera=camera,
        profile=profile,
        mirrored=mirrored,
        threads=threads,
        face=face,
    )
    try:
        if profile is None:
            profile = calibration.fit(camera_at, MAX_ERROR_DEG if max_error_deg is None else max_error_deg)
            report = profile.describe()
        else:
            report = f"Error{' before the correction' if drift else ''}: {calibration.validate(profile)}"
            profile = calibration.correct_drift(profile) if drift else profile
    except GazelineError as error:
        raise GazelineError(f"{recording}: {error}") from error
    if output:
        save_profile(profile, output)
    print(report)
