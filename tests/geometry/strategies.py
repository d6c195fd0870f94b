"""Random geometry for property tests."""

import numpy as np
from hypothesis import strategies as st

from gazeline.geometry.angles import rotation_from_angles

angles_rad = st.tuples(st.floats(-1.2, 1.2), st.floats(-1.2, 1.2)).map(np.array)
rolls_rad = st.floats(-3, 3)
head_rotations = st.builds(rotation_from_angles, angles_rad.map(lambda pair: pair * 0.6), rolls_rad)
positions_mm = st.tuples(st.floats(-120, 120), st.floats(-80, 80), st.floats(350, 1500)).map(np.array)
