"""The formats of a table, and their file names. Light enough for `--help` to import."""

from enum import StrEnum
from pathlib import Path

from gazeline.errors import GazelineError


class Format(StrEnum):
    """What `--format` takes."""

    CSV = "csv"
    JSONL = "jsonl"
    PARQUET = "parquet"
    OPENFACE = "openface"
    BIDS = "bids"


ENDINGS = {
    Format.OPENFACE: ".openface.csv",
    Format.CSV: ".csv",
    Format.JSONL: ".jsonl",
    Format.PARQUET: ".parquet",
    Format.BIDS: ".tsv.gz",
}
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".parquet")
"""Files that `read_table` is meant for."""


def format_of(path: Path | None, chosen: str | None = None) -> Format:
    """The chosen format, or else the one that the file's name says, or else CSV."""
    if chosen:
        return Format(chosen)
    name = path.name.lower() if path else ""
    if name.endswith((".xlsx", ".xls", ".ods", ".tsv", ".json")):
        raise GazelineError(
            f"{path}: no table of this kind is written; use {', '.join(sorted(ENDINGS.values()))}"
        )
    return next((format for format, ending in ENDINGS.items() if name.endswith(ending)), Format.CSV)
