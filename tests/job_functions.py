"""Work for the executor's tests, in a module that workers can import."""

import os
import signal
import time
from pathlib import Path

from gazeline.errors import GazelineError


def square(item):
    if item == "bad":
        raise GazelineError("bad: is no number")
    if item == "fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    return item * item


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return marker.name


def work_until_stopped(folder):
    if folder is not None:
        try:
            Path(folder, "started").touch()
            time.sleep(120)
        finally:
            Path(folder, "cleaned up").touch()
