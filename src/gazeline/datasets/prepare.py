"""From any kind of labelled data to a sample store."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from gazeline.datasets.reading import Reading, Request
from gazeline.datasets.store import Sample, Store, write_store
from gazeline.errors import GazelineError
from gazeline.files import refuse_used_folder

READERS = {
    "folder": ("folder.read_folder", {"camera_file"}),
    "mpiigaze": ("public.mpiigaze.read_normalized", {"lists", "every_image"}),
    "mpiigaze-original": ("public.mpiigaze.read_original", {"lists", "every_image"}),
    "mpiifacegaze": ("public.mpiifacegaze.read_mpiifacegaze", {"lists"}),
    "columbia": ("public.columbia.read_columbia", set()),
    "eyediap": ("public.eyediap.read_eyediap", {"sessions", "every_image"}),
    "rt-gene": ("public.rt_gene.read_rt_gene", {"inpainted"}),
    "eth-xgaze": ("public.xgaze.read_xgaze", set()),
    "gazehub": ("public.gazehub.read_gazehub", set()),
}
"""Each kind's reader, imported on demand since some need the `train` extra, and the choices that it heeds."""

_OPTION_OF_CHOICE = {
    "camera_file": "--camera",
    "lists": "--lists",
    "every_image": "--all",
    "sessions": "--sessions",
    "inpainted": "--inpainted",
}


def _reader(kind: str, request: Request) -> Callable[[Request], Reading]:
    if kind not in READERS:
        raise GazelineError(f"{kind}: no such kind of data; choose one of {', '.join(READERS)}")
    place, choices = READERS[kind]
    for choice, option in _OPTION_OF_CHOICE.items():
        if getattr(request, choice) and choice not in choices:
            raise GazelineError(f"{option} does not apply to {kind}; leave it out")
    module, _, function = place.rpartition(".")
    reader: Callable[[Request], Reading] = getattr(import_module(f"gazeline.datasets.{module}"), function)
    return reader


def prepare_store(
    kind: str,
    request: Request,
    output: Path,
    *,
    name: str | None = None,
    licence: str | None = None,
    watch: Callable[[Iterable[Sample]], Iterable[Sample]] = iter,
) -> Store:
    """Read the data one sample at a time into a new store. `watch` may show progress."""
    refuse_used_folder(output)
    info, samples = _reader(kind.lower(), request)(request)
    info = replace(info, name=name or info.name, licence=licence or info.licence, skipped=request.skipped)
    return write_store(output, info, watch(samples))
