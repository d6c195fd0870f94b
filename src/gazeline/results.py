"""What tracking returns. Field names are the table's columns; None means unknown."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Face:
    """One face in one frame, in the real camera's frame. `left` and `right` are the person's own."""

    face: int
    status: str
    pitch_deg: float | None = None
    yaw_deg: float | None = None
    gaze_x: float | None = None
    gaze_y: float | None = None
    gaze_z: float | None = None
    left_pitch_deg: float | None = None
    left_yaw_deg: float | None = None
    right_pitch_deg: float | None = None
    right_yaw_deg: float | None = None
    error_deg: float | None = None
    origin_x_mm: float | None = None
    origin_y_mm: float | None = None
    origin_z_mm: float | None = None
    head_pitch_deg: float | None = None
    head_yaw_deg: float | None = None
    head_roll_deg: float | None = None
    left_eye_x_px: float | None = None
    left_eye_y_px: float | None = None
    right_eye_x_px: float | None = None
    right_eye_y_px: float | None = None
    left_openness: float | None = None
    right_openness: float | None = None
    screen_x_px: float | None = None
    screen_y_px: float | None = None
    smooth_screen_x_px: float | None = None
    smooth_screen_y_px: float | None = None
    on_screen: bool | None = None


@dataclass(frozen=True, slots=True)
class FrameResult:
    """The faces of one frame; none is an ordinary result."""

    faces: tuple[Face, ...]
    width_px: int
    height_px: int
    source: str = ""
    frame: int = 0
    time_s: float | None = None
