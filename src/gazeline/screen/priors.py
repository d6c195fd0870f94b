"""What is believed of people, networks and set-ups before any target is seen.

With a still head, a small gain looks like a distant screen, and an offset like a shifted one. They come
apart only once the head moves, so these beliefs decide how well a calibration survives that.
"""

from dataclasses import dataclass, replace

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import angles_from_direction, direction_from_angles
from gazeline.screen.camera_places import CameraPlace
from gazeline.screen.display import Screen
from gazeline.screen.gaze_map import GazeMap, Pair, Triple
from gazeline.screen.looks import Looks

_ODDS: dict[CameraPlace, float] = {
    "above": 0.6,
    "below": 0.1,
    "left": 0.05,
    "right": 0.05,
    "near": 0.15,
    "front": 0.05,
}
_EDGES = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}

NO_SPREAD = GazeMap(gain=(0, 0))
_PERSON_SPREAD = replace(
    NO_SPREAD,
    offset_deg=(5.0, 4.0),
    gain=(0.2, 0.1),
    cross_talk=(0.15, 0.15),
    bend_per_rad=(0.3,) * 6,
    head_gain=(0.1, 0.04, 0.04, 0.1),
)
"""Standard deviations; those of the gains are of their logarithms."""
_SHARED_LOG_GAIN_SPREAD = 0.2
"""Both gains move together with the size of the eyeball and the error of the estimated distance."""
_USUAL_LOG_GAIN = 0.05
"""Networks tend to squeeze their answers."""
_GAINS = replace(NO_SPREAD, gain=(1, 1)).vector


@dataclass(frozen=True)
class Prior:
    """A belief about the map, as a function of independent standard normal variables."""

    camera_at: CameraPlace
    odds: float
    mean: Floats
    spread: Floats
    """(variables, fields of the map)"""

    def vectors(self, variables: Floats) -> Floats:
        """(..., variables) to `GazeMap.vector`."""
        vectors: Floats = self.mean + variables @ self.spread
        vectors[..., _GAINS > 0] = np.exp(vectors[..., _GAINS > 0].clip(-5, 5))
        return vectors


def priors(looks: Looks, screen: Screen, camera_at: CameraPlace | None) -> list[Prior]:
    """One prior for each place where the camera may be. The looks only say where the person sits."""
    head_rad = looks.rays.head_rad[np.isfinite(looks.rays.head_rad).all(axis=1)]
    pitch_deg, yaw_deg = np.degrees(head_rad.mean(axis=0)) if len(head_rad) else (0, 0)
    person = GazeMap(gain=(_USUAL_LOG_GAIN, _USUAL_LOG_GAIN), usual_head_deg=(pitch_deg, yaw_deg))
    found = []
    for place in [camera_at] if camera_at else _ODDS:
        camera_mm, camera_spread_mm = _camera_belief(place, screen, looks)
        tilt_deg, tilt_spread_deg = _tilt_belief(place, looks)
        mean = replace(person, camera_mm=camera_mm, tilt_deg=tilt_deg).vector
        spread = replace(_PERSON_SPREAD, camera_mm=camera_spread_mm, tilt_deg=tilt_spread_deg).vector
        rows = np.vstack([np.diag(spread)[spread > 0], _SHARED_LOG_GAIN_SPREAD * _GAINS])
        found.append(Prior(place, _ODDS[place], mean, rows))
    return found


def _camera_belief(place: CameraPlace, screen: Screen, looks: Looks) -> tuple[Triple, Triple]:
    diagonal_mm = screen.diagonal_mm
    if place in _EDGES:
        across, down = _EDGES[place]
        # A built-in camera is 10 mm from the lit area; a clip-on one, and only large screens have it, 30.
        gap_mm = 5 + 0.03 * diagonal_mm
        centre_mm = (across * (screen.width_mm / 2 + gap_mm), down * (screen.height_mm / 2 + gap_mm), 0)
        return centre_mm, (gap_mm, gap_mm, gap_mm)
    anywhere_mm = 0.4 * diagonal_mm
    if place == "near":
        return (0, 0, 0), (anywhere_mm, anywhere_mm, 0.07 * diagonal_mm)
    return (0, 0, -0.3 * diagonal_mm), (anywhere_mm, anywhere_mm, 0.4 * diagonal_mm)


def _tilt_belief(place: CameraPlace, looks: Looks) -> tuple[Triple, Triple]:
    """A built-in camera faces as its screen does; with any other, the screen faces the person."""
    pitch_deg, yaw_deg = _facing_tilt_deg(looks)
    if place in _EDGES:
        return (pitch_deg / 2, yaw_deg / 2, 0), (9, 6, 1.5)
    return (pitch_deg, yaw_deg, 0), (10, 10, 3)


def _facing_tilt_deg(looks: Looks) -> Pair:
    """The tilt of a screen that is square to the mean gaze."""
    rays = looks.rays
    gaze = (direction_from_angles(rays.gaze_rad)[:, None] @ rays.to_virtual)[:, 0].mean(axis=0)
    pitch_deg, yaw_deg = np.degrees(angles_from_direction(gaze))
    return pitch_deg, yaw_deg
