"""Fixations, saccades and blinks in gaze that is sampled at 15 to 60 Hz, with noise of a degree or two.

A saccade then fits between two frames and noise is as fast as a small one, so a speed threshold fails.
Instead, neighbouring stretches are merged, the most alike first, until all that remain differ beyond doubt.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.screen.quality import RMS_PER_MEDIAN

MIN_FIXATION_S = 0.1
MIN_SACCADE_DEG = 1.5
MAX_BLINK_S = 0.5
"""Eyes that stay shut for longer make a closure."""
_MAX_SACCADE_S = 0.15
_BRIDGED_S = 0.1
"""A fixation lasts through lost or wild frames for this long, but not through a blink."""
_BEYOND_DOUBT = 20.0
"""Chi-squared with two degrees of freedom, which noise passes about once in 20,000 tries."""
ROUNDING_S = 1e-4


@dataclass(frozen=True)
class Event:
    """A `fixation`, `saccade`, `blink` or `closure`."""

    kind: str
    start_s: float
    end_s: float
    rows: Indices
    """The frames of which it is made; for a saccade, none."""
    amplitude_deg: float | None = None


@dataclass(frozen=True, slots=True)
class _Stretch:
    first: int
    last: int
    frames: int
    centre_deg: complex

    def joined(self, later: "_Stretch") -> "_Stretch":
        frames = self.frames + later.frames
        centre_deg = self.centre_deg + (later.centre_deg - self.centre_deg) * later.frames / frames
        return _Stretch(self.first, later.last, frames, centre_deg)

    def cost_deg2(self, later: "_Stretch") -> float:
        """What joining adds to the squared distances from the centre (Ward's criterion)."""
        weight = self.frames * later.frames / (self.frames + later.frames)
        return weight * abs(later.centre_deg - self.centre_deg) ** 2


def frame_ends_s(time_s: Floats) -> Floats:
    """A frame lasts until the next one or, before a gap, as long as frames usually do."""
    steps_s = np.diff(time_s)
    usual_s = np.median(steps_s) if len(steps_s) else 0.0
    ends_s: Floats = time_s + np.append(np.where(steps_s > usual_s + _BRIDGED_S, usual_s, steps_s), usual_s)
    return ends_s


def find_events(
    time_s: Floats,
    gaze_deg: Floats,
    closed: Indices,
    min_fixation_s: float = MIN_FIXATION_S,
    min_saccade_deg: float = MIN_SACCADE_DEG,
) -> list[Event]:
    """Events by their start, from rising times, (n, 2) angles with NaN for unknown, and closed eyes."""
    ends_s = frame_ends_s(time_s)
    seen = np.flatnonzero(np.isfinite(gaze_deg).all(axis=1) & ~closed)
    points_deg = gaze_deg[seen] @ np.array([1, 1j])
    starts_s, stops_s, blinks_before = time_s[seen], ends_s[seen], closed.cumsum()[seen]
    noise_deg = np.median(abs(np.diff(points_deg))) * RMS_PER_MEDIAN / 2 if len(seen) > 1 else 0.0

    def follows(earlier: _Stretch, later: _Stretch, within_s: float) -> bool:
        unbroken = blinks_before[earlier.last] == blinks_before[later.first]
        return bool(unbroken and starts_s[later.first] - stops_s[earlier.last] <= within_s + ROUNDING_S)

    def are_one(earlier: _Stretch, later: _Stretch) -> bool:
        alike = abs(later.centre_deg - earlier.centre_deg) < min_saccade_deg
        alike = alike or earlier.cost_deg2(later) < _BEYOND_DOUBT * noise_deg**2
        return alike and follows(earlier, later, _BRIDGED_S)

    frames = [_Stretch(place, place, 1, point) for place, point in enumerate(points_deg.tolist())]
    lasting = [
        stretch
        for stretch in _merge(frames, are_one)
        if stretch.frames > 1
        and stops_s[stretch.last] - starts_s[stretch.first] >= min_fixation_s - ROUNDING_S
    ]
    fixations = _merge(lasting, are_one)
    events = [
        Event("fixation", starts_s[each.first], stops_s[each.last], seen[each.first : each.last + 1])
        for each in fixations
    ]
    # The eye left some time after a fixation's last frame, and arrived by the next one's first.
    events += [
        Event(
            "saccade", starts_s[one.last], starts_s[two.first], seen[:0], abs(two.centre_deg - one.centre_deg)
        )
        for one, two in pairwise(fixations)
        if follows(one, two, _MAX_SACCADE_S)
    ]
    return sorted(events + _closures(time_s, ends_s, closed), key=lambda event: event.start_s)


def _merge(stretches: list[_Stretch], are_one: Callable[[_Stretch, _Stretch], bool]) -> list[_Stretch]:
    """Join neighbours, the cheapest first, in n log n time."""
    alive = dict(enumerate(stretches))
    before, after = list(range(-1, len(stretches))), list(range(1, len(stretches) + 1))
    queue: list[tuple[float, int, int]] = []

    def offer(place: int) -> None:
        if place in alive and (later := alive.get(after[place])) and are_one(alive[place], later):
            heapq.heappush(queue, (alive[place].cost_deg2(later), place, alive[place].frames + later.frames))

    for place in range(len(stretches)):
        offer(place)
    while queue:
        _, place, frames = heapq.heappop(queue)
        # An offer is out of date once either side has grown.
        earlier, later = alive.get(place), alive.get(after[place])
        if earlier and later and earlier.frames + later.frames == frames:
            alive[place] = earlier.joined(alive.pop(after[place]))
            after[place] = after[after[place]]
            before[after[place]] = place
            offer(before[place])
            offer(place)
    return list(alive.values())


def _closures(time_s: Floats, ends_s: Floats, closed: Indices) -> list[Event]:
    shut = np.flatnonzero(closed)
    runs = np.split(shut, np.flatnonzero(time_s[shut[1:]] > ends_s[shut[:-1]] + ROUNDING_S) + 1)
    spans = ((time_s[rows[0]], ends_s[rows[-1]], rows) for rows in runs if len(rows))
    return [
        Event("blink" if end_s - start_s <= MAX_BLINK_S + ROUNDING_S else "closure", start_s, end_s, rows)
        for start_s, end_s, rows in spans
    ]
