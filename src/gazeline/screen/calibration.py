"""Calibration, validation and drift correction, for programs that show their own targets."""

import math
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from gazeline.arrays import Floats
from gazeline.errors import GazelineError
from gazeline.estimation.record import WeightsRecord
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import camera_for_frame
from gazeline.results import Face, FrameResult
from gazeline.screen import judging
from gazeline.screen.camera_places import CameraPlace
from gazeline.screen.display import Screen
from gazeline.screen.fitting import fit_map, fit_offset
from gazeline.screen.gaze_map import Pair
from gazeline.screen.looks import Looks, Samples, find_looks
from gazeline.screen.mapper import rays_of
from gazeline.screen.profile import Profile
from gazeline.screen.quality import Quality

MAX_DRIFT_DEG = 8.0
_NOBODY = Face(0, "no_face")


class GazeSource(Protocol):
    """What made the results: a `Tracker`, or a `TableSource`."""

    @property
    def record(self) -> WeightsRecord: ...
    @property
    def camera(self) -> Camera | None: ...


@dataclass(frozen=True)
class TableSource:
    """The weights and the camera that a saved table was tracked with."""

    record: WeightsRecord
    camera: Camera | None = None


class Calibration:
    """Collects frames with the target that was showing, and then fits, validates or corrects a profile."""

    def __init__(self, tracker: GazeSource, screen: Screen) -> None:
        self.screen = screen
        self._tracker = tracker
        self._frame_px = (0, 0)
        self._faces: list[Face] = []
        self._targets: list[tuple[float, float, float]] = []

    def add(self, result: FrameResult, x_px: float, y_px: float) -> None:
        """Add every frame while a target shows, still or moving. Of several faces, the nearest counts."""
        if not (math.isfinite(x_px) and math.isfinite(y_px)):
            raise GazelineError(f"a target at ({x_px}, {y_px}) is nowhere; give its place in pixels")
        frame_px = (result.width_px, result.height_px)
        if self._faces and frame_px != self._frame_px:
            raise GazelineError(
                f"{result.source or 'a frame'}: is {frame_px[0]}x{frame_px[1]}, unlike those before; "
                "calibrate with one camera, held one way"
            )
        self._frame_px = frame_px
        self._faces.append(min(result.faces, key=lambda face: face.origin_z_mm or math.inf, default=_NOBODY))
        self._targets.append((x_px, y_px, math.nan if result.time_s is None else result.time_s))

    def fit(
        self, camera_at: CameraPlace | None = None, max_error_deg: float = judging.MAX_ERROR_DEG
    ) -> Profile:
        """Fit the screen's pose and the person. A result too poor to use is refused with its likely cause."""
        seen, unseen_mm = self._looks()
        judging.refuse_reversed(seen, self.screen)
        consistent = judging.are_consistent(seen, self.screen, camera_at)
        looks = seen[consistent]
        fit = fit_map(looks, self.screen, camera_at)
        held_out = None
        if judging.count_targets(looks) > 1:
            gaze_mm = judging.held_out_mm(looks, self.screen, camera_at)
            held_out = judging.quality_of(fit.gaze_map, looks, self.screen, gaze_mm)
        judging.refuse_poor(fit.gaze_map, looks, held_out, max_error_deg)
        return Profile(
            screen=self.screen,
            weights_name=self._tracker.record.name,
            weights_sha256=self._tracker.record.sha256,
            camera=self._frame_camera(),
            gaze_map=fit.gaze_map,
            distance_mm=float(np.linalg.norm(fit.gaze_map.eyes_mm(looks.rays), axis=1).mean()),
            camera_at=fit.camera_at,
            targets_px=self._distinct_px(looks.target_mm),
            ignored_targets_px=self._distinct_px(np.vstack([*unseen_mm, seen.target_mm[~consistent]])),
            held_out=held_out,
        )

    def validate(self, profile: Profile) -> Quality:
        """The accuracy and precision of a profile on these frames. Every target that has gaze counts."""
        looks = self._looks_for(profile)
        return judging.quality_of(profile.gaze_map, looks, self.screen, profile.gaze_map.point_mm(looks.rays))

    def correct_drift(self, profile: Profile) -> Profile:
        """The profile with its offset moved so that these frames, of one target or more, land true."""
        before_deg = self.validate(profile).error_deg
        if before_deg > MAX_DRIFT_DEG:
            raise GazelineError(
                f"drift correction refused: the gaze is {before_deg:.1f} deg off, over the limit of "
                f"{MAX_DRIFT_DEG:g}; look at the target, or calibrate again if the camera or screen has moved"
            )
        gaze_map = fit_offset(profile.gaze_map, self._looks_for(profile))
        drift_deg = np.subtract(gaze_map.offset_deg, profile.gaze_map.offset_deg) + profile.drift_deg
        return replace(profile, gaze_map=gaze_map, drift_deg=tuple(drift_deg.tolist()))

    def _frame_camera(self) -> Camera | None:
        camera = self._tracker.camera
        return camera_for_frame(camera, *self._frame_px) if all(self._frame_px) else camera

    def _looks_for(self, profile: Profile) -> Looks:
        profile.check_weights(self._tracker.record)
        profile.check_screen(self.screen)
        if camera := self._frame_camera():
            profile.check_camera(camera)
        return self._looks()[0]

    def _looks(self) -> tuple[Looks, list[Floats]]:
        if not self._faces:
            raise GazelineError("no frame belongs to any target; check the targets' times")
        targets = np.array(self._targets, float)
        samples = Samples(rays_of(self._faces), self.screen.to_mm(targets[:, :2]), targets[:, 2])
        looks, unseen_mm = find_looks(samples, self.screen)
        if len(unseen_mm) > len(looks) or not looks:
            faceless = sum(face is _NOBODY for face in self._faces) / len(self._faces)
            cause = "no face was found" if faceless > 0.5 else "the eyes were closed or hidden"
            raise GazelineError(f"on most targets {cause}; face the camera in good light, and try again")
        return Looks.of(looks), unseen_mm

    def _distinct_px(self, targets_mm: Floats) -> tuple[Pair, ...]:
        return tuple(dict.fromkeys(map(tuple, self.screen.to_px(targets_mm).round(2).tolist())))
