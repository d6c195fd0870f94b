import shutil
from pathlib import Path

import pytest

import gazeline.faces
import hatch_build


def test_an_offline_build_takes_checked_files_from_a_folder(tmp_path, monkeypatch):
    local = shutil.copytree(Path(gazeline.faces.__file__).with_name("models"), tmp_path / "local")
    monkeypatch.setenv(hatch_build.SETTING, str(local))
    hatch_build.provide_face_models(tmp_path / "first")
    assert sorted(path.name for path in (tmp_path / "first").iterdir()) == sorted(
        path.name for path in local.iterdir()
    )

    (local / "face_landmark.tflite").write_bytes(b"another model")
    hatch_build.provide_face_models(tmp_path / "first")
    with pytest.raises(RuntimeError, match=r"wrong checksum: face_landmark\.tflite$"):
        hatch_build.provide_face_models(tmp_path / "second")
    assert not (tmp_path / "second").exists()
