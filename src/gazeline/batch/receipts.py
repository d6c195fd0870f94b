"""What an output folder remembers: whose table each name is, and whether it was finished."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from gazeline.batch.names import bids_label, folded, safe_stem, telling_stems
from gazeline.batch.quality import RecordingQuality
from gazeline.batch.recordings import Recording
from gazeline.errors import GazelineError
from gazeline.files import read_versioned_json, write_json
from gazeline.outputs.formats import ENDINGS, Format
from gazeline.outputs.table import files_written

RECEIPT_VERSION = 1
SUMMARY_NAME = "quality.csv"
_RECEIPTS_FOLDER = ".gazeline"


@dataclass(frozen=True)
class Receipt:
    """Written without a fingerprint before a table is begun, and with one once it is finished."""

    owner: str
    table: str
    """Relative to the output folder."""
    fingerprint: str = ""
    table_bytes: int = 0
    overlays: tuple[str, ...] = ()
    quality: RecordingQuality | None = None
    format_version: int = RECEIPT_VERSION

    def save(self, folder: Path) -> None:
        """Replace this table's receipt."""
        write_json(folder / _RECEIPTS_FOLDER / f"{Path(self.table).name}.json", self)

    def vouches_for(self, recording: Recording, folder: Path) -> bool:
        """Whether the table and overlays are whole, and made from these very files and settings."""
        with suppress(OSError, GazelineError):
            whole = (folder / self.table).stat().st_size == self.table_bytes
            overlays = recording.overlays
            drawn = set(overlays) <= set(self.overlays) and all(map(os.path.exists, overlays))
            return whole and drawn and self.fingerprint == recording.fingerprint()
        return False


def fitted_profile_path(table: Path) -> Path:
    """Where the profile goes that is fitted for a table."""
    return table.with_name(table.name + ".profile.json")


def assign_tables(recordings: Sequence[Recording], folder: Path) -> list[Receipt]:
    """Each recording's receipt from an earlier run, or a new one with a name that nothing else has."""
    earlier: dict[str, list[Receipt]] = defaultdict(list)
    taken = {SUMMARY_NAME}
    for receipt in _saved_receipts(folder):
        earlier[receipt.owner].append(receipt)
        taken.add(folded(receipt.table))
    receipts = []
    for recording, stem in zip(recordings, _stems(recordings), strict=True):
        owner = ascii(
            (
                str(recording.path.resolve()),
                recording.participant,
                recording.task,
                str(recording.settings.format),
            )
        )
        if earlier[owner]:
            receipts.append(earlier[owner].pop(0))
            continue
        for number in count(1):
            name = _table_name(recording, stem, number)
            files = [
                *files_written(folder / name, recording.settings.format),
                fitted_profile_path(folder / name),
            ]
            if folded(name) not in taken and not any(map(os.path.lexists, files)):
                break
        taken.add(folded(name))
        receipts.append(Receipt(owner, name))
    return receipts


def _saved_receipts(folder: Path) -> Iterator[Receipt]:
    for path in sorted((folder / _RECEIPTS_FOLDER).glob("*.json"), key=lambda path: (len(path.name), path)):
        # Without its receipt, a table counts as someone else's file, and is left alone.
        with suppress(GazelineError):
            receipt = read_versioned_json(path, Receipt, what="receipt", version=RECEIPT_VERSION)
            if not Path(receipt.table).anchor and ".." not in Path(receipt.table).parts:
                yield receipt


def _stems(recordings: Sequence[Recording]) -> list[str]:
    """A participant's name tells namesakes apart better than folders do."""
    stems = telling_stems([each.path for each in recordings])
    return [
        each.path.stem if each.participant else stem for each, stem in zip(recordings, stems, strict=True)
    ]


def _table_name(recording: Recording, stem: str, number: int) -> str:
    ending = ENDINGS[recording.settings.format]
    if recording.settings.format == Format.BIDS:
        subject = f"sub-{bids_label(recording.participant or stem)}"
        task = bids_label(recording.task or (stem if recording.participant else "gaze"))
        run = f"_run-{number}" if number > 1 else ""
        return f"{subject}/beh/{subject}_task-{task}{run}_recording-eye1_physio{ending}"
    stem = safe_stem("_".join(filter(None, (recording.participant, recording.task or stem))))
    return f"{stem}-{number}{ending}" if number > 1 else stem + ending
