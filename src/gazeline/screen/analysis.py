"""One person's gaze, cut into trials and measured against areas of interest."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.geometry.rays import Rays
from gazeline.screen.events import (
    MIN_FIXATION_S,
    MIN_SACCADE_DEG,
    ROUNDING_S,
    Event,
    find_events,
    frame_ends_s,
)
from gazeline.screen.profile import Profile
from gazeline.screen.trials import Area, Trial


@dataclass(frozen=True)
class Fixation:
    """Cut to its trial. Its place is the median of its frames."""

    start_s: float
    end_s: float
    duration_s: float
    x_px: float
    y_px: float
    pitch_deg: float
    yaw_deg: float


@dataclass(frozen=True)
class Saccade:
    """From the last frame of one fixation to the first of the next."""

    start_s: float
    end_s: float
    amplitude_deg: float
    from_x_px: float
    from_y_px: float
    to_x_px: float
    to_y_px: float


@dataclass(frozen=True)
class Blink:
    """Of kind `blink`, or `closure` if long. It counts, whole, in the trial where it starts."""

    start_s: float
    end_s: float
    duration_s: float
    kind: str


@dataclass(frozen=True)
class Dwell:
    """One area in one trial."""

    area: str
    dwell_s: float
    """In fixations whose centre is inside."""
    gaze_s: float
    """In frames whose point is inside."""
    fixations: int
    visits: int
    first_fixation_s: float
    """From the trial's start; NaN if there was none."""


@dataclass(frozen=True)
class Summary:
    """One trial in a row."""

    start_s: float
    end_s: float
    valid_share: float
    fixations: int
    mean_fixation_s: float
    saccades: int
    blinks: int


@dataclass(frozen=True)
class TrialGaze:
    """All that is found in one trial."""

    trial: Trial
    areas: list[Area]
    points_px: Floats
    """(n, 2) of the frames that have a point on the screen."""
    durations_s: Floats
    summary: Summary
    fixations: list[Fixation]
    saccades: list[Saccade]
    blinks: list[Blink]
    dwells: list[Dwell]


class Recording:
    """The events of one person's table. With a profile, its points replace the table's own."""

    def __init__(
        self,
        table: Mapping[str, Floats],
        profile: Profile | None = None,
        min_fixation_s: float = MIN_FIXATION_S,
        min_saccade_deg: float = MIN_SACCADE_DEG,
    ) -> None:
        self._starts_s, self._ends_s = table["time_s"], frame_ends_s(table["time_s"])
        self._angles_deg = gaze_deg = np.column_stack([table["pitch_deg"], table["yaw_deg"]])
        self.points_px: Floats = np.column_stack([table["screen_x_px"], table["screen_y_px"]])
        if profile:
            profile.check_shape(*(int(np.nan_to_num(table[side][0])) for side in ("width_px", "height_px")))
            self.points_px = profile.point_px(Rays.from_columns(table))
            gaze_deg = np.degrees(np.arctan(profile.screen.to_mm(self.points_px) / profile.distance_mm))
        closed = table["status"] == "eyes_closed"
        events = find_events(self._starts_s, gaze_deg, closed, min_fixation_s, min_saccade_deg)
        self._fixations = [event for event in events if event.kind == "fixation"]
        self._saccades = [event for event in events if event.kind == "saccade"]
        self._blinks = [event for event in events if event.kind in ("blink", "closure")]
        self.whole = Trial("all", float(self._starts_s[0]), float(self._ends_s[-1]))

    def during(self, trial: Trial, areas: Sequence[Area] = ()) -> TrialGaze:
        """Measure one trial."""
        rows = slice(
            self._ends_s.searchsorted(trial.start_s, "right"), self._starts_s.searchsorted(trial.end_s)
        )
        durations_s = self._ends_s[rows].clip(max=trial.end_s) - self._starts_s[rows].clip(min=trial.start_s)
        valid_s = durations_s[np.isfinite(self._angles_deg[rows, 0])].sum()
        placed = np.isfinite(self.points_px[rows, 0])
        points_px, durations_s = self.points_px[rows][placed], durations_s[placed]

        fixations = [self._fixation(event, trial) for event in _overlapping(self._fixations, trial)]
        by_arrival = {event.end_s: event for event in _overlapping(self._saccades, trial)}
        saccades = [
            Saccade(jump.start_s, jump.end_s, jump.amplitude_deg or 0, one.x_px, one.y_px, two.x_px, two.y_px)
            for one, two in pairwise(fixations)
            if (jump := by_arrival.get(two.start_s))
        ]
        blinks = [
            Blink(event.start_s, event.end_s, event.end_s - event.start_s, event.kind)
            for event in _overlapping(self._blinks, trial)
            if event.start_s >= trial.start_s
        ]
        summary = Summary(
            start_s=trial.start_s,
            end_s=trial.end_s,
            valid_share=valid_s / (trial.end_s - trial.start_s),
            fixations=len(fixations),
            mean_fixation_s=float(np.mean([each.duration_s for each in fixations] or np.nan)),
            saccades=len(saccades),
            blinks=sum(blink.kind == "blink" for blink in blinks),
        )
        own = [area for area in areas if area.trial in ("", trial.name)]
        dwells = [
            _dwell([area for area in own if area.name == name], trial, fixations, points_px, durations_s)
            for name in dict.fromkeys(area.name for area in own)
        ]
        return TrialGaze(trial, own, points_px, durations_s, summary, fixations, saccades, blinks, dwells)

    def _fixation(self, event: Event, trial: Trial) -> Fixation:
        start_s, end_s = max(event.start_s, trial.start_s), min(event.end_s, trial.end_s)
        place = np.median(np.hstack([self.points_px[event.rows], self._angles_deg[event.rows]]), axis=0)
        return Fixation(start_s, end_s, end_s - start_s, *place)


def _overlapping(events: list[Event], trial: Trial) -> list[Event]:
    first = bisect_right(events, trial.start_s + ROUNDING_S, key=lambda event: event.end_s)
    return events[first : bisect_left(events, trial.end_s - ROUNDING_S, key=lambda event: event.start_s)]


def _dwell(
    boxes: list[Area], trial: Trial, fixations: list[Fixation], points_px: Floats, durations_s: Floats
) -> Dwell:
    def are_inside(points_px: Floats) -> Indices:
        return np.asarray(np.any([box.contains(points_px) for box in boxes], axis=0))

    inside = are_inside(np.reshape([(each.x_px, each.y_px) for each in fixations], (-1, 2)))
    hits = [fixations[place] for place in np.flatnonzero(inside)]
    return Dwell(
        area=boxes[0].name,
        dwell_s=float(sum(each.duration_s for each in hits)),
        gaze_s=durations_s[are_inside(points_px)].sum(),
        fixations=len(hits),
        visits=int((np.diff(inside.astype(int), prepend=0) == 1).sum()),
        first_fixation_s=hits[0].start_s - trial.start_s if hits else np.nan,
    )
