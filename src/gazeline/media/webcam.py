"""Frames from a camera on this computer."""

import time
from collections.abc import Iterator
from itertools import count

import cv2

from gazeline.errors import GazelineError
from gazeline.media.frames import Frame

WANTED_SIZE_PX = (1280, 720)
"""Cameras default to 640x480, where an eye at a desk is half the size of a patch."""


def read_webcam(number: int) -> Iterator[Frame]:
    """Frames until the caller stops, timed from the first."""
    log_level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(number)
    cv2.utils.logging.setLogLevel(log_level)
    try:
        if not capture.isOpened():
            raise GazelineError(
                f"camera {number}: cannot be opened; check that it is connected, allowed and free"
            )
        # USB 2 carries this size at full rate only when compressed.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE_PX[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE_PX[1])
        start_s = 0.0
        for index in count():
            delivered, bgr = capture.read()
            now_s = time.perf_counter()
            if not delivered:
                raise GazelineError(f"camera {number}: stopped after {index} frames; check its connection")
            start_s = start_s if index else now_s
            yield Frame(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), index, now_s - start_s, str(number))
    finally:
        capture.release()
