"""The points of the face mesh that we keep, and what they say: the face's crop and the head's pose.

Landmarks are (n, 3): x and y in the picture's pixels, and depth in the same unit, growing away.
"""

import cmath

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.faces.crop import Crop
from gazeline.geometry.camera import Camera
from gazeline.geometry.head_pose import HeadPose, pose_from_depths

CROP_MARGIN = 1.5
"""The mesh was trained on crops this much larger than the face."""

# Numbers in the mesh of 468, on the person's right and left. A point on the midline is its own partner.
_PARTNERS = {
    "outer_corner": (33, 263),
    "inner_corner": (133, 362),
    "beside_eye": (143, 372),
    "outer_brow": (70, 300),
    "mid_brow": (105, 334),
    "inner_brow": (107, 336),
    "bridge_side": (193, 417),
    "nose_side": (114, 343),
    "nose_wing": (129, 358),
    "nostril": (98, 327),
    "outer_cheekbone": (116, 345),
    "cheekbone": (117, 346),
    "cheek": (50, 280),
    "lower_cheek": (205, 425),
    "inner_hairline": (109, 338),
    "hairline": (67, 297),
    "outer_hairline": (54, 284),
    "upper_temple": (21, 251),
    "temple": (127, 356),
    "ear": (234, 454),
    "jaw": (172, 397),
    "top": (10, 10),
    "forehead": (151, 151),
    "bridge": (197, 197),
    "nose_tip": (4, 4),
    "under_nose": (2, 2),
    "chin": (152, 152),
}
MESH_NUMBERS = np.array(list(_PARTNERS.values())).ravel()
MIRRORED = np.arange(len(MESH_NUMBERS)) ^ 1
"""Each landmark's partner."""


def points(names: str) -> Indices:
    """(names, 2) rows of the landmarks: the right point of each name, then the left."""
    return np.array([[2 * list(_PARTNERS).index(name) + side for side in (0, 1)] for name in names.split()])


def _mean_of(rows: Indices) -> Floats:
    weights: Floats = np.bincount(rows.ravel(), minlength=len(MESH_NUMBERS)) / rows.size
    return weights


_CORNERS = points("outer_corner inner_corner")
_OUTLINE = points("outer_corner top chin ear nose_tip outer_hairline jaw").ravel()
_ACROSS = points(
    "outer_corner inner_corner beside_eye outer_cheekbone cheekbone upper_temple outer_hairline temple"
)
_EYES = np.array([_mean_of(_CORNERS[:, 0]), _mean_of(_CORNERS[:, 1])])
_POSE_WEIGHTS = np.array(
    [
        *_EYES,
        _mean_of(_ACROSS[:, 1]) - _mean_of(_ACROSS[:, 0]),
        _mean_of(points("under_nose nostril lower_cheek cheek"))
        - _mean_of(points("top forehead inner_hairline hairline")),
    ]
)


def crop_around(landmarks: Floats) -> Crop:
    """The level crop in which the mesh expects this face."""
    outline = [complex(x, y) for x, y, _ in landmarks.take(_OUTLINE, axis=0).tolist()]
    roll_rad = cmath.phase(outline[1] - outline[0])
    turn = cmath.rect(1, roll_rad)
    level = [point / turn for point in outline]
    xs, ys = sorted([point.real for point in level]), sorted([point.imag for point in level])
    centre = complex(xs[0] + xs[-1], ys[0] + ys[-1]) / 2 * turn
    return Crop(centre.real, centre.imag, CROP_MARGIN * max(xs[-1] - xs[0], ys[-1] - ys[0], 1.0), roll_rad)


def eye_centres_px(landmarks: Floats) -> Floats:
    """(2, 2) midpoints of the corners: the right eye's, then the left's."""
    centres_px: Floats = (_EYES @ landmarks)[:, :2]
    return centres_px


def pose_of(landmarks: Floats, camera: Camera) -> HeadPose:
    """The head's pose, from points that speech and expression hardly move."""
    return pose_from_depths(landmarks, _POSE_WEIGHTS, camera)
