"""Frames from whatever the user names: an image, a video, a folder of them, or a camera's number."""

from collections.abc import Iterator
from pathlib import Path

from gazeline.errors import GazelineError
from gazeline.media.frames import Frame

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif", ".avif"}
    | {".jp2", ".pgm", ".ppm"}
)
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".mpg", ".mpeg", ".mts", ".m2ts", ".ts"}
    | {".wmv", ".flv", ".ogv", ".3gp", ".mxf", ".y4m"}
)

Source = str | Path | int


def is_image(path: str | Path) -> bool:
    """Whether a file is read as a still. Any other file that is named outright is tried as a video."""
    return Path(path).suffix.lower() in IMAGE_SUFFIXES


def camera_number(source: Source) -> int | None:
    """The number, if `source` is one and no file has that name."""
    if isinstance(source, int):
        return source
    name = str(source)
    return int(name) if name.isdecimal() and len(name) <= 4 and not Path(name).exists() else None


def media_files(folder: Path) -> list[Path]:
    """The images and videos in and below a folder, by name, without hidden files."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if (is_image(path) or path.suffix.lower() in VIDEO_SUFFIXES)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )
    if not files:
        raise GazelineError(f"{folder}: holds no image or video")
    return files


def read_frames(source: Source, threads: int | None = None) -> Iterator[Frame]:
    """Every frame of a source. Bad files in a folder are reported after the others have been read."""
    # Each reader is imported on demand, so that a photo does not wait for FFmpeg to load.
    if (number := camera_number(source)) is not None:
        from gazeline.media.webcam import read_webcam

        yield from read_webcam(number)
    elif (path := Path(str(source))).is_dir():
        yield from _read_folder(path, threads)
    elif is_image(path):
        from gazeline.media.images import read_still

        yield read_still(path)
    else:
        from gazeline.media.video import read_video

        yield from read_video(path, threads)


def _read_folder(folder: Path, threads: int | None) -> Iterator[Frame]:
    faults = []
    for path in media_files(folder):
        try:
            yield from read_frames(path, threads)
        except GazelineError as fault:
            faults.append(str(fault))
    if faults:
        raise GazelineError(faults[0] + (f" (and {len(faults) - 1} more bad files)" if faults[1:] else ""))
