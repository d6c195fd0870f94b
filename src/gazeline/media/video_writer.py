"""Writing video that browsers play, with each frame at its true time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
from av.video.reformatter import ColorRange

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent

WRITABLE_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm")
_TICKS_PER_S = 90_000
_BT601_TAG = 6


class VideoWriter:
    """H.264, or VP9 in WebM. If the caller's work fails, the frames so far still make a playable file."""

    def __init__(self, path: Path, crf: int = 23) -> None:
        if path.suffix.lower() not in WRITABLE_SUFFIXES:
            raise GazelineError(f"{path}: cannot write a video of this kind; end the name in .mp4")
        self._path, self._crf = path, crf
        self._files = ExitStack()
        self._stream: av.VideoStream | None = None
        self._last_tick: int | None = None
        self._period_ticks = _TICKS_PER_S // 30

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._stream:
            with self._discarding_on_fault():
                self._encode(self._stream, None)
                self._files.close()

    def write(self, rgb: Pixels, time_s: float) -> None:
        """Add a frame. All take the first one's size, made even as the codecs demand."""
        height_px, width_px = (max(side - side % 2, 2) for side in rgb.shape[:2])
        tick = max(round(time_s * _TICKS_PER_S), 0)
        if self._last_tick is not None:
            # Containers refuse times that stand still, and Matroska counts milliseconds.
            tick = max(tick, self._last_tick + _TICKS_PER_S // 1000)
            self._period_ticks = tick - self._last_tick
        self._last_tick = tick
        with self._discarding_on_fault():
            stream = self._stream = self._stream or self._start(width_px, height_px)
            rgb = rgb[:height_px, :width_px]
            if rgb.shape[:2] != (stream.height, stream.width):
                rgb = cv2.resize(rgb, (stream.width, stream.height), interpolation=cv2.INTER_AREA)
            # OpenCV's is BT.601 in the limited range, and much faster than FFmpeg's.
            planes: Pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            frame.pts, frame.time_base = tick, Fraction(1, _TICKS_PER_S)
            self._encode(stream, frame)

    def _start(self, width_px: int, height_px: int) -> av.VideoStream:
        draft = self._files.enter_context(whole_or_absent(self._path))
        suffix = self._path.suffix.lower()
        index_first = {} if suffix in (".mkv", ".webm") else {"movflags": "+faststart"}
        self._container = self._files.enter_context(av.open(f"file:{draft}", "w", options=index_first))
        if suffix == ".webm":
            codec, options = "libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "b": "0"}
        else:
            codec, options = "libx264", {"preset": "ultrafast"}
        stream = self._container.add_stream(codec, rate=30, options={**options, "crf": str(self._crf)})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = width_px, height_px, "yuv420p"
        stream.time_base = stream.codec_context.time_base = Fraction(1, _TICKS_PER_S)
        stream.codec_context.colorspace, stream.codec_context.color_range = _BT601_TAG, ColorRange.MPEG
        stream.thread_type = "FRAME"
        return stream

    def _encode(self, stream: av.VideoStream, frame: av.VideoFrame | None) -> None:
        for packet in stream.encode(frame):
            # Only the last frame's duration counts; without it the video would end one frame early.
            packet.duration = self._period_ticks
            self._container.mux(packet)

    @contextmanager
    def _discarding_on_fault(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            self._stream = None
            try:
                self._files.__exit__(type(error), error, None)
            finally:
                raise GazelineError(f"{self._path}: cannot be written: {error.strerror}") from error
