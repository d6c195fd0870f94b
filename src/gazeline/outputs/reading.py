"""Reading gazeline's own tables back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gazeline.errors import GazelineError
from gazeline.outputs.columns import COLUMNS, NO_FACE, TEXT_COLUMNS, WHOLE_NUMBER_COLUMNS, rows_of
from gazeline.results import Face, FrameResult
from gazeline.spreadsheet import Row, read_sheet

Table = dict[str, NDArray[Any]]
"""Every column by name: `source` and `status` hold strings, the rest floats with NaN for unknown."""

_ROWS_AT_ONCE = 4096


def read_table(path: Path | str, required: Sequence[str] = ("status",)) -> Table:
    """Read a table of CSV (also as a spreadsheet saves it again), JSON Lines or Parquet.

    A column that the file lacks is refused if `required`, and otherwise unknown throughout.
    """
    path = Path(path)
    reader = {".jsonl": _json_blocks, ".parquet": _parquet_blocks}
    return _joined(reader.get(path.suffix.lower(), _csv_blocks)(path, required))


def table_of(results: Iterable[FrameResult]) -> Table:
    """The table that these frames would be read back as, without a file."""
    rows = (row for result in results for row in rows_of(result))
    return _joined(dict(zip(COLUMNS, zip(*block, strict=True), strict=True)) for block in _in_blocks(rows))


def results_of(table: Table) -> Iterator[FrameResult]:
    """The frames of a table, ready to be written again."""
    face_columns = [field.name for field in fields(Face)]
    rows = (
        dict(zip(COLUMNS, values, strict=True))
        for start in range(0, len(table["status"]), _ROWS_AT_ONCE)
        for values in zip(
            *(_plain(name, table[name][start : start + _ROWS_AT_ONCE]) for name in COLUMNS), strict=True
        )
    )
    for (source, frame, time_s), group in groupby(
        rows, lambda row: (row["source"], row["frame"], row["time_s"])
    ):
        same_frame = list(group)
        faces = (
            Face(**{**{name: row[name] for name in face_columns}, "face": row["face"] or 0})
            for row in same_frame
            if row["status"] != NO_FACE
        )
        size_px = same_frame[0]["width_px"] or 0, same_frame[0]["height_px"] or 0
        yield FrameResult(tuple(faces), *size_px, source, frame or 0, time_s)


def _plain(column: str, values: NDArray[Any]) -> list[Any]:
    if column in TEXT_COLUMNS:
        return list(values)
    kind = bool if column == "on_screen" else int if column in WHOLE_NUMBER_COLUMNS else float
    return [None if math.isnan(value) else kind(value) for value in values.tolist()]


def _in_blocks(rows: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while block := list(islice(remaining, _ROWS_AT_ONCE)):
        yield block


def _joined(blocks: Iterable[dict[str, Any]]) -> Table:
    parts: dict[str, list[NDArray[Any]]] = {
        column: [np.empty(0, object if column in TEXT_COLUMNS else float)] for column in COLUMNS
    }
    for block in blocks:
        rows = len(next(iter(block.values()), ()))
        for column, arrays in parts.items():
            unknown = ["" if column in TEXT_COLUMNS else math.nan] * rows
            arrays.append(np.array(block.get(column, unknown), arrays[0].dtype))
    return {column: np.concatenate(parts.pop(column)) for column in COLUMNS}


def _csv_blocks(path: Path, required: Sequence[str]) -> Iterator[dict[str, Any]]:
    sheet = read_sheet(path, required)
    for rows in _in_blocks(sheet):
        numeric = (column for column in COLUMNS if column in sheet.columns and column not in TEXT_COLUMNS)
        yield {
            "source": [row.text("source") for row in rows],
            "status": [_status(row) for row in rows],
            **{column: _numbers(rows, column) for column in numeric},
        }


def _status(row: Row) -> str:
    status = row.text("status").lower()
    if not status and "status" in row.sheet.columns:
        raise row.error("has no status; remove rows that were added to the table, such as totals")
    return status


def _numbers(rows: list[Row], column: str) -> Any:
    sheet = rows[0].sheet
    position = sheet.columns[column]
    if sheet.decimal_mark == ".":
        try:  # Cells as gazeline writes them convert several times faster this way.
            numbers = np.array([row.cells[position] or "nan" for row in rows], float)
            if not np.isinf(numbers).any():
                return numbers
        except (ValueError, IndexError):
            pass
    return [row.optional_number(column) for row in rows]


def _json_blocks(path: Path, required: Sequence[str]) -> Iterator[dict[str, Any]]:
    kinds: dict[str, Any] = {name: str if name in TEXT_COLUMNS else float | bool | None for name in COLUMNS}
    optional = [
        (name, kinds[name], "" if kinds[name] is str else None) for name in COLUMNS if name not in required
    ]
    decoder = msgspec.json.Decoder(
        msgspec.defstruct("row", [*((name, kinds[name]) for name in required), *optional])
    )

    def rows() -> Iterator[Any]:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield from decoder.decode_lines(line)
                except (msgspec.DecodeError, RecursionError) as error:
                    raise GazelineError(
                        f"{path}, line {number}: not a row of a gaze table: {error}"
                    ) from error

    for block in _in_blocks(rows()):
        yield {column: [getattr(row, column) for row in block] for column in COLUMNS}


def _parquet_blocks(path: Path, required: Sequence[str]) -> Iterator[dict[str, Any]]:
    from gazeline.outputs.parquet import read_parquet

    yield read_parquet(path, required)
