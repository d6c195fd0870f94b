"""Names for outputs, which tell inputs apart."""

import os
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

_LONGEST_STEM_BYTES = 160  # Leaves room for endings within the usual limit of 255.


def folded(name: str) -> str:
    """Equal for names that some file systems take for one."""
    return unicodedata.normalize("NFC", name).casefold()


def safe_stem(text: str) -> str:
    """Text as part of a file name that stays in its folder, on any system."""
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", text).encode(errors="replace")[-_LONGEST_STEM_BYTES:]
    return stem.decode(errors="ignore").replace("?", "_").strip(". ") or "_"


def bids_label(text: str) -> str:
    """BIDS allows only ASCII letters and digits, so other scripts are told apart by a checksum."""
    label = re.sub(r"[^A-Za-z0-9]", "", text)[:60]
    return label if label and text.isascii() else f"{label}{zlib.crc32(os.fsencode(text)):08x}"


def telling_stems(paths: Sequence[Path]) -> list[str]:
    """Each path's stem, after the folders that tell it from its namesakes: `p01_talk`, `p02_talk`."""
    absolute = [Path(os.path.normpath(path.absolute())) for path in paths]
    namesakes = defaultdict(list)
    for path in absolute:
        namesakes[folded(path.stem)].append(path.parent.parts)
    shared = {stem: _shared_depth(folders) for stem, folders in namesakes.items()}
    return [
        safe_stem("_".join([*path.parent.parts[shared[folded(path.stem)] :], path.stem])) for path in absolute
    ]


def _shared_depth(folders: list[tuple[str, ...]]) -> int:
    return len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
