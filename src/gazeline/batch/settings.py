"""The options that decide what a table holds."""

import hashlib
import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from gazeline.estimation.record import read_record, record_path
from gazeline.estimation.weights_files import shipped_names, verified_record, weights_path
from gazeline.geometry.camera import ASSUMED_DIAGONAL_FOV_DEG
from gazeline.geometry.camera_files import load_camera
from gazeline.outputs.formats import Format
from gazeline.screen.profile import load_profile
from gazeline.screen.resampling import Resampler

if TYPE_CHECKING:
    from gazeline.tracker import Tracker

ASSUMED_CAMERA_NOTE = (
    f"no --camera file, so a diagonal field of view of {ASSUMED_DIAGONAL_FOV_DEG:g} degrees is assumed"
)


@dataclass(frozen=True)
class Settings:
    """The tracker's options and the table's. Files are only named, so a worker can be sent this."""

    model: str = "default"
    camera: Path | None = None
    profile: Path | None = None
    max_faces: int | None = None
    mirrored: bool = False
    threads: int | None = None
    format: Format = Format.CSV
    rate_hz: float | None = None

    @property
    def files(self) -> list[Path | None]:
        """What these settings read, and no output may replace."""
        weights = weights_path(self.model)
        return [weights, record_path(weights), self.camera, self.profile]

    @property
    def assumes_camera(self) -> bool:
        """Whether nothing gives the camera's intrinsics."""
        return not (self.camera or self.profile)

    def check(self) -> None:
        """Refuse bad settings once, and not again for every input."""
        verified_record(weights_path(self.model))
        if self.camera:
            load_camera(self.camera)
        if self.profile:
            load_profile(self.profile)
        if self.rate_hz is not None:
            Resampler(self.rate_hz)
        if self.format == Format.PARQUET:
            import_module("pyarrow")

    def absolute(self) -> "Settings":
        """The same for a worker with another working folder."""
        return replace(
            self,
            model=self.model if self.model in shipped_names() else str(Path(self.model).absolute()),
            camera=self.camera and self.camera.absolute(),
            profile=self.profile and self.profile.absolute(),
        )

    def fingerprint(self) -> str:
        """Changes with anything here that can change a table, the contents of the files included."""
        contents = [path and path.read_bytes() for path in (self.camera, self.profile)]
        options = self.max_faces, self.mirrored, str(self.format), self.rate_hz
        return hashlib.sha256(
            repr((read_record(weights_path(self.model)), contents, options)).encode()
        ).hexdigest()

    def tracker(self) -> "Tracker":
        """A tracker for the calling thread, kept for its next file."""
        return _kept_tracker(self, self.fingerprint(), threading.get_ident())


@lru_cache(maxsize=2)
def _kept_tracker(settings: Settings, _fingerprint: str, _thread: int) -> "Tracker":
    # Imported here, so that a process that only hands out work does not load the runtime.
    from gazeline.tracker import Tracker

    return Tracker(
        model=settings.model,
        camera=settings.camera,
        profile=settings.profile,
        max_faces=settings.max_faces,
        threads=settings.threads,
        mirrored=settings.mirrored,
    )
