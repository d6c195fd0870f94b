import socket
import subprocess
import sys
import time
from pathlib import Path

import dask
import pytest
from distributed import LocalCluster

from gazeline import jobs
from gazeline.errors import GazelineError
from gazeline.jobs import run_jobs
from tests.job_functions import die_once, square, work_until_stopped


def by_item(outcomes):
    return {item: str(error) if error else result for item, result, error in outcomes}


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline, f"{path.name} never appeared"
        time.sleep(0.05)


@pytest.fixture(scope="module")
def scheduler():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=50,
        ) as cluster,
    ):
        yield cluster.scheduler_address


@pytest.mark.parametrize("count", [1, 2])
def test_an_error_costs_only_its_item(count):
    assert by_item(run_jobs(square, [2, "bad", 3], jobs=count)) == {2: 4, "bad": "bad: is no number", 3: 9}


def test_a_killed_process_costs_only_its_item():
    results = by_item(run_jobs(square, [2, "fatal", 3, 4, 5], jobs=2))
    assert "worker died" in results.pop("fatal")
    assert results == {2: 4, 3: 9, 4: 16, 5: 25}


def test_stopping_early_lets_running_jobs_clean_up(tmp_path):
    outcomes = run_jobs(work_until_stopped, [tmp_path, None], jobs=2)
    next(outcomes)
    wait_for(tmp_path / "started")
    outcomes.close()
    assert (tmp_path / "cleaned up").exists()


def test_workers_end_with_a_killed_parent(tmp_path):
    script = (
        "import sys; from gazeline.jobs import run_jobs; from tests.job_functions import work_until_stopped\n"
        "list(run_jobs(work_until_stopped, sys.argv[1:], jobs=2))"
    )
    command = [sys.executable, "-c", script, tmp_path]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stderr=subprocess.PIPE) as parent:
        wait_for(tmp_path / "started")
        parent.kill()
        parent.communicate(timeout=60)  # The pipe closes only when the worker has gone too.
    assert (tmp_path / "cleaned up").exists()


def test_on_dask_an_error_or_a_fatal_item_costs_only_itself(scheduler):
    results = by_item(run_jobs(square, [2, "bad", "fatal", 3, 4, 5], cluster=scheduler))
    assert "worker died" in results.pop("fatal")
    assert results == {2: 4, "bad": "bad: is no number", 3: 9, 4: 16, 5: 25}


def test_on_dask_a_killed_workers_item_runs_again(scheduler, tmp_path):
    assert by_item(run_jobs(die_once, [tmp_path / "a"], cluster=scheduler)) == {tmp_path / "a": "a"}


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(jobs, "_CONNECT_TIMEOUT_S", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(GazelineError, match=f"{address}: no Dask scheduler"):
            list(run_jobs(square, [1], cluster=address))


def test_no_jobs_is_refused():
    with pytest.raises(GazelineError, match="1 or more"):
        list(run_jobs(square, [1], jobs=0))
