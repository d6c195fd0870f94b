from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.outputs.columns import COLUMNS, TEXT_COLUMNS
from gazeline.outputs.reading import read_table, results_of, table_of
from gazeline.outputs.table import open_table
from tests.outputs.frames import face, frame, mixed_frames, write


def assert_same(table, expected):
    for column in COLUMNS:
        if column in TEXT_COLUMNS:
            assert list(table[column]) == list(expected[column])
        else:
            np.testing.assert_allclose(table[column], expected[column], atol=1e-4, err_msg=column)


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "T.PARQUET"])
def test_every_format_reads_back_what_was_written(tmp_path, name):
    write(open_table(tmp_path / name), mixed_frames())
    assert_same(read_table(tmp_path / name), table_of(mixed_frames()))


def test_a_table_gives_its_results_back():
    results = [*mixed_frames(), *(frame(0, face(), source=name, rate_hz=None) for name in ("a.jpg", "b.jpg"))]
    assert list(results_of(table_of(results))) == results


def test_a_table_that_a_spreadsheet_saved_again_reads_the_same(tmp_path):
    write(open_table(tmp_path / "t.csv"), mixed_frames())
    header, body = (tmp_path / "t.csv").read_text().replace(",", ";").split("\n", 1)
    body = body.replace(".", ",").replace("talk,mp4", "talk.mp4").replace("1,1250", "1,125")
    (tmp_path / "saved.csv").write_text(
        f"Pilot;;\n{header.upper()}\n{body};;;\n", "utf-8-sig", newline="\r\n"
    )
    assert_same(read_table(tmp_path / "saved.csv"), table_of(mixed_frames()))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "a,b\n1,2\n", "no header names the column status"),
        ("t.csv", "status,yaw_deg\nok,1.5\nok,left\n", "line 3: yaw_deg is 'left'"),
        ("t.csv", "status,yaw_deg\nok,inf\n", "line 2: yaw_deg is 'inf'"),
        ("t.csv", "status,yaw_deg\nok,1.5\n,1.5\n", "line 3: has no status"),
        ("t.jsonl", '{"status": "ok"}\n{"status": "ok", "yaw_deg": "left"}\n', "line 2: .*yaw_deg"),
        ("t.parquet", "status\nok\n", "not a readable Parquet table"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(GazelineError, match=f"{name}.*{message}"):
        read_table(tmp_path / name)


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet"])
@given(share=st.floats(0, 1), noise=st.binary(max_size=6))
def test_damage_gives_a_table_or_a_message(tmp_path_factory, name, share, noise):
    path = tmp_path_factory.getbasetemp() / f"damaged-{name}"
    write(open_table(path), mixed_frames())
    data = path.read_bytes()
    at = int(share * len(data))
    path.write_bytes(data[:at] + noise + data[at + 3 :])
    with suppress(GazelineError):
        assert len({len(column) for column in read_table(path).values()}) == 1
