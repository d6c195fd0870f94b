"""One frame as lines of CSV or JSON."""

import re
from functools import lru_cache

import msgspec

from gazeline.outputs.columns import COLUMNS, TEXT_COLUMNS, WHOLE_NUMBER_COLUMNS, rows_of
from gazeline.results import FrameResult

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_SPLITS_A_CELL = re.compile(r'[,;\t"\r\n]|^ ')  # Some spreadsheets split at semicolons or tabs.


def printable(text: str) -> str:
    """File names may hold bytes that are not UTF-8; spell those out."""
    return text.encode(errors="backslashreplace").decode()


@lru_cache(maxsize=16)
def text_cell(text: str, guard: str = "'") -> str:
    """A CSV cell that a spreadsheet shows as text: `guard` goes before what it would run as a formula."""
    cell = printable(guard + text if _STARTS_A_FORMULA.match(text) else text)
    return '"' + cell.replace('"', '""') + '"' if _SPLITS_A_CELL.search(cell) else cell


def path_cell(path: str) -> str:
    """A text cell that still names the same file."""
    return text_cell(path, "./")


def _cell_format(column: str) -> str:
    if column in TEXT_COLUMNS:
        return "%s"
    if column in WHOLE_NUMBER_COLUMNS:
        return "%d"
    # Never three decimals, which a spreadsheet can take for thousands.
    return "%.4f" if column.endswith(("_deg", "_mm", "_px", "_openness")) else "%.6f"


_CELL_FORMATS = tuple(map(_cell_format, COLUMNS[1:]))


def csv_header(_first: FrameResult) -> str:
    """The column names."""
    return ",".join(COLUMNS) + "\n"


def csv_lines(result: FrameResult) -> str:
    """Unknown values are empty."""
    lines = ""
    for source, *values in rows_of(result):
        cells = [
            "" if value is None else form % value for form, value in zip(_CELL_FORMATS, values, strict=True)
        ]
        lines += f"{path_cell(source)},{','.join(cells)}\n"
    return lines


JSON = msgspec.json.Encoder(enc_hook=lambda numpy_scalar: numpy_scalar.item())


def json_lines(result: FrameResult) -> str:
    """An object for each row, at full precision. Unknown values are null."""
    rows = [
        dict(zip(COLUMNS, (printable(source), *values), strict=True)) for source, *values in rows_of(result)
    ]
    return JSON.encode_lines(rows).decode()
