"""Carrying landmarks from one frame to the next by optical flow, at a sixth of the mesh's cost."""

import cmath
import math

import cv2
import numpy as np
from numpy.typing import NDArray

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.landmarks import points
from gazeline.geometry.pictures import Picture, similarity

Places = NDArray[np.complexfloating]
"""Points of a picture as x + iy, so that a roll and a zoom are one multiplication."""

_SIZE = (80, 60)
_SHARE_OF_CROP = 0.55
_WINDOW = (16, 16)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)
_FOLLOWED = np.concatenate(
    [
        points("outer_corner inner_corner mid_brow inner_brow nose_side nose_wing cheekbone").ravel(),
        points("bridge nose_tip")[:, 0],
    ]
)
"""Well inside the face, since a window that holds some background lags behind."""
_MEAN = np.full(len(_FOLLOWED), 1 / len(_FOLLOWED))
_PLACE = np.array([1, 1j, 0])

_MAX_GREY_CHANGE = 25.0

# With this misfit, or after this turn, flow is about as far off as the mesh is.
_MISFIT_PX = 0.4
_TURN_RAD = 0.2


class Flow:
    """Keeps a small picture of the upper face."""

    def __init__(self, picture: Picture, landmarks: Floats, crop: Crop) -> None:
        self._look(picture, complex(_MEAN @ landmarks[_FOLLOWED] @ _PLACE), crop)

    def _look(self, picture: Picture, centre_px: complex, crop: Crop) -> None:
        self._step_px = cmath.rect(crop.side_px * _SHARE_OF_CROP / _SIZE[0], crop.roll_rad)
        self._origin_px = centre_px - self._step_px * complex(*_SIZE) / 2
        self._grey = picture.sample_grey(similarity(self._origin_px, self._step_px), _SIZE)

    def follow(self, picture: Picture, landmarks: Floats, crop: Crop) -> tuple[Floats | None, float]:
        """Where the last frame's landmarks are now, and the added variance, in units of the mesh's."""
        centre = _MEAN @ landmarks.take(_FOLLOWED, axis=0)
        centred, centre_px = landmarks - centre, complex(centre[0], centre[1])
        followed = centred.take(_FOLLOWED, axis=0)
        before_px, last_grey = followed @ _PLACE, self._grey
        places = (before_px + (centre_px - self._origin_px)) / self._step_px
        start = places.astype(np.complex64)[:, None].view(np.float32)
        # Each view is a frame behind the face, so the search starts where a steady movement would end.
        self._look(picture, centre_px, crop)
        end, found, grey_change = cv2.calcOpticalFlowPyrLK(
            last_grey, self._grey, start, None, winSize=_WINDOW, maxLevel=1, criteria=_STOP
        )
        grey_change[found == 0] = math.inf  # OpenCV leaves these unset.
        if np.count_nonzero(grey_change < _MAX_GREY_CHANGE) < len(found) * 0.7:
            return None, math.inf
        after_px = end.view(np.complex64)[:, 0] * self._step_px + (self._origin_px - centre_px)
        # A blink or a moving iris changes its window, which then counts for less.
        (spin, turn_rad, shift_px), misfit_px = _fit_motion(
            before_px, followed[:, 2], after_px, 1 / (grey_change + 1)
        )
        misfit = misfit_px / abs(self._step_px) / _MISFIT_PX
        if misfit > 5 or not 0.7 < abs(spin) < 1.4:
            return None, math.inf
        rotation, _ = cv2.Rodrigues(np.array([-turn_rad.imag, turn_rad.real, cmath.phase(spin)]))
        moved = centred @ (abs(spin) * rotation.T) + (centre + (shift_px.real, shift_px.imag, 0))
        return moved, misfit**2 + abs(turn_rad) / _TURN_RAD


def _fit_motion(
    before_px: Places, depths_px: Floats, after_px: Places, weights: Floats
) -> tuple[list[complex], float]:
    """A rigid head's small movement, and the typical misfit: after = spin * before + turn * depth + shift."""
    rows = np.empty((len(weights), 4), complex)
    rows[:, 0], rows[:, 1], rows[:, 2], rows[:, 3] = before_px, depths_px, 1, after_px
    rows *= weights / cv2.norm(weights)
    normal = rows.conj().T @ rows
    motion = np.linalg.solve(normal[:3, :3], normal[:3, 3])
    return motion.tolist(), math.sqrt(max((normal[3, 3] - normal[3, :3] @ motion).real, 0))
