from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from gazeline.errors import GazelineError
from gazeline.media import video
from gazeline.media.video import read_video, video_duration_s
from gazeline.media.video_writer import VideoWriter
from tests.media.clips import difference, picture, write_clip

PICTURES = [picture(seed) for seed in range(40)]
UNEVEN_MS = [0, 33, 100, 133]
CONTAINERS = [
    ("a.mp4", {"movflags": "faststart"}),
    ("a.mkv", {}),
    ("a.webm", {"codec": "libvpx", "live": "1"}),
    ("a.avi", {"codec": "mjpeg"}),
    ("a.ts", {}),
]


@pytest.mark.parametrize(("name", "options"), CONTAINERS)
def test_every_frame_comes_at_its_own_time(tmp_path, name, options):
    frames = list(read_video(write_clip(tmp_path / name, PICTURES[:4], UNEVEN_MS, **options)))
    assert [frame.index for frame in frames] == [0, 1, 2, 3]
    assert [frame.time_s * 1000 for frame in frames] == pytest.approx(UNEVEN_MS, abs=0.5)
    assert difference(frames[2].rgb, PICTURES[2]) < 8


@pytest.mark.parametrize("hflip", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_tagged_video_comes_upright(tmp_path, turns, hflip):
    path = write_clip(tmp_path / "a.mp4", PICTURES[:2], rotation_deg=90 * turns, hflip=hflip)
    upright = np.rot90(PICTURES[1], turns)
    assert difference(list(read_video(path))[1].rgb, upright[:, ::-1] if hflip else upright) < 5


def test_wide_pixels_are_made_square(tmp_path):
    (frame,) = read_video(write_clip(tmp_path / "a.mp4", PICTURES[:1], aspect=Fraction(4, 3)))
    assert difference(frame.rgb, picture(0, width=128)) < 5


def test_a_colon_in_a_name_is_no_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(list(read_video(write_clip(Path("12:30 视线.MP4"), PICTURES[:3])))) == 3


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("name", "options"), CONTAINERS[:4])
def test_a_cut_off_file_gives_its_frames_and_then_says_where(tmp_path, name, options, threads):
    path = write_clip(tmp_path / name, PICTURES, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    frames = []
    with pytest.raises(GazelineError, match=f"{name}: damaged or cut off") as raised:
        frames.extend(read_video(path, threads))
    assert 15 < len(frames) < 35
    assert f"after frame {len(frames) - 1}" in str(raised.value)


@pytest.mark.parametrize("threads", [1, 3])
def test_damage_in_the_middle_costs_only_its_own_frames_and_file(tmp_path, threads):
    intact = read_video(write_clip(tmp_path / "intact.mp4", PICTURES), threads)
    content = bytearray((tmp_path / "intact.mp4").read_bytes())
    content[len(content) // 2 : len(content) // 2 + 1000] = b"\xff" * 1000
    (tmp_path / "damaged.mp4").write_bytes(content)
    next(intact)
    frames = []
    with pytest.raises(GazelineError, match="damaged"):
        frames.extend(read_video(tmp_path / "damaged.mp4", threads))
    assert len(frames) >= 36
    assert len(list(intact)) == 39


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", None, "No such file"),
        ("a.mp4", "", "cannot be decoded"),
        ("a.txt", "notes\n" * 500, "cannot be decoded"),
    ],
    ids=["absent", "empty", "text"],
)
def test_what_is_no_video_is_named_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(GazelineError, match=f"{name}: {cause}"):
        next(read_video(tmp_path / name))


def test_frames_past_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MAX_VIDEO_PIXELS", 1000)
    with pytest.raises(GazelineError, match="limit"):
        next(read_video(write_clip(tmp_path / "a.mp4", PICTURES[:1])))


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "h264"), ("a.webm", "vp9")])
def test_written_video_keeps_times_colours_and_length(tmp_path, name, codec):
    odd = picture(width=97, height=65)
    with VideoWriter(tmp_path / name, crf=10) as writer:
        for time_ms in UNEVEN_MS:
            writer.write(odd, time_ms / 1000)
    frames = list(read_video(tmp_path / name))
    assert [frame.time_s * 1000 for frame in frames] == pytest.approx(UNEVEN_MS, abs=0.5)
    assert difference(frames[0].rgb, odd[:64, :96]) < 4
    assert video_duration_s(tmp_path / name) == pytest.approx(0.166, abs=0.002)
    with av.open(tmp_path / name) as container:
        context = container.streams.video[0].codec_context
        assert (context.name, context.pix_fmt) == (codec, "yuv420p")


def test_an_interrupted_writer_leaves_a_playable_file(tmp_path):
    with pytest.raises(KeyboardInterrupt), VideoWriter(tmp_path / "a.mp4") as writer:
        writer.write(PICTURES[0], 0.0)
        writer.write(picture(width=50), 0.0)
        assert not (tmp_path / "a.mp4").exists()
        raise KeyboardInterrupt
    assert len(list(read_video(tmp_path / "a.mp4"))) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]


def test_a_writer_out_of_space_leaves_nothing(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with (
            pytest.raises(GazelineError, match="cannot be written"),
            VideoWriter(tmp_path / "a.mp4") as writer,
        ):
            for index, rgb in enumerate(PICTURES):
                writer.write(rgb, index / 25)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


def test_a_tag_in_an_old_encoding_does_no_harm(tmp_path):
    path = write_clip(tmp_path / "a.avi", [picture()], codec="mjpeg")
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "café".encode("latin-1")))
    assert len(list(read_video(path))) == 1
