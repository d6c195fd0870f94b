"""Small pictures and videos as cameras and programs save them."""

from fractions import Fraction

import av
import cv2
import numpy as np


def picture(seed=0, width=96, height=64):
    """Smooth colours without any symmetry."""
    coarse = np.random.default_rng(seed).integers(256, size=(4, 5, 3), dtype=np.uint8)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


def write_clip(
    path,
    pictures,
    times_ms=None,
    codec="libx264",
    rotation_deg=0,
    hflip=False,
    aspect=None,
    pixels=None,
    bt709=False,
    **options,
):
    """`rotation_deg` is the tag's: how far a player turns the stored pictures, anticlockwise."""
    with av.open(f"file:{path}", "w", options=options) as container:
        stream = container.add_stream(codec, rate=25, options={"crf": "8"} if codec != "mjpeg" else {})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = pixels or ("yuvj420p" if codec == "mjpeg" else "yuv420p")
        if bt709:
            stream.codec_context.colorspace = 1
        stream.codec_context.time_base = Fraction(1, 1000 if times_ms else 25)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        if rotation_deg or hflip:
            stream.set_display_rotation(rotation_deg, hflip=hflip)
        for rgb, time_ms in zip(pictures, times_ms or range(0, 40 * len(pictures), 40), strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24")
            frame.pts, frame.time_base = time_ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
