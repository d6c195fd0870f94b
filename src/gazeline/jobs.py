"""One executor for independent pieces of work: in this process, in local processes, or on Dask."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from gazeline.errors import GazelineError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_TIMEOUT_S = 10
_WORKER_DIED = "its worker died, perhaps for lack of memory; run the command again"
_at_work = threading.Lock()


class Outcome(NamedTuple, Generic[Item, Result]):
    """What became of one item: its result, or else the error that it met."""

    item: Item
    result: Result | None
    error: Exception | None


def run_jobs(
    function: Callable[[Item], Result], items: Iterable[Item], *, jobs: int = 1, cluster: str | None = None
) -> Generator[Outcome[Item, Result], None, None]:
    """Call `function` on each item, and yield the outcomes as they finish. A failure costs only its item.

    With `jobs` above one, or the address of a Dask scheduler as `cluster`, the function must be importable
    and the items picklable. A cluster's workers have their own working folder, so give them absolute paths.
    """
    if jobs < 1:
        raise GazelineError(f"--jobs is {jobs}; it must be 1 or more")
    if cluster:
        yield from _on_cluster(function, list(items), cluster)
    elif jobs > 1:
        yield from _in_processes(function, deque(items), jobs)
    else:
        yield from (_outcome(item, partial(function, item)) for item in items)


def _outcome(item: Item, get_result: Callable[[], Result]) -> Outcome[Item, Result]:
    try:
        return Outcome(item, get_result(), None)
    except BrokenProcessPool:
        return Outcome(item, None, GazelineError(_WORKER_DIED))
    except Exception as error:
        return Outcome(item, None, error)


def _set_up_worker() -> None:
    # Ctrl-C reaches a worker once, through its parent, so that the job's clean-up is not interrupted.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if _at_work.locked():
            os.kill(os.getpid(), signal.SIGTERM)
        with _at_work:
            os._exit(1)


def _work(function: Callable[[Item], Result], item: Item) -> Result:
    with _at_work:
        return function(item)


class _Worker:
    """A pool of one process, because a death in a larger pool fails every job in it."""

    def __init__(self) -> None:
        # A forked process would inherit the locks of OpenVINO's and torch's threads.
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up_worker)
        others = set(multiprocessing.active_children())
        self.pool.submit(int)
        self.processes = set(multiprocessing.active_children()) - others


def _in_processes(
    function: Callable[[Item], Result], waiting: deque[Item], jobs: int
) -> Iterator[Outcome[Item, Result]]:
    idle: list[_Worker] = []
    running: dict[Future[Result], tuple[Item, _Worker]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                worker = idle.pop() if idle else _Worker()
                try:
                    future = worker.pool.submit(_work, function, waiting[0])
                except BrokenProcessPool:
                    worker.pool.shutdown()
                else:
                    running[future] = (waiting.popleft(), worker)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                item, worker = running.pop(future)
                idle.append(worker)
                yield _outcome(item, future.result)
    finally:
        busy = [worker for _, worker in running.values()]
        for process in (process for worker in busy for process in worker.processes):
            process.terminate()
        for worker in idle + busy:
            worker.pool.shutdown(cancel_futures=True)


def _on_cluster(
    function: Callable[[Item], Result], items: list[Item], address: str
) -> Iterator[Outcome[Item, Result]]:
    import distributed

    dask: Any = distributed  # Its functions have no type annotations.
    try:
        client = dask.Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GazelineError(f"{address}: no Dask scheduler answers there; check the address") from error

    def outcomes(batch: list[Item]) -> Iterator[Outcome[Item, Result]]:
        # The partial keeps Dask from looking into an item for tasks of its own.
        futures = {client.submit(partial(function, item), pure=False): item for item in batch}
        for future in dask.as_completed(futures, loop=client.loop):
            yield _outcome(futures.pop(future), future.result)

    with client:
        suspects = []
        for outcome in outcomes(items):
            if isinstance(outcome.error, dask.KilledWorker):
                suspects.append(outcome)
            else:
                yield outcome
        # Dask blames every task that a dead worker held, so each of several suspects gets a run of its own.
        for suspect in suspects:
            [outcome] = outcomes([suspect.item]) if len(suspects) > 1 else [suspect]
            died = isinstance(outcome.error, dask.KilledWorker)
            yield outcome._replace(error=GazelineError(_WORKER_DIED)) if died else outcome
