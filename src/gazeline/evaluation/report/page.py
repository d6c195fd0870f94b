"""Writing the page, and its numbers as CSV."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import jinja2

from gazeline.evaluation.report import factor_sections, galleries, people_sections
from gazeline.evaluation.report.content import Value, csv_text, data_url
from gazeline.evaluation.report.plots import page_style
from gazeline.evaluation.report.results import find_predictions, merge_cells
from gazeline.files import refuse_to_overwrite, whole_or_absent

_SECTIONS = (
    people_sections.summary,
    people_sections.paired_tests,
    people_sections.per_person,
    people_sections.offsets,
    factor_sections.pose_and_gaze,
    factor_sections.gaze_grid,
    factor_sections.head_pose_map,
    factor_sections.usable_range,
    factor_sections.lighting,
    factor_sections.image_quality,
    galleries.gazemaps,
    galleries.worst_cases,
)


def _shown(value: Value, column: str) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if column == "p" else f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else value or ""


def write_report(runs: Sequence[Path], page: Path) -> list[dict[str, Value]]:
    """Write `NAME.html`, with `NAME-summary.csv` and the other tables. Returns the summary's rows."""
    files = find_predictions(runs)
    with page_style():
        chapters = {
            data: [section(results) for section in _SECTIONS] for data, results in merge_cells(files).items()
        }
    tables: dict[str, list[dict[str, Value]]] = defaultdict(list)
    for data, sections in chapters.items():
        for table in (section.table for section in sections if section.table):
            tables[table.name] += [{"data": data, **row} for row in table.rows]
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    environment.filters |= {
        "shown": _shown,
        "csv_url": lambda rows: data_url("text/csv", csv_text(rows).encode()),
    }
    texts = {page.with_name(f"{page.stem}-{name}.csv"): csv_text(rows) for name, rows in tables.items()}
    texts[page] = environment.get_template("page.html").render(chapters=chapters)
    refuse_to_overwrite(texts, files)
    for path, text in texts.items():
        with whole_or_absent(path) as draft:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    return tables["summary"]
