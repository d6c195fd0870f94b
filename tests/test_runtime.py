import numpy as np

from gazeline.faces.model_files import load_face_network


def answers():
    network = load_face_network("face_detection_short_range")
    network.inputs["input"][:] = np.random.default_rng(0).random((128, 128, 3))
    network.run()
    return network.outputs["regressors"].copy()


def test_the_cache_of_compiled_networks_never_changes_an_answer(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    compiled = answers()
    (cached,) = (tmp_path / "gazeline").iterdir()
    written = cached.stat().st_ino
    assert np.array_equal(answers(), compiled)
    assert cached.stat().st_ino == written
    cached.write_bytes(cached.read_bytes()[:-100_000] + bytes(100_000))
    assert np.array_equal(answers(), compiled)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cached / "cannot be a folder"))
    assert np.array_equal(answers(), compiled)
