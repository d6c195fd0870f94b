"""Taking items from an iterator in a second thread, so that neither side waits for the other."""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")


@contextmanager
def read_ahead(items: Iterator[Item], depth: int) -> Iterator[Iterator[Item]]:
    """The same items and errors, with at most `depth` waiting. After the block, `items` is left alone."""
    wanted: SimpleQueue[bool] = SimpleQueue()
    ready: SimpleQueue[Item | Exception] = SimpleQueue()

    def read() -> None:
        try:
            while wanted.get():
                ready.put(next(items))
        except Exception as error:
            ready.put(error)

    def deliver() -> Iterator[Item]:
        while not isinstance(item := ready.get(), Exception):
            wanted.put(True)
            yield item
        if not isinstance(item, StopIteration):
            raise item

    def stop() -> None:
        wanted.put(False)
        reader.join()

    for _ in range(depth):
        wanted.put(True)
    # Not an executor, which refuses work from a program's other threads once its main one has ended.
    reader = Thread(target=read, daemon=True)
    reader.start()
    atexit.register(stop)
    try:
        yield deliver()
    finally:
        stop()
        atexit.unregister(stop)
