"""What a page is made of."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from gazeline.outputs.text import text_cell

Value = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Numbers for a CSV file, which the page shows too unless a figure does."""

    name: str
    rows: list[dict[str, Value]]
    shown: bool = True


@dataclass(frozen=True)
class Strip:
    """A titled row of small pictures, as data URLs with captions."""

    title: str
    pictures: list[tuple[str, str]]


@dataclass(frozen=True)
class Section:
    """One analysis. Without content, its text says why."""

    title: str
    text: str
    figure: str | None = None
    table: Table | None = None
    strips: list[Strip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def data_url(media_type: str, content: bytes) -> str:
    """A file inside the page."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def csv_text(rows: Sequence[dict[str, Value]]) -> str:
    """Rows with the same keys, under a header. Unknown values are empty."""

    def cell(value: Value) -> str:
        if isinstance(value, float):
            return "" if math.isnan(value) else f"{value:.4g}" if abs(value) < 0.01 else f"{value:.4f}"
        return text_cell(value) if isinstance(value, str) else "" if value is None else str(value)

    return "".join(",".join(map(cell, line)) + "\n" for line in (rows[0], *(row.values() for row in rows)))
