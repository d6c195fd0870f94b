from dataclasses import dataclass

import pytest

from gazeline.errors import GazelineError
from gazeline.files import read_versioned_json, refuse_to_overwrite, whole_or_absent, write_json


@dataclass
class Note:
    text: str
    format_version: int = 1


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    path = tmp_path / "profile.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_or_absent(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_an_input_under_another_name_is_not_overwritten(tmp_path):
    (tmp_path / "talk.mp4").write_text("video")
    (tmp_path / "link.mp4").hardlink_to(tmp_path / "talk.mp4")
    with pytest.raises(GazelineError, match="also an input"):
        refuse_to_overwrite([tmp_path / "link.mp4"], [tmp_path / "talk.mp4"])


def test_versioned_json_comes_back_and_another_version_is_refused(tmp_path):
    path = tmp_path / "note.json"
    write_json(path, Note("视线"))
    assert read_versioned_json(path, Note, what="note", version=1) == Note("视线")
    write_json(path, Note("later", format_version=2))
    with pytest.raises(GazelineError, match="format version 2"):
        read_versioned_json(path, Note, what="note", version=1)
