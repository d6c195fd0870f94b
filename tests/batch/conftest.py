import sys
from types import SimpleNamespace

import pytest

from gazeline.cli.app import main
from tests.batch.study import write_video
from tests.estimation.toy_weights import write_toy_weights


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    return write_toy_weights(tmp_path_factory.mktemp("weights") / "toy.onnx", openness=0.8)


@pytest.fixture
def track(weights, tmp_path, monkeypatch, capfd):
    """Runs `gazeline track` in this process, in a folder that holds `a.mp4` (3 frames) and `b.mp4` (5)."""
    monkeypatch.chdir(tmp_path)
    write_video("a.mp4", 3)
    write_video("b.mp4", 5)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gazeline", "track", "--model", str(weights), *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capfd.readouterr()
        code = ended.value.code
        return SimpleNamespace(failed=bool(code), out=out, err=err + (code if isinstance(code, str) else ""))

    return run
