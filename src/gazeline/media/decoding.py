"""Decoding a stream while listening to FFmpeg, which tells of a cut-off or damaged file only in its log."""

import logging
from collections.abc import Generator, Iterator

import av
import av.logging
from av.container import InputContainer

if av.logging.get_level() is None:
    av.logging.set_level(av.logging.ERROR)
av.logging.set_skip_repeated(False)
logging.getLogger("libav").addHandler(logging.NullHandler())

_is_alone: dict[object, bool] = {}
"""For each stream being decoded, whether it has been the only one in this process."""


def decode(container: InputContainer, stream: av.VideoStream) -> Generator[av.VideoFrame | str, None, None]:
    """Every frame that can be had, and among them FFmpeg's complaints."""
    _is_alone.update(dict.fromkeys(list(_is_alone), False) | {stream: not _is_alone})
    errors_before, _ = av.logging.get_last_error()
    packets, finished = container.demux(stream), False
    try:
        while not finished:
            with av.logging.Capture() as log:
                items, finished = _decode_packet(packets, stream)
            yield from (message.strip() for level, _, message in log if level <= av.logging.ERROR)
            yield from items
        # What the decoder's own threads log does not say which file it is about.
        errors, last_error = av.logging.get_last_error()
        if errors > errors_before and last_error and _is_alone[stream]:
            yield last_error[2].strip()
    finally:
        del _is_alone[stream]
        # Closing holds the GIL, for which a decoder thread that logs would wait forever.
        stream.codec_context.flush_buffers()


def _decode_packet(
    packets: Iterator["av.Packet[av.VideoStream]"], stream: av.VideoStream
) -> tuple[list[av.VideoFrame | str], bool]:
    items: list[av.VideoFrame | str] = []
    try:
        packet = next(packets)
    except av.FFmpegError as error:
        return [str(error.strerror), *_frames(stream, None)], True
    if packet.is_corrupt:
        items.append("a packet is incomplete")
    # Some formats have empty packets for dropped frames; only the one that ends the stream lacks a time.
    finished = not packet.size and packet.dts is None
    if packet.size or finished:
        items += _frames(stream, packet)
    return items, finished


def _frames(stream: av.VideoStream, packet: "av.Packet[av.VideoStream] | None") -> list[av.VideoFrame | str]:
    try:
        frames = stream.decode(packet)
    except av.FFmpegError as error:
        return [str(error.strerror)]
    return (
        ["part of a picture is missing", *frames] if any(frame.is_corrupt for frame in frames) else [*frames]
    )
