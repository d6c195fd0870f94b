"""Putting results on a fixed grid of times, as BIDS and many analysis tools need."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import Any

from gazeline.errors import GazelineError
from gazeline.results import Face, FrameResult

MAX_RATE_HZ = 2000
MAX_GAP_S = 0.25
"""Frames further apart than this are not joined, and the grid between them has no face."""

_SAME_TIME_S = 1e-6
_MEASURES = tuple(field.name for field in fields(Face) if field.type == float | None)
_DIRECTION = ("gaze_x", "gaze_y", "gaze_z")


class Resampler:
    """Takes results in time order and gives one for each multiple of 1 / `rate_hz` that they span.

    Numbers are interpolated between two frames of equal status, so never into a blink. All else is
    the nearer frame's, `frame` included. Each source starts afresh.
    """

    def __init__(self, rate_hz: float) -> None:
        if not 0 < rate_hz <= MAX_RATE_HZ:
            raise GazelineError(f"a rate of {rate_hz:g} Hz: it must be above 0 and at most {MAX_RATE_HZ}")
        self._rate_hz = rate_hz
        self._last: tuple[float, FrameResult] | None = None
        self._tick = 0

    def push(self, result: FrameResult) -> Iterator[FrameResult]:
        """The grid's results up to this one's time. Use them all before the next push."""
        now_s = result.time_s
        if now_s is None:
            raise GazelineError(f"{result.source}: a still has no time, so it cannot be put at a fixed rate")
        if self._last is None or self._last[1].source != result.source or now_s < self._last[0] - MAX_GAP_S:
            self._last = now_s, result
            self._tick = math.ceil((now_s - _SAME_TIME_S) * self._rate_hz)
        (before_s, before), self._last = self._last, (now_s, result)
        while (time_s := self._tick / self._rate_hz) <= now_s + _SAME_TIME_S:
            self._tick += 1
            since_s, until_s = time_s - before_s, now_s - time_s
            near, far = (before, result) if since_s < until_s else (result, before)
            if min(since_s, until_s) <= _SAME_TIME_S:
                faces = near.faces
            elif now_s - before_s > MAX_GAP_S + _SAME_TIME_S:
                faces = ()
            else:
                share = min(since_s, until_s) / (now_s - before_s)
                others = {(face.face, face.status): face for face in far.faces}
                faces = tuple(
                    _blend(face, others.get((face.face, face.status)), share) for face in near.faces
                )
            yield replace(near, faces=faces, time_s=time_s)


def resample(results: Iterable[FrameResult], rate_hz: float) -> Iterator[FrameResult]:
    """Stream results through a `Resampler`."""
    resampler = Resampler(rate_hz)
    for result in results:
        yield from resampler.push(result)


def _blend(near: Face, far: Face | None, share: float) -> Face:
    if far is None:
        return near
    values: dict[str, Any] = {}
    for name in _MEASURES:
        start, end = getattr(near, name), getattr(far, name)
        if start is not None and end is not None:
            change = math.remainder(end - start, 360) if name.endswith("_deg") else end - start
            values[name] = start + share * change
    if length := math.hypot(*(values.get(name, 0) for name in _DIRECTION)):
        values |= {name: values[name] / length for name in _DIRECTION}
    return replace(near, **values)
