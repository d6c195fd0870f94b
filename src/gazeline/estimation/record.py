"""The record that travels with exported weights: `NAME.onnx` has `NAME.onnx.json` beside it."""

from dataclasses import dataclass, field
from pathlib import Path

from gazeline.files import read_versioned_json
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import PatchSpec

RECORD_VERSION = 1


@dataclass(frozen=True)
class NetworkInputs:
    """What a network is fed. Pictures are float (batch, channels, height, width) from 0 to 255.

    A single-eye network takes `eye`; any other takes `left_eye` and `right_eye`, `face`, or all three.
    """

    eye: PatchSpec | None = None
    both_eyes: bool = False
    face: PatchSpec | None = None
    head_pose: bool = False
    """`head_rad`: (batch, 2) pitch and yaw, seen from the virtual camera of the angles' origin."""
    head_pose_optional: bool = False
    """Whether `head_rad` may be NaN, for a pose that is unknown."""
    face_grid: bool = False
    """`face_grid`: (batch, 625), a 25x25 mask of the face's place in the frame."""
    mirror_right_eye: bool = True
    """A single-eye network sees right eyes mirrored, with head and gaze yaw negated."""

    @property
    def single_eye(self) -> bool:
        """Whether each eye is a sample of its own."""
        return self.eye is not None and not self.both_eyes


@dataclass(frozen=True)
class WeightsRecord:
    """How to use a network, and where it came from.

    It gives `gaze_rad` (batch, 2: pitch, yaw), and may give `error_rad` and `openness` (batch).
    """

    name: str
    network: str
    parameters: int
    inputs: NetworkInputs
    angles: AngleMeaning
    sha256: str
    licence: str
    training_data: tuple[str, ...]
    training_people: tuple[str, ...] = ()
    measured_error_deg: dict[str, float] = field(default_factory=dict)
    quantized: bool = False
    format_version: int = RECORD_VERSION


def record_path(weights: Path) -> Path:
    """Where the record of these weights lies."""
    return weights.with_name(weights.name + ".json")


def read_record(weights: Path) -> WeightsRecord:
    """Read the record beside a weights file."""
    path = record_path(weights)
    return read_versioned_json(path, WeightsRecord, what="weights record", version=RECORD_VERSION)
