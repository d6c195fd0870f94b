"""The one 3D face that sets the scale of every patch: MPIIGaze's six points.

The origin is between the eyes; x runs to the person's left, y down and z backwards.
"""

import numpy as np

FACE_POINTS_MM = np.array(
    [
        [-45.097, -0.484, 2.397],  # Right eye, outer corner.
        [-21.313, 0.484, -2.397],  # Right eye, inner corner.
        [21.313, 0.484, -2.397],  # Left eye, inner corner.
        [45.097, -0.484, 2.397],  # Left eye, outer corner.
        [-26.300, 68.595, 0.0],  # Mouth, right corner.
        [26.300, 68.595, 0.0],  # Mouth, left corner.
    ]
)
RIGHT_EYE_MM = FACE_POINTS_MM[0:2].mean(axis=0)
LEFT_EYE_MM = FACE_POINTS_MM[2:4].mean(axis=0)
FACE_CENTRE_MM = FACE_POINTS_MM.mean(axis=0)
MODEL_EYE_DISTANCE_MM = float(LEFT_EYE_MM[0] - RIGHT_EYE_MM[0])

TYPICAL_EYE_DISTANCE_MM = 63.0
"""Real people are smaller than the model, so reported positions use this scale and patches do not."""
