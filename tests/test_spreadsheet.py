import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeline.errors import GazelineError
from gazeline.spreadsheet import MAX_SHEET_BYTES, read_sheet


def rows_of(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(row.text("name"), row.optional_number("x_px")) for row in read_sheet(path, ("name", "x_px"))]


@pytest.mark.parametrize(
    "content",
    [
        "name,x_px\nZoë,-1.5\nb,12.125\n",
        "\ufeffname,x_px\r\nZoë,-1.5\r\nb,12.125",
        "name,x_px\rZoë,-1.5\rb,12.125\r",
        "name;x_px\nZoë;-1,5\nb;12,125\n",
        "name;x_px\nZoë;-1.5\nb;12.125\n",
        "name\tx_px\nZoë\t-1,5\nb\t12,125\n",
        'name,x_px\nZoë,"-1,5"\nb,"12,125"\n',
        "sep=;\nname;x_px\nZoë;\N{MINUS SIGN}1,5\nb;1,2125E+01\n",
        "Study 4, day 2; final\n,,\n\n X (px) ,Name,\n-1.5, Zoë ,\n,,\n\n12.125,b,\n",
        'name, x_px, note\n"Zoë", -1.5, "two\nlines"\nb, 12.125\n',
    ],
)
def test_saved_forms_read_alike(tmp_path, content):
    assert rows_of(tmp_path / "a.csv", content) == [("Zoë", -1.5), ("b", 12.125)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,x\na,1\n", "no header names the column x_px"),
        ("", "no header names the column name, x_px"),
        ("name,x_px\na,1\n".encode("utf-16"), "CSV UTF-8"),
        ("name,x_px\nZoë,1\n".encode("cp1252"), "line 2: name is not UTF-8"),
        ("name,x_px,X_PX\n", "line 1: two columns are named x_px"),
        ("title\nname,x_px\n\na,1,5\n", "line 4: has more cells than the header"),
        ('name,x_px\na,"1,234"\n', "line 2: x_px is '1,234', which may be a decimal or thousands"),
        ("name;x_px\na;2,5\nb;1.234\n", "line 3: x_px is '1.234', which may be"),
        ('name,x_px,note\na,1,"open\nb,2,\n', "line 2: .*quotation marks"),
        ("name,x_px\na,inf\n", "line 2: x_px is 'inf', which is not a plain number"),
    ],
)
def test_doubt_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(GazelineError, match=rf"a\.csv.*{message}"):
        rows_of(tmp_path / "a.csv", content)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(MAX_SHEET_BYTES + 1)
    with pytest.raises(GazelineError, match="limit of 1000 MB"):
        read_sheet(tmp_path / "a.csv")


def test_unknown_values_and_paths(tmp_path):
    (tmp_path / "e\u0301.png").touch()
    (tmp_path / "a.csv").write_text("image,x_px\nday 1\\a.png,NA\né.png\n", encoding="utf-8")
    first, second = read_sheet(tmp_path / "a.csv")
    assert first.path("image") == tmp_path / "day 1" / "a.png"
    assert second.path("image").exists()
    assert first.optional_number("x_px") is second.optional_number("absent") is None
    with pytest.raises(GazelineError, match="line 3: x_px is empty"):
        second.number("x_px")


@given(
    st.lists(st.tuples(st.text('aé ,;"\n', min_size=1).map(lambda text: f"<{text}>"), st.floats(-1e6, 1e6))),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (";", ".")]),
)
def test_what_a_spreadsheet_writes_reads_back(tmp_path_factory, rows, style):
    delimiter, mark = style
    text = io.StringIO()
    cells = [(name, f"{number:.4f}".replace(".", mark)) for name, number in rows]
    csv.writer(text, delimiter=delimiter).writerows([("name", "x_px"), *cells])
    expected = [(name, pytest.approx(number, abs=1e-4)) for name, number in rows]
    assert rows_of(tmp_path_factory.getbasetemp() / "written.csv", text.getvalue()) == expected


@given(st.binary() | st.text('1.,;"\n\r\0 -e').map(str.encode))
def test_any_bytes_give_rows_or_a_message(tmp_path_factory, noise):
    try:
        rows = rows_of(tmp_path_factory.getbasetemp() / "noise.csv", b"name,x_px\n" + noise)
    except GazelineError as error:
        assert "noise.csv, line" in str(error)
    else:
        assert all(number is None or abs(number) < float("inf") for _, number in rows)
