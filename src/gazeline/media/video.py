"""Video files: upright frames with their presentation times."""

import os
from collections.abc import Iterator
from contextlib import closing, nullcontext
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from gazeline.errors import GazelineError
from gazeline.geometry.orientation import UPRIGHT, Orientation
from gazeline.media.decoded_picture import decoded_picture
from gazeline.media.decoding import decode
from gazeline.media.frames import Frame, refuse_huge_picture
from gazeline.read_ahead import read_ahead

MAX_VIDEO_PIXELS = 40_000_000
"""8K has 33 million."""

_PIXELS_AHEAD = 16_000_000
"""Eight frames of 1080p wait for the caller, so that both cores stay busy."""


def read_video(path: Path, threads: int | None = None) -> Iterator[Frame]:
    """Every frame that can be decoded; if the file is damaged or cut off, an error follows the last."""
    with _open(path) as container:
        stream = container.streams.best("video")
        if (
            not isinstance(stream, av.VideoStream)
            or not stream.codec_context
            or container.format.name == "tty"
        ):
            raise GazelineError(f"{path}: cannot be decoded: it holds no video")
        refuse_huge_picture(path, stream.width, stream.height, MAX_VIDEO_PIXELS)
        stream.codec_context.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}
        stream.thread_type = "AUTO"
        stream.codec_context.thread_count = threads or min((os.cpu_count() or 1) + 1, 4)
        # The clock of an MPEG stream starts anywhere, and players count from its start.
        any_start = container.format.name in ("mpegts", "mpeg")
        start_s = (container.start_time or 0) / av.time_base if any_start else 0.0
        period_s = 1 / float(stream.guessed_rate or 25)
        pixel_aspect = stream.sample_aspect_ratio or Fraction(1)
        converters = lru_cache(8)(lambda width_px, height_px: VideoReformatter())
        count, time_s, orientation, damage = 0, -period_s, UPRIGHT, None
        depth = min(_PIXELS_AHEAD // (stream.width * stream.height or _PIXELS_AHEAD) + 1, 8)
        with (
            closing(decode(container, stream)) as decoded,
            nullcontext(decoded) if threads == 1 else read_ahead(decoded, depth) as items,
        ):
            for item in items:
                if isinstance(item, str):
                    damage = damage or f"near frame {count} ({item})"
                    continue
                orientation = orientation if count else _orientation(item)
                time_s = time_s + period_s if item.pts is None else item.time - start_s
                stored = decoded_picture(item, round(item.width * pixel_aspect), converters)
                yield Frame(stored.turned(orientation), count, time_s, str(path), orientation)
                count += 1
    if not count:
        raise GazelineError(
            f"{path}: cannot be decoded: " + (f"damaged {damage}" if damage else "it has no frames")
        )
    if damage:
        raise GazelineError(
            f"{path}: damaged or cut off {damage}; reading stopped after frame {count - 1}, at {time_s:.2f} s"
        )


def video_duration_s(path: Path) -> float | None:
    """The length that the header claims. It can be absent or wrong, so it serves progress bars only."""
    with _open(path) as container:
        return container.duration / av.time_base if container.duration and container.duration > 0 else None


def _open(path: Path) -> InputContainer:
    options = {"protocol_whitelist": "file", "max_pixels": str(MAX_VIDEO_PIXELS)}
    try:
        # Without the prefix, FFmpeg takes the start of a name such as 12:30.mp4 for a protocol.
        return av.open(f"file:{path}", options=options, metadata_errors="replace")
    except av.FFmpegError as error:
        cause = error.strerror if isinstance(error, OSError) else f"cannot be decoded: {error.strerror}"
        raise GazelineError(f"{path}: {cause}") from error


def _orientation(frame: av.VideoFrame) -> Orientation:
    """What the display matrix does. Unlike `frame.rotation`, this sees a mirror too."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return UPRIGHT
    (x_to_x, x_to_y, _), (y_to_x, y_to_y, _), _ = np.frombuffer(bytes(tag), np.int32).reshape(3, 3).tolist()
    if abs(x_to_y) > abs(x_to_x):
        return Orientation(transposed=True, flipped_x=y_to_x < 0, flipped_y=x_to_y < 0)
    return Orientation(flipped_x=x_to_x < 0, flipped_y=y_to_y < 0)
