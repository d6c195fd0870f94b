from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from gazeline.errors import GazelineError
from gazeline.media.images import write_image
from gazeline.media.sources import read_frames
from tests.media.clips import picture, write_clip


def test_a_folder_gives_its_media_and_then_names_the_bad_file(tmp_path):
    for name in ("b.PNG", "sub folder/é.jpg", ".thumbnails/c.png"):
        write_image(tmp_path / name, picture())
    write_clip(tmp_path / "c.mp4", [picture()] * 2)
    for name in ("a.jpg", "notes.txt", "._b.PNG"):
        (tmp_path / name).write_text("not a picture")
    frames = []
    with pytest.raises(GazelineError, match=r"a\.jpg: cannot be decoded[^(]*$"):
        frames.extend(read_frames(tmp_path))
    assert [(Path(frame.source).name, frame.index, frame.time_s) for frame in frames] == [
        ("b.PNG", 0, None),
        ("c.mp4", 0, 0.0),
        ("c.mp4", 1, 0.04),
        ("é.jpg", 0, None),
    ]


def test_a_folder_without_media_is_an_error(tmp_path):
    with pytest.raises(GazelineError, match="holds no image or video"):
        next(read_frames(tmp_path))


def test_an_absent_camera_gives_one_error_and_no_noise(capfd):
    with pytest.raises(GazelineError, match="camera 97: cannot be opened"):
        next(read_frames("97"))
    assert capfd.readouterr().err == ""


def test_a_camera_gives_timed_rgb_until_it_is_unplugged(monkeypatch):
    capture = Mock()
    capture.read.side_effect = [(True, picture()[..., ::-1].copy())] * 2 + [(False, None)]
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: capture)
    frames = []
    with pytest.raises(GazelineError, match="camera 0: stopped after 2 frames"):
        frames.extend(read_frames(0))
    assert np.array_equal(frames[0].rgb, picture())
    assert frames[0].time_s == 0 < frames[1].time_s
    capture.release.assert_called_once()
