"""Video files: upright frames with their presentation times."""

import logging
import os
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import av.logging
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from gazeline.errors import GazelineError
from gazeline.geometry.orientation import UPRIGHT, Orientation
from gazeline.media.frames import Frame, refuse_huge_picture

MAX_VIDEO_PIXELS = 40_000_000
"""8K has 33 million."""

# FFmpeg tells of a cut-off file only in its log. The decoder's threads log too, and should not print.
if av.logging.get_level() is None:
    av.logging.set_level(av.logging.ERROR)
av.logging.set_skip_repeated(False)
logging.getLogger("libav").addHandler(logging.NullHandler())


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
        # These threads decode the next frames while the caller works on this one.
        stream.thread_type = "AUTO"
        stream.codec_context.thread_count = threads or min((os.cpu_count() or 1) + 1, 6)
        # The clock of a transport stream starts anywhere, and players count from its start.
        any_start = container.format.flags & av.format.Flags.ts_discont.value
        start_s = (container.start_time or 0) / av.time_base if any_start else 0.0
        period_s = 1 / float(stream.guessed_rate or 25)
        pixel_aspect = stream.sample_aspect_ratio or Fraction(1)
        reformatter, source = VideoReformatter(), str(path)
        count, time_s, orientation, damage = 0, -period_s, UPRIGHT, None
        try:
            for decoded in _decode(container, stream):
                if isinstance(decoded, str):
                    damage = damage or f"near frame {count} ({decoded})"
                    continue
                orientation = orientation if count else _orientation(decoded)
                time_s = time_s + period_s if decoded.pts is None else decoded.time - start_s
                width_px = round(decoded.width * pixel_aspect)
                rgb = reformatter.reformat(decoded, width_px, format="rgb24", threads=1).to_ndarray()
                yield Frame(orientation.apply(rgb), count, time_s, source, orientation)
                count += 1
        finally:
            # Closing holds the GIL, for which a decoder thread that logs would wait forever.
            stream.codec_context.flush_buffers()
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


def _decode(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame | str]:
    """Frames, and among them FFmpeg's complaints."""
    packets = container.demux(stream)
    finished = False
    while not finished:
        complaints, frames = [], []
        with av.logging.Capture() as log:
            try:
                packet = next(packets)
            except av.FFmpegError as error:
                complaints.append(str(error.strerror))
                packet = av.Packet()
            # Some formats have empty packets for dropped frames; only the last one lacks a time.
            finished = not packet.size and packet.dts is None
            try:
                frames = stream.decode(packet) if packet.size or finished else []
            except av.FFmpegError as error:
                complaints.append(str(error.strerror))
        yield from (message.strip() for level, _, message in log if level <= av.logging.ERROR)
        yield from complaints
        if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
            yield "part of a picture is missing"
        yield from frames


def _orientation(frame: av.VideoFrame) -> Orientation:
    """What the display matrix does. Unlike `frame.rotation`, this sees a mirror too."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return UPRIGHT
    (x_to_x, x_to_y, _), (y_to_x, y_to_y, _), _ = np.frombuffer(bytes(tag), np.int32).reshape(3, 3).tolist()
    if abs(x_to_y) > abs(x_to_x):
        return Orientation(transposed=True, flipped_x=y_to_x < 0, flipped_y=x_to_y < 0)
    return Orientation(flipped_x=x_to_x < 0, flipped_y=y_to_y < 0)
