import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gazeline.errors import GazelineError

_VIEWS_PER_S = 5


def camera(
    recording: Annotated[Path, Argument(help="A video, or a folder of photos, of a chessboard being moved.")],
    output: Annotated[Path, Option("--output", "-o", help="The YAML file to write, for --camera.")],
    mirrored: Annotated[
        bool, Option("--mirrored", help="The recording is mirrored, as selfies are.")
    ] = False,
) -> None:
    """Measure a camera's intrinsics from views of a chessboard."""
    from gazeline.arrays import Pixels
    from gazeline.files import refuse_to_overwrite
    from gazeline.geometry.camera_files import save_camera
    from gazeline.geometry.chessboard import fit_camera
    from gazeline.media.sources import media_files, read_frames

    refuse_to_overwrite([output], media_files(recording) if recording.is_dir() else [recording])
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise GazelineError(f"{output}: a camera file is written as YAML; end its name in .yaml")

    def pictures() -> Iterator[Pixels]:
        last_s = -math.inf
        for frame in read_frames(recording):
            if frame.time_s is None or abs(frame.time_s - last_s) >= 0.99 / _VIEWS_PER_S:
                last_s = frame.time_s or 0
                # A camera file describes pictures as they are stored.
                yield frame.orientation.undo((frame.unmirrored() if mirrored else frame).rgb)

    try:
        fit = fit_camera(pictures())
    except GazelineError as error:
        raise GazelineError(f"{recording}: {str(error).removeprefix(f'{recording}: ')}") from error
    save_camera(output, fit.camera)
    print(
        f"Focal length {fit.camera.fx_px:.1f} +- {fit.focal_sd_px:.1f} px at "
        f"{fit.camera.width_px}x{fit.camera.height_px}, from {fit.views} views; "
        f"reprojection error {fit.error_px:.2f} px"
    )
