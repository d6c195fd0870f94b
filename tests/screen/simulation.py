"""A person at a screen, as an imperfect network reports them. It shares no geometry with the fit."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from gazeline.estimation.record import NetworkInputs, WeightsRecord
from gazeline.geometry.normalization import AngleMeaning
from gazeline.results import Face, FrameResult
from gazeline.screen.calibration import Calibration, TableSource
from gazeline.screen.display import Screen
from gazeline.screen.mapper import rays_of

MONITOR = Screen(1920, 1080, 531, 299)
LAPTOP = Screen(1440, 900, 286, 179)
PHONE = Screen(375, 667, 58, 104)
RECORD = WeightsRecord("simulated", "none", 0, NetworkInputs(), AngleMeaning(), "ab" * 32, "", ())
SOURCE = TableSource(RECORD)


def grid_px(screen, columns=3, rows=3, margin=0.1):
    across, down = (np.linspace(margin, 1 - margin, count) for count in (columns, rows))
    return np.array([(x * screen.width_px, y * screen.height_px) for y in down for x in across])


def _angles_deg(direction):
    x, y, z = direction / np.linalg.norm(direction)
    return np.degrees([np.arcsin(-y), np.arctan2(-x, -z)])


def _direction(angles_deg):
    pitch, yaw = np.radians(angles_deg)
    return np.array([-np.cos(pitch) * np.sin(yaw), -np.sin(pitch), -np.cos(pitch) * np.cos(yaw)])


@dataclass
class Sitter:
    """Places are from the screen's centre: x to the person's right, y down, z into the screen."""

    screen: Screen = MONITOR
    camera_mm: tuple = (0, -165, 0)
    camera_turn_deg: tuple = (0, 0, 0)
    eyes_mm: tuple = (0, -60, -600)
    gain: tuple = (1, 1)
    offset_deg: tuple = (0, 0)
    cross_talk: float = 0
    noise_deg: float = 0
    depth_scale: float = 1
    """Estimated over true distance, as from a wrongly assumed focal length."""
    unevenness_deg: float = 0
    """The size of an error that varies smoothly with gaze and head pose, and never averages out."""
    seed: int = 0
    time_s: float = field(default=0, init=False)

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self._waves = self.random.normal(size=(2, 8, 4)) / (8, 8, 25, 25)
        self._phases = self.random.uniform(0, 2 * np.pi, (2, 8))

    def _target_mm(self, target_px):
        size_mm = np.array([self.screen.width_mm, self.screen.height_mm])
        return np.r_[(np.divide(target_px, (self.screen.width_px, self.screen.height_px)) - 0.5) * size_mm, 0]

    def face(self, target_px, moved_mm=(0, 0, 0), head_deg=(0, 0, 0)):
        turn = Rotation.from_euler("xyz", self.camera_turn_deg, degrees=True).as_matrix()
        to_camera = turn @ np.diag([-1, 1, -1])
        eyes_mm = np.add(self.eyes_mm, moved_mm)
        origin = to_camera @ (eyes_mm - self.camera_mm)
        gaze = to_camera @ (self._target_mm(target_px) - eyes_mm)
        head = turn @ Rotation.from_euler("xyz", head_deg, degrees=True).as_matrix()

        def virtual_axes(origin):
            forward = origin / np.linalg.norm(origin)
            down = np.cross(forward, head[:, 0])
            down /= np.linalg.norm(down)
            return np.array([np.cross(down, forward), down, forward])

        axes = virtual_axes(origin)
        true_deg, facing_deg = _angles_deg(axes @ gaze), _angles_deg(axes @ -head[:, 2])
        uneven_deg = np.sin(self._waves @ np.r_[true_deg, facing_deg] + self._phases).sum(axis=1) / 2
        seen_deg = (
            true_deg * self.gain
            + self.cross_talk * true_deg[::-1]
            + self.offset_deg
            + self.unevenness_deg * uneven_deg
            + self.random.normal(0, self.noise_deg, 2)
        )
        origin[2] *= self.depth_scale
        back = virtual_axes(origin).T
        seen, head = back @ _direction(seen_deg), back @ axes @ head
        values = {
            **dict(zip(("pitch_deg", "yaw_deg"), _angles_deg(seen), strict=True)),
            **dict(zip(("gaze_x", "gaze_y", "gaze_z"), seen, strict=True)),
            **dict(zip(("origin_x_mm", "origin_y_mm", "origin_z_mm"), origin, strict=True)),
            **dict(zip(("head_pitch_deg", "head_yaw_deg"), _angles_deg(-head[:, 2]), strict=True)),
            "head_roll_deg": np.degrees(np.arctan2(head[1, 0], head[1, 1])),
        }
        return Face(0, "ok", **{name: float(value) for name, value in values.items()})

    def frame(self, face, rate_hz=30):
        """The next frame of a video."""
        result = FrameResult(
            (face,) if face else (), 640, 480, "clip.mp4", round(self.time_s * rate_hz), self.time_s
        )
        self.time_s += 1 / rate_hz
        return result

    def session(self, targets_px, frames=1, stray_share=0.0):
        """Look at each target in turn."""
        calibration = Calibration(SOURCE, self.screen)
        for target_px in targets_px:
            for _ in range(frames):
                stray = self.random.random() < stray_share
                looked_px = self.random.random(2) * self.screen.size_px if stray else target_px
                calibration.add(self.frame(self.face(looked_px)), *target_px)
        return calibration

    def bias_deg(self, profile, **pose):
        """The mean error without noise, over targets that calibration did not use."""
        targets_px = grid_px(self.screen, 4, 4, margin=0.15)
        noise_deg, self.noise_deg = self.noise_deg, 0
        points_px = profile.point_px(rays_of([self.face(target, **pose) for target in targets_px]))
        self.noise_deg = noise_deg
        eyes_mm = np.add(self.eyes_mm, pose.get("moved_mm", 0))
        true, found = (
            np.array([self._target_mm(p) for p in each]) - eyes_mm for each in (targets_px, points_px)
        )
        cosine = (true * found).sum(axis=1) / np.linalg.norm(true, axis=1) / np.linalg.norm(found, axis=1)
        return np.degrees(np.arccos(cosine.clip(-1, 1))).mean()
