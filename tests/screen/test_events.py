from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.screen.events import find_events

PLACES_DEG = np.array([(0, 0), (12, 0), (12, 7), (-5, 3), (-5, -3)])


def of_kind(events, kind):
    return [event for event in events if event.kind == kind]


def looking(rate_hz, noise_deg=0.0):
    """Five fixations of 0.6 s."""
    time_s = np.arange(3 * rate_hz) / rate_hz
    noise = np.random.default_rng(0).normal(0, noise_deg, (len(time_s), 2))
    return time_s, PLACES_DEG.repeat(len(time_s) // 5, axis=0) + noise, np.zeros(len(time_s), bool)


@pytest.mark.parametrize("rate_hz", [15, 30, 60])
@pytest.mark.parametrize("noise_deg", [0, 1])
def test_fixations_and_saccades_are_found_at_any_rate(rate_hz, noise_deg):
    events = find_events(*looking(rate_hz, noise_deg))
    spans_s = np.array([(event.start_s, event.end_s) for event in of_kind(events, "fixation")])
    assert spans_s == pytest.approx(0.6 * np.array(list(pairwise(range(6)))), abs=0.001)
    amplitudes_deg = [event.amplitude_deg for event in of_kind(events, "saccade")]
    assert amplitudes_deg == pytest.approx([12, 7, 17.46, 6], abs=0.01 + noise_deg)


def test_a_wild_or_lost_frame_does_not_split_a_fixation():
    time_s, gaze_deg, closed = looking(30, 0.3)
    gaze_deg[8], gaze_deg[25] = (20, 20), np.nan
    assert len(of_kind(find_events(time_s, gaze_deg, closed), "fixation")) == 5


def test_a_frame_in_flight_belongs_to_the_saccade():
    time_s, gaze_deg, closed = looking(30)
    gaze_deg[18] = (6, 0)
    saccade = of_kind(find_events(time_s, gaze_deg, closed), "saccade")[0]
    assert (saccade.start_s, saccade.end_s, saccade.amplitude_deg) == pytest.approx((17 / 30, 19 / 30, 12))


def test_blinks_and_gaps_split_fixations_and_hide_saccades():
    time_s, gaze_deg, closed = looking(30)
    closed[6:9] = closed[54:72] = True
    kept = np.r_[:32, 40:90]
    events = find_events(time_s[kept], gaze_deg[kept], closed[kept])
    kinds = "fixation blink fixation saccade fixation fixation closure fixation"
    assert [event.kind for event in events] == kinds.split()
    assert (events[1].start_s, events[1].end_s) == pytest.approx((0.2, 0.3))


@given(
    st.lists(st.tuples(st.floats(0.01, 0.3), st.sampled_from([0, 1, 9, np.nan]), st.booleans()), min_size=1)
)
def test_fixations_and_blinks_never_overlap(frames):
    steps_s, x_deg, closed = map(np.array, zip(*frames, strict=True))
    events = find_events(steps_s.cumsum(), np.column_stack([x_deg, x_deg]), closed)
    lasting = [event for event in events if event.kind != "saccade"]
    assert all(earlier.end_s <= later.start_s + 1e-9 for earlier, later in pairwise(lasting))
    assert sum(len(event.rows) for event in lasting if event.kind != "fixation") == closed.sum()
