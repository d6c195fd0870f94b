import subprocess
import sys
import threading
from itertools import count

import pytest

from gazeline.read_ahead import read_ahead
from tests.media.clips import picture, write_clip


def test_items_come_in_order_and_then_the_error():
    seen = []
    with pytest.raises(ZeroDivisionError), read_ahead((12 // n for n in (3, 2, 1, 0)), 2) as items:
        seen.extend(items)
    assert seen == [4, 6, 12]


def test_it_reads_only_so_far_ahead_and_stops_with_its_block():
    numbers, threads = count(), threading.active_count()
    with read_ahead(numbers, 3) as items:
        assert (next(items), next(items)) == (0, 1)
    assert threading.active_count() == threads
    assert next(numbers) == 2 + 3


@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("frames = read_video(path); print(next(frames).index)", "0"),
        ("Thread(target=lambda: (main_thread().join(), print(len(list(read_video(path)))))).start()", "40"),
    ],
    ids=["left open", "read after the main thread"],
)
def test_a_program_that_reads_video_ends_cleanly(tmp_path, program, printed):
    path = write_clip(tmp_path / "a.mp4", [picture(seed) for seed in range(40)])
    start = "import sys; from threading import *; from gazeline.media.video import *; path = sys.argv[1]\n"
    ended = subprocess.run(
        [sys.executable, "-c", start + program, path], capture_output=True, text=True, timeout=60
    )
    assert (ended.returncode, ended.stdout.strip(), ended.stderr) == (0, printed, "")
