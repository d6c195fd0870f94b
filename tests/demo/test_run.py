import re

from gazeline.media.sources import read_frames
from gazeline.outputs.reading import read_table


def test_the_demo_tracks_its_clip_and_tells_its_error(run_gazeline, tmp_path):
    done = run_gazeline("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert float(re.search(r"([\d.]+) degrees", done.stdout)[1]) < 5
    statuses = list(read_table(tmp_path / "gazeline-demo/demo.csv")["status"])
    assert 4 <= statuses.count("eyes_closed") <= 8
    assert set(statuses) == {"ok", "eyes_closed"}
    assert sum(1 for _ in read_frames(tmp_path / "gazeline-demo/demo-overlay.mp4")) == len(statuses)
