"""`gazeline prepare`."""

from pathlib import Path
from typing import Annotated

import typer


def prepare(
    kind: str,
    data: Path,
    output: Annotated[Path, typer.Option("--output", "-o")],
    name: str | None = None,
    licence: str | None = None,
) -> None:
    """Turn labelled data into a sample store."""
    from dataclasses import replace

    from gazeline.datasets.contact_sheet import write_contact_sheet
    from gazeline.datasets.folder import read_folder
    from gazeline.datasets.reading import Request
    from gazeline.datasets.store import write_store

    request = Request(data)
    info, samples = read_folder(request)
    info = replace(info, name=name or info.name, licence=licence or info.licence, skipped=request.skipped)
    store = write_store(output, info, samples)
    print(store.info, write_contact_sheet(store))
