"""A profile: one person's calibration for one screen, camera and set of weights."""

import math
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from gazeline.arrays import Floats
from gazeline.errors import GazelineError
from gazeline.estimation.record import WeightsRecord
from gazeline.files import read_versioned_json, write_json
from gazeline.geometry.camera import Camera
from gazeline.geometry.rays import Rays
from gazeline.screen.display import Screen
from gazeline.screen.gaze_map import GazeMap, Pair
from gazeline.screen.quality import Quality

PROFILE_VERSION = 1
_SAME = 0.01


@dataclass(frozen=True)
class Profile:
    """What `Calibration.fit` gives and `Tracker(profile=...)` takes."""

    screen: Screen
    weights_name: str
    weights_sha256: str
    camera: Camera | None
    """The intrinsics that it was made with, given or assumed; None from a table of unknown origin."""
    gaze_map: GazeMap
    distance_mm: float
    """From the eyes to the screen's centre during calibration."""
    camera_at: str = ""
    """Where the fit took the camera to be."""
    targets_px: tuple[Pair, ...] = ()
    """The targets that were fitted."""
    ignored_targets_px: tuple[Pair, ...] = ()
    """Those without usable gaze, or at odds with all the others."""
    held_out: Quality | None = None
    """Leave-one-target-out errors; None after a single target."""
    drift_deg: Pair = (0, 0)
    """How far drift corrections have moved `gaze_map.offset_deg`."""
    format_version: int = PROFILE_VERSION

    def __post_init__(self) -> None:
        focal_px = min(self.camera.fx_px, self.camera.fy_px) if self.camera else 1
        if not (self.distance_mm > 0 and focal_px > 0):
            raise ValueError("distance_mm and the focal lengths must be positive")

    @property
    def deg_per_px(self) -> float:
        """The visual angle of a pixel at the screen's centre."""
        return math.degrees(float(self.screen.mm_per_px.mean()) / self.distance_mm)

    def point_px(self, rays: Rays) -> Floats:
        """(n, 2) points of regard, not clamped; NaN without gaze, or for a look away from the screen."""
        return self.screen.to_px(self.gaze_map.point_mm(rays))

    def describe(self) -> str:
        """A few lines on the fit, for the person who ran it."""
        lines = [
            f"Targets fitted: {len(self.targets_px)}; camera: {self.camera_at}; "
            f"eyes {self.distance_mm:.0f} mm from the screen",
            f"Leave-one-target-out error: {self.held_out or 'unknown with a single target'}",
        ]
        if self.ignored_targets_px:
            places = ", ".join(f"({x_px:.0f}, {y_px:.0f})" for x_px, y_px in self.ignored_targets_px)
            lines.append(f"Left out, since the eyes were hidden or elsewhere: {places}")
        return "\n".join(lines)

    def check_weights(self, record: WeightsRecord) -> None:
        """Refuse other weights: the correction holds for one network's errors."""
        if record.sha256 != self.weights_sha256:
            raise GazelineError(
                f"the profile was made with the weights {self.weights_name} ({self.weights_sha256[:8]}), "
                f"not {record.name} ({record.sha256[:8]}); use that model or calibrate again"
            )

    def check_screen(self, screen: Screen) -> None:
        """Refuse another screen."""
        if (screen.size_px != self.screen.size_px).any() or not math.isclose(
            screen.diagonal_mm, self.screen.diagonal_mm, rel_tol=_SAME
        ):
            raise GazelineError(
                f"the profile is for a screen of {self.screen}, not {screen}; calibrate again"
            )

    def check_shape(self, width_px: int, height_px: int) -> None:
        """Refuse pictures of another shape, which cameras make by cropping. Another resolution is fine."""
        own = self.camera
        if not (own and own.width_px and own.height_px):
            return
        if not math.isclose(own.width_px * height_px, own.height_px * width_px, rel_tol=_SAME):
            raise GazelineError(
                f"the profile was made with pictures of {own.width_px}x{own.height_px}, and these are "
                f"{width_px}x{height_px}, another shape; calibrate again with this camera"
            )

    def check_camera(self, camera: Camera) -> None:
        """Refuse a camera of another shape or field of view."""
        own = self.camera
        if not (own and own.width_px and camera.width_px and camera.height_px):
            return
        self.check_shape(camera.width_px, camera.height_px)
        scaled = own.matrix[:2] * camera.width_px / own.width_px
        if abs(scaled - camera.matrix[:2]).max() > _SAME * camera.fx_px:
            raise GazelineError(
                "the profile was made with other camera intrinsics; "
                "leave out the camera file to use the profile's own, or calibrate again with it"
            )


def save_profile(profile: Profile, path: str | PathLike[str]) -> None:
    """Write a profile as JSON."""
    write_json(Path(path), profile)


def load_profile(path: str | PathLike[str]) -> Profile:
    """Read what `save_profile` wrote."""
    return read_versioned_json(Path(path), Profile, what="profile", version=PROFILE_VERSION)
