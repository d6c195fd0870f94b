from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gazeline.outputs.formats import Format, format_of


def apply(
    table: Annotated[Path, Argument(help="A table from `gazeline track`.")],
    profile: Annotated[Path, Option(help="A profile made with the table's weights and camera.")],
    output: Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")] = None,
    format: Annotated[Format | None, Option(help="Default: by the output's name, or CSV.")] = None,
    rate: Annotated[float | None, Option(metavar="HZ", help="Put the rows at this fixed rate.")] = None,
) -> None:
    """Add points on the screen to a saved table, without tracking again."""
    from gazeline.files import refuse_to_overwrite
    from gazeline.geometry.rays import RAY_COLUMNS
    from gazeline.outputs.reading import read_table, results_of
    from gazeline.outputs.table import files_written, open_table
    from gazeline.screen.mapper import ScreenMapper
    from gazeline.screen.profile import load_profile

    format = format_of(output, format)
    refuse_to_overwrite(files_written(output, format) if output else [], [table, profile])
    mapper = ScreenMapper(load_profile(profile))
    results = results_of(read_table(table, required=("status", *RAY_COLUMNS)))
    with open_table(output, format, rate_hz=rate, profile=mapper.profile) as sink:
        for result in mapper.apply_all(results):
            sink.write(result)
