"""The table's columns, and the rows that one frame gives."""

from dataclasses import fields
from operator import attrgetter
from typing import Any

from gazeline.results import Face, FrameResult

_FACE_COLUMNS = tuple(field.name for field in fields(Face))
COLUMNS = ("source", "frame", "time_s", *_FACE_COLUMNS, "width_px", "height_px")
TEXT_COLUMNS = ("source", "status")
WHOLE_NUMBER_COLUMNS = ("frame", "face", "on_screen", "width_px", "height_px")
NO_FACE = "no_face"

_face_values = attrgetter(*_FACE_COLUMNS)
_NO_FACE_VALUES = tuple(NO_FACE if column == "status" else None for column in _FACE_COLUMNS)


def rows_of(result: FrameResult) -> list[tuple[Any, ...]]:
    """A row of `COLUMNS` for each face, or one that says there was none."""
    faces = [_face_values(face) for face in result.faces] or [_NO_FACE_VALUES]
    return [
        (result.source, result.frame, result.time_s, *face, result.width_px, result.height_px)
        for face in faces
    ]
