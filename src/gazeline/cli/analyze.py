import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gazeline.cli.messages import show_log
from gazeline.errors import GazelineError

log = logging.getLogger(__name__)


def analyze(
    table: Annotated[Path, Argument(help="The table of one video, from `gazeline track` or `live`.")],
    output: Annotated[
        Path | None, Option("--output", "--out-dir", "-o", help="A new folder. Default: TABLE-analysis.")
    ] = None,
    trials: Annotated[Path | None, Option(help="CSV of start_s, end_s, and optionally trial, image.")] = None,
    areas: Annotated[
        Path | None, Option(help="CSV of area, x_px, y_px, width_px, height_px, and optionally trial.")
    ] = None,
    profile: Annotated[Path | None, Option(help="Gives the points on the screen, and its size.")] = None,
    screen_px: Annotated[
        str | None, Option(metavar="WxH", help="The screen's size, for pictures without a profile.")
    ] = None,
    face: Annotated[int | None, Option(help="The person to take from a table with several.")] = None,
    min_fixation_s: Annotated[float, Option(min=0, help="The shortest fixation.")] = 0.1,
    min_saccade_deg: Annotated[float, Option(min=0, help="Smaller shifts do not end a fixation.")] = 1.5,
) -> None:
    """Fixations, saccades, blinks, dwell times, heat maps and scan paths for each trial."""
    import numpy as np

    from gazeline.files import refuse_used_folder
    from gazeline.geometry.rays import RAY_COLUMNS
    from gazeline.outputs.analysis_folder import write_analysis
    from gazeline.outputs.reading import read_table
    from gazeline.screen.analysis import Recording
    from gazeline.screen.display import parse_size_px
    from gazeline.screen.profile import load_profile
    from gazeline.screen.sitting import one_person
    from gazeline.screen.trials import read_areas, read_trials

    show_log()
    output = output or table.with_name(f"{table.stem}-analysis")
    refuse_used_folder(output)
    if profile and screen_px:
        raise GazelineError("a profile has its screen's size; leave out --screen-px")
    fitted = load_profile(profile) if profile else None
    size_px = parse_size_px(screen_px) if screen_px else None
    size_px = (fitted.screen.width_px, fitted.screen.height_px) if fitted else size_px
    required = ("status", "time_s", "pitch_deg", "yaw_deg", *(RAY_COLUMNS if profile else ()))
    rows = one_person(read_table(table, required), table, face)
    recording = Recording(rows, fitted, min_fixation_s, min_saccade_deg)
    spans = read_trials(trials, within=recording.whole) if trials else [recording.whole]
    boxes = read_areas(areas, spans) if areas else []
    if (areas or screen_px) and not profile and np.isnan(recording.points_px).all():
        raise GazelineError(f"{table}: has no points on the screen; add --profile")

    results = [recording.during(trial, boxes) for trial in spans]
    write_analysis(output, results, size_px, fitted.deg_per_px if fitted else None)
    fixations = sum(gaze.summary.fixations for gaze in results)
    log.info("%s: trials: %d, fixations: %d", output, len(results), fixations)
    if size_px is None:
        log.info("Heat maps and scan paths need the screen: add --profile or --screen-px")
