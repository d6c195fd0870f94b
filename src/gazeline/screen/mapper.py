"""Filling in the screen columns of results, as they are tracked or from a saved table."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter

import numpy as np

from gazeline.geometry.rays import RAY_COLUMNS, Rays
from gazeline.results import Face, FrameResult
from gazeline.screen.profile import Profile
from gazeline.screen.smoothing import OneEuroFilter, Smoothing

_BATCH_FRAMES = 1024
_ray_values = attrgetter(*RAY_COLUMNS)


def rays_of(faces: Sequence[Face]) -> Rays:
    """One ray for each face; a face without gaze gives an unknown one."""
    return Rays.from_rows(np.array(list(map(_ray_values, faces)), float).reshape(-1, len(RAY_COLUMNS)))


class ScreenMapper:
    """Applies a profile to results in time order, with a smoothing filter for each face."""

    def __init__(self, profile: Profile, smoothing: Smoothing | None = None) -> None:
        self.profile = profile
        self._smoothing = smoothing or Smoothing()
        self._deg_per_px = profile.deg_per_px
        self._filters: dict[tuple[str, int], OneEuroFilter] = {}

    def apply(self, result: FrameResult) -> FrameResult:
        """The same result with `screen_*`, `smooth_screen_*` and `on_screen` filled in."""
        return next(self.apply_all([result])) if result.faces else result

    def apply_all(self, results: Iterable[FrameResult]) -> Iterator[FrameResult]:
        """Like `apply` and much faster, for results that need not come out as soon as they go in."""
        results = iter(results)
        while batch := list(islice(results, _BATCH_FRAMES)):
            for size_px in {(result.width_px, result.height_px) for result in batch}:
                self.profile.check_shape(*size_px)
            points_px = self.profile.point_px(rays_of([face for result in batch for face in result.faces]))
            points = zip(points_px.tolist(), self.profile.screen.contains(points_px).tolist(), strict=True)
            for result in batch:
                faces = tuple(self._place(result, face, *next(points)) for face in result.faces)
                yield replace(result, faces=faces)

    def _place(self, result: FrameResult, face: Face, point_px: list[float], on_screen: bool) -> Face:
        x_px = y_px = smooth_x_px = smooth_y_px = None
        if math.isfinite(point_px[0]):
            x_px, y_px = smooth_x_px, smooth_y_px = point_px
            if result.time_s is not None:
                smooth = self._filter((result.source, face.face), result.time_s)
                smooth_x_px, smooth_y_px = smooth(x_px, y_px, result.time_s)
        return replace(
            face,
            screen_x_px=x_px,
            screen_y_px=y_px,
            smooth_screen_x_px=smooth_x_px,
            smooth_screen_y_px=smooth_y_px,
            on_screen=None if face.gaze_x is None else on_screen,
        )

    def _filter(self, identity: tuple[str, int], time_s: float) -> OneEuroFilter:
        if identity not in self._filters:
            self._filters = {key: kept for key, kept in self._filters.items() if not kept.is_stale(time_s)}
            self._filters[identity] = OneEuroFilter(self._smoothing, self._deg_per_px)
        return self._filters[identity]
