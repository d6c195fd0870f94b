"""Carrying landmarks from one frame to the next by optical flow, at an eighth of the mesh's cost."""

import math

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.landmarks import points
from gazeline.geometry.pictures import Picture
from gazeline.geometry.vectors import cross

_SIZE = 80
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

_MAX_GREY_CHANGE = 25.0
_TURN_DAMPING = 0.15
"""A turn shows only in the points' small depths, so noise would pass for one."""

# With this misfit, or after this turn, flow is about as far off as the mesh is.
_MISFIT_PX = 0.4
_TURN_RAD = 0.15


class Flow:
    """Keeps a small picture of the upper face."""

    def __init__(self, picture: Picture, landmarks: Floats, crop: Crop) -> None:
        self._look(picture, _MEAN @ landmarks.take(_FOLLOWED, axis=0), crop)

    def _look(self, picture: Picture, centre_px: Floats, crop: Crop) -> None:
        x_px, y_px, _ = centre_px.tolist()
        self._view = Crop(x_px, y_px, crop.side_px * _SHARE_OF_CROP, crop.roll_rad)
        self._to_picture = self._view.to_image(_SIZE)
        self._grey = picture.sample_grey(self._to_picture, _SIZE)

    def follow(self, picture: Picture, landmarks: Floats, crop: Crop) -> tuple[Floats | None, float]:
        """Where the last frame's landmarks are now, and their variance in units of the mesh's."""
        followed = landmarks.take(_FOLLOWED, axis=0)
        centre_px, last_grey = _MEAN @ followed, self._grey
        start = cv2.transform(followed[None, :, :2], cv2.invertAffineTransform(self._to_picture[:2]))
        # Each view is a frame behind the face, so the search starts where a steady movement would end.
        self._look(picture, centre_px, crop)
        end, found, grey_change = cv2.calcOpticalFlowPyrLK(
            last_grey,
            self._grey,
            start[0].astype(np.float32),
            None,
            winSize=_WINDOW,
            maxLevel=1,
            criteria=_STOP,
        )
        grey_change[found == 0] = math.inf  # OpenCV leaves these unset.
        if np.count_nonzero(grey_change < _MAX_GREY_CHANGE) < len(found) * 0.7:
            return None, math.inf
        end_px = end @ self._to_picture[:2, :2].T + self._to_picture[:2, 2]
        # A blink or a moving iris changes its window, which then counts for less.
        weights = 1 / (grey_change + 1)
        side_px = self._view.side_px
        motion, misfit_px = _fit_motion(followed - centre_px, end_px - followed[:, :2], weights, side_px)
        misfit = misfit_px * _SIZE / side_px / _MISFIT_PX
        (xx, yx), (xy, yy), (xz, yz), (x_px, y_px) = motion.tolist()
        x_row, y_row = (1 + xx, xy, xz), (yx, 1 + yy, yz)
        z_row = cross(x_row, y_row)
        area = math.hypot(*z_row)
        if misfit > 5 or not 0.5 < area < 2:
            return None, math.inf
        turn = np.array([x_row, y_row, [z / math.sqrt(area) for z in z_row]])
        moved = (landmarks - centre_px) @ turn.T + (centre_px + (x_px, y_px, 0))
        return moved, misfit**2 + (math.hypot(*z_row[:2]) / _TURN_RAD) ** 2


def _fit_motion(points_px: Floats, steps_px: Floats, weights: Floats, side_px: float) -> tuple[Floats, float]:
    """The (4, 2) affine map from centred points to their steps, and the typical misfit.

    With the points' depths, it follows a turn of the head as well as a shift.
    """
    count = len(points_px)
    rows = np.zeros((count + 1, 6))
    rows[:count, :3], rows[:count, 3], rows[:count, 4:] = points_px, 1, steps_px
    rows[:count] *= weights / cv2.norm(weights)
    rows[count, 2] = 0.3 * side_px * math.sqrt(_TURN_DAMPING / count)
    _, motion = cv2.solve(rows[:, :4], rows[:, 4:], flags=cv2.DECOMP_QR)
    return motion, cv2.norm(rows[:count, :4] @ motion, rows[:count, 4:])
