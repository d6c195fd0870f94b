"""Angles, cameras, head pose and normalization, in NumPy and OpenCV."""
