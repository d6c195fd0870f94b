"""Time and peak memory of `prepare`, `evaluate` and `report`, on an input and on one ten times its size.

    python -m benchmarks.data_commands LABELLED_FOLDER... [--runs CROSSVAL_FOLDER] [--model M]

The large folder lists each picture ten times, and the large report has ten copies of each run.
"""

import argparse
import csv
import shutil
import tempfile
from pathlib import Path

from benchmarks.common import GAZELINE, measure, print_header, print_row
from gazeline.spreadsheet import read_sheet


def time_command(title, *arguments):
    cost = measure(*GAZELINE, *arguments)
    print_row(title, cost.wall_s, cost.cpu_s, round(cost.peak_mb))


def repeat_labels(source, folder, times):
    sheet = read_sheet(source.resolve() / "labels.csv", ("image",))
    rows = [
        {column: row.text(column) for column in sheet.columns} | {"image": row.path("image")} for row in sheet
    ]
    folder.mkdir()
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(sheet.columns))
        writer.writeheader()
        writer.writerows(rows * times)
    return len(rows) * times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--runs", type=Path)
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    print_header("command", "wall s", "CPU s", "peak MB")
    for source in options.folders:
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as scratch:
                folder, store = Path(scratch, "folder"), Path(scratch, "store")
                what = f"{source.name}, {repeat_labels(source, folder, times):,} rows"
                time_command(f"prepare {what}", "prepare", "folder", folder, "-o", store)
                time_command(f"evaluate {what}", "evaluate", folder, "--model", options.model)
                time_command(f"evaluate the store of {what}", "evaluate", store, "--model", options.model)
    for times in (1, 10) if options.runs else ():
        with tempfile.TemporaryDirectory() as scratch:
            files = list(options.runs.rglob("predictions.npz"))
            for copy in range(times):
                for file in files:
                    target = Path(scratch, str(copy), file.relative_to(options.runs))
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, target)
            time_command(f"report of {len(files) * times} folds", "report", scratch, "-o", scratch)


if __name__ == "__main__":
    main()
