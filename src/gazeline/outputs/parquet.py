"""The table as Parquet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import csv, parquet

from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent
from gazeline.outputs.columns import COLUMNS, TEXT_COLUMNS, WHOLE_NUMBER_COLUMNS

_TYPES = {
    **dict.fromkeys(COLUMNS, pa.float64()),
    **dict.fromkeys(TEXT_COLUMNS, pa.string()),
    **dict.fromkeys(WHOLE_NUMBER_COLUMNS, pa.int64()),
    "on_screen": pa.bool_(),
}


def convert_to_parquet(csv_table: Path, path: Path) -> None:
    """Convert block by block, so that memory stays flat."""
    with (
        csv_table.open("rb") as source,
        whole_or_absent(path) as draft,
        draft.open("wb") as file,
        parquet.ParquetWriter(file, pa.schema(_TYPES), compression="zstd") as writer,
    ):
        for block in csv.open_csv(
            source,
            csv.ReadOptions(block_size=4 << 20),
            csv.ParseOptions(newlines_in_values=True),
            csv.ConvertOptions(column_types=_TYPES),
        ):
            writer.write_batch(block)


def read_parquet(path: Path, required: Sequence[str]) -> dict[str, Any]:
    """The gaze columns that the file has, as arrays."""
    with path.open("rb") as file:
        try:
            table = parquet.ParquetFile(file).read()
            columns = {
                column: table[column].cast(pa.string() if column in TEXT_COLUMNS else pa.float64()).to_numpy()
                for column in COLUMNS
                if column in table.column_names
            }
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise GazelineError(
                f"{path}: not a readable Parquet table: {' '.join(str(error).split())}"
            ) from error
    if missing := [column for column in required if column not in columns]:
        raise GazelineError(f"{path}: has no column {', '.join(missing)}; give a table from `gazeline track`")
    return columns
