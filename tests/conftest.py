import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import gazeline  # noqa: F401  Switches telemetry off before any test imports a library.

# A background job ignores Ctrl-C, and so would the commands to which tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The public data that may not be redistributed with the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def run_gazeline():
    """Run the command as a user does; returns the finished process, with text output."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "gazeline", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture(scope="session")
def face_kit(shared_data, tmp_path_factory):
    """An unpacked ICT-FaceKit."""
    folder = tmp_path_factory.mktemp("kit")
    subprocess.run(["tar", "xf", shared_data / "ict-facekit.tar.xz", "-C", folder], check=True)
    return folder / "ICT-FaceKit"
