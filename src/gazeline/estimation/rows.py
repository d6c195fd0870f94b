"""From a face's landmarks to its row of the table."""

import math
from typing import Any

import numpy as np

from gazeline.arrays import Floats
from gazeline.estimation.fusion import GazeEstimate, is_closed
from gazeline.estimation.model import GazeModel
from gazeline.faces.landmarks import eye_centres_px, pose_of
from gazeline.geometry.angles import angles_from_direction, head_roll_rad
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import MODEL_EYE_DISTANCE_MM, TYPICAL_EYE_DISTANCE_MM
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.pictures import Picture
from gazeline.results import Face

MIN_EYE_DISTANCE_PX = 14.0
"""In a smaller face an iris is under three pixels wide."""

MAX_ERROR_DEG = 25.0
"""A network that expects more does not see an eye, and the head's direction would be a better guess."""

_REAL_SCALE = TYPICAL_EYE_DISTANCE_MM / MODEL_EYE_DISTANCE_MM


def describe_face(
    identity: int, landmarks: Floats, picture: Picture, camera: Camera, model: GazeModel
) -> Face:
    """Estimate pose and gaze from this frame's own pixels."""
    pose = pose_of(landmarks, camera)
    gaze = model.estimate_face(picture, camera, pose)
    eyes_px = right_px, left_px = eye_centres_px(landmarks).tolist()
    status = _status(gaze, pose, camera, eyes_px)
    eyes = {side: eye for side, eye in (("left", gaze.left), ("right", gaze.right)) if eye}
    directions = {"head_": -pose.rotation[:, 2]}
    fields: dict[str, Any] = dict(zip(("left_openness", "right_openness"), gaze.openness, strict=True))
    if status == "ok":
        directions[""] = gaze.direction
        directions.update(
            (f"{side}_", eye.direction) for side, eye in eyes.items() if not is_closed(eye.openness)
        )
        fields["gaze_x"], fields["gaze_y"], fields["gaze_z"] = gaze.direction.tolist()
        fields["error_deg"] = gaze.error_rad and math.degrees(gaze.error_rad)
    angles_deg = np.degrees(angles_from_direction(np.array(list(directions.values())))).tolist()
    for prefix, pitch_yaw_deg in zip(directions, angles_deg, strict=True):
        fields[f"{prefix}pitch_deg"], fields[f"{prefix}yaw_deg"] = pitch_yaw_deg
    x_mm, y_mm, z_mm = (pose.position_mm * _REAL_SCALE).tolist()
    return Face(
        identity,
        status,
        origin_x_mm=x_mm,
        origin_y_mm=y_mm,
        origin_z_mm=z_mm,
        head_roll_deg=math.degrees(head_roll_rad(pose.rotation)),
        left_eye_x_px=left_px[0],
        left_eye_y_px=left_px[1],
        right_eye_x_px=right_px[0],
        right_eye_y_px=right_px[1],
        **fields,
    )


def _status(gaze: GazeEstimate, pose: HeadPose, camera: Camera, eyes_px: list[list[float]]) -> str:
    if not any(0 <= x < (camera.width_px or 0) and 0 <= y < (camera.height_px or 0) for x, y in eyes_px):
        return "eyes_outside"
    if MODEL_EYE_DISTANCE_MM * camera.fx_px / pose.left_eye_mm[2] < MIN_EYE_DISTANCE_PX:
        return "too_small"
    if gaze.closed:
        return "eyes_closed"
    return "ok" if math.degrees(gaze.error_rad or 0) <= MAX_ERROR_DEG else "eyes_unclear"
