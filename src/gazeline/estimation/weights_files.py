"""Finding weights, and checking that they are whole."""

import hashlib
from pathlib import Path

from gazeline.errors import GazelineError
from gazeline.estimation.record import WeightsRecord, read_record, record_path

SHIPPED_FOLDER = Path(__file__).parent / "weights"


def shipped_names() -> list[str]:
    """The names that `--model` takes in place of a path."""
    return sorted(path.stem for path in SHIPPED_FOLDER.glob("*.onnx"))


def weights_path(name_or_path: str | Path) -> Path:
    """The file that a shipped name or a path stands for."""
    if str(name_or_path) in shipped_names():
        return SHIPPED_FOLDER / f"{name_or_path}.onnx"
    path = Path(name_or_path)
    if not path.is_file():
        raise GazelineError(
            f"{path}: no such weights; give a shipped name ({', '.join(shipped_names())}) "
            "or a file made by `gazeline export`"
        )
    return path


def verified_record(path: Path) -> WeightsRecord:
    """The record of a weights file that matches its checksum."""
    if not record_path(path).is_file():
        raise GazelineError(
            f"{path}: its record {record_path(path).name} is missing; `gazeline export` writes the two "
            "files, and they must stay together"
        )
    record = read_record(path)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != record.sha256:
            remedy = "reinstall gazeline" if path.parent == SHIPPED_FOLDER else "copy or export them again"
            raise GazelineError(f"{path}: the weights are damaged (their checksum is wrong); {remedy}")
    return record
