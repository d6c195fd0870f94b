"""Turning Ctrl-C and SIGTERM into a request that the loop honours after saving."""

import multiprocessing
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gazeline.errors import GazelineError


class StoppedError(GazelineError):
    """A signal ended the training, and its progress is saved."""


@contextmanager
def stop_requests(*, tell_children: bool = False) -> Iterator[threading.Event]:
    """Yield an event that either signal sets."""
    requested = threading.Event()

    def request(*_: object) -> None:
        requested.set()
        for child in multiprocessing.active_children() if tell_children else ():
            child.terminate()

    # Only the main thread may handle signals, and cluster workers train in others.
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, request) for number in signals}
    try:
        yield requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
