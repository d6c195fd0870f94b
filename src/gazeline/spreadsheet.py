"""CSV files as people type them and spreadsheets save them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from gazeline.errors import GazelineError

MAX_SHEET_BYTES = 1_000_000_000

_LINES_ABOVE_HEADER = 50
_UNKNOWN = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "none"})
_GROUPED_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = re.compile(r"[+-]?\d*([.,])\d+")


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")


def _column_name(heading: str) -> str:
    """`Gaze pitch (deg)` names the column `gaze_pitch_deg`."""
    return "_".join(re.findall(r"[^\W_]+", heading.lower()))


@dataclass(frozen=True)
class Sheet:
    """A table whose rows are parsed as they are iterated. Blank rows are left out."""

    file: Path
    columns: dict[str, int]
    """The position of each column, by its lower-case name."""
    delimiter: str
    header_line: int
    header_width: int
    content: bytes

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        body = islice(_lines(self.content), self.header_line, None)
        # Strict, or a quote that is never closed would swallow the rows below it.
        reader = csv.reader(body, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = self.header_line + 1
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield line, cells
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise GazelineError(f"{self.file}, line {line}: {error}; check its quotation marks") from error

    def __iter__(self) -> Iterator["Row"]:
        for line, cells in self._records():
            row = Row(self, line, cells)
            if "".join(cells[self.header_width :]).strip():
                raise row.error("has more cells than the header; with decimal commas, separate by semicolons")
            yield row

    @cached_property
    def decimal_mark(self) -> str:
        """The mark of the first number that leaves no doubt, or else the delimiter's usual one."""
        for _, cells in self._records():
            for cell in map(str.strip, cells):
                if (number := _DECIMAL.fullmatch(cell)) and not _GROUPED_OR_DECIMAL.fullmatch(cell):
                    return number[1]
        return "," if self.delimiter == ";" and b"," in self.content else "."


@dataclass(frozen=True, slots=True)
class Row:
    """One row. A column that the sheet lacks reads as empty."""

    sheet: Sheet
    line: int
    cells: list[str]

    def error(self, cause: str) -> GazelineError:
        """An error to raise, which names the file and this line."""
        return GazelineError(f"{self.sheet.file}, line {self.line}: {cause}")

    def text(self, column: str) -> str:
        """The cell without surrounding space."""
        position = self.sheet.columns.get(column, len(self.cells))
        cell = self.cells[position].strip() if position < len(self.cells) else ""
        if "\ufffd" in cell or "\0" in cell:
            raise self.error(f"{column} is not UTF-8 text; save the file as CSV UTF-8")
        return cell

    def optional_number(self, column: str) -> float | None:
        """A finite number with a decimal point or comma, or None for a cell that is empty or `NA`."""
        cell = self.text(column).replace("\N{MINUS SIGN}", "-")
        if cell.lower() in _UNKNOWN:
            return None
        if self.sheet.decimal_mark not in cell and _GROUPED_OR_DECIMAL.fullmatch(cell):
            raise self.error(
                f"{column} is {cell!r}, which may be a decimal or thousands; "
                "use one decimal mark throughout, and no thousands separator"
            )
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} is {cell[:40]!r}, which is not a plain number")
        return value

    def number(self, column: str) -> float:
        """A number that must be there."""
        value = self.optional_number(column)
        if value is None:
            raise self.error(f"{column} is empty; fill it in or remove the row")
        return value

    def path(self, column: str) -> Path:
        """A path with either kind of slash, relative to the sheet's folder."""
        cell = self.text(column).replace("\\", "/")
        if not cell:
            raise self.error(f"{column} is empty; fill it in or remove the row")
        path = self.sheet.file.parent / cell
        if cell.isascii():
            return path
        # macOS and other systems spell accented file names differently.
        respelled = (path.parent / unicodedata.normalize(form, path.name) for form in ("NFC", "NFD"))
        return next((candidate for candidate in (path, *respelled) if candidate.exists()), path)


def read_sheet(path: Path, required: Sequence[str] = ()) -> Sheet:
    """Open a table. Its header is the first line that names every `required` column."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise GazelineError(f"{path}: is past a table's limit of {MAX_SHEET_BYTES // 10**6} MB; split it")
    content = path.read_bytes()
    missing = list(required)
    for index, line in enumerate(islice(_lines(content), _LINES_ABOVE_HEADER)):
        readings = {
            delimiter: next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter))
            for delimiter in ",;\t|"
        }
        delimiter = max(readings, key=lambda delimiter: len(readings[delimiter]))
        names = [_column_name(heading) for heading in readings[delimiter]]
        absent = [column for column in required if column not in names]
        if any(names) and not absent:
            columns = {name: position for position, name in enumerate(names) if name}
            for position, name in enumerate(names):
                if name and columns[name] != position:
                    raise GazelineError(f"{path}, line {index + 1}: two columns are named {name}; remove one")
            return Sheet(path, columns, delimiter, index + 1, len(names), content)
        missing = min(missing, absent, key=len)
    lacks = f"the column {', '.join(missing)}" if missing else "any column"
    raise GazelineError(f"{path}: no header names {lacks}; add it, and save the file as CSV UTF-8")
