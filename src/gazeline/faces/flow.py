"""Carrying landmarks from one run of the mesh to later frames, by optical flow, at a sixth of its cost."""

import math

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.landmarks import CROP_MARGIN, points
from gazeline.geometry.pictures import Picture
from gazeline.geometry.vectors import cross

_SIZE = 96
_WINDOW = (16, 16)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)
_FOLLOWED = np.concatenate(
    [
        points(
            "beside_eye outer_brow mid_brow inner_brow bridge_side nose_side nose_wing nostril cheekbone"
        ).ravel(),
        points("bridge nose_tip")[:, 0],
    ]
)
"""Around the eyes and not on them, since a moving iris would drag the patch along."""

# With this misfit, or after this turn, flow is about as far off as the mesh is.
_MISFIT_PX = 0.4
_TURN_RAD = 0.15
_MAX_GREY_CHANGE = 25.0


class Flow:
    """Every frame is matched to the mesh's own, not to the one before, so errors do not add up."""

    def __init__(self, image: Picture, landmarks: Floats, crop: Crop) -> None:
        self._look(image, crop)
        self.anchor(landmarks)

    def _look(self, image: Picture, crop: Crop) -> None:
        self._crop = Crop(crop.x_px, crop.y_px, crop.side_px / CROP_MARGIN, crop.roll_rad)
        self._latest = cv2.cvtColor(self._crop.cut(image, _SIZE), cv2.COLOR_RGB2GRAY)

    def anchor(self, landmarks: Floats) -> None:
        """Match later frames to the latest one, which has these landmarks."""
        self._grey = self._latest
        self._landmarks = np.ones((len(landmarks), 4))
        self._landmarks[:, :3] = self._crop.points_from_image(landmarks, _SIZE)
        self._followed = self._landmarks.take(_FOLLOWED, axis=0)
        self._start = self._followed[:, :2].astype(np.float32)

    def follow(self, image: Picture, crop: Crop) -> tuple[Floats | None, float]:
        """The landmarks in a later frame, near `crop`, and their variance in units of the mesh's."""
        self._look(image, crop)
        end, found, grey_change = cv2.calcOpticalFlowPyrLK(
            self._grey, self._latest, self._start, None, winSize=_WINDOW, maxLevel=1, criteria=_STOP
        )
        weights = found * (grey_change < _MAX_GREY_CHANGE)
        count = np.count_nonzero(weights)
        if count < len(weights) * 0.7:
            return None, math.inf
        # An affine map of the points with their depths follows a turn of the head as well as a shift.
        _, motion = cv2.solve(self._followed * weights, (end * weights).astype(float), flags=cv2.DECOMP_QR)
        misfit_px = cv2.norm((self._followed @ motion - end) * weights) / math.sqrt(count)
        x_row, y_row = motion.T.tolist()
        z_row = cross(x_row[:3], y_row[:3])
        area = math.hypot(*z_row)
        if misfit_px > 5 * _MISFIT_PX or not 0.5 < area < 2:
            return None, math.inf
        depth_row = [z / math.sqrt(area) for z in z_row]
        depth_row.append(-(depth_row[0] + depth_row[1]) * _SIZE / 2)  # The turn is about the crop's middle.
        moved = self._landmarks @ np.array([x_row, y_row, depth_row]).T
        variance = (misfit_px / _MISFIT_PX) ** 2 + (math.hypot(*z_row[:2]) / _TURN_RAD) ** 2
        return self._crop.points_to_image(moved, _SIZE), variance
