"""OpenFace 2's gaze and pose columns, with its signs and units."""

import math

import numpy as np

from gazeline.errors import GazelineError
from gazeline.geometry.angles import direction_from_angles, rotation_from_angles
from gazeline.outputs.text import path_cell
from gazeline.results import Face, FrameResult

_MEASURES = (
    "gaze_0_x,gaze_0_y,gaze_0_z,gaze_1_x,gaze_1_y,gaze_1_z,gaze_angle_x,gaze_angle_y,"
    "pose_Tx,pose_Ty,pose_Tz,pose_Rx,pose_Ry,pose_Rz"
)
_NOBODY = Face(0, "")


class OpenFaceLayout:
    """OpenFace has one layout for a video and another for stills; the first frame picks one."""

    def __init__(self) -> None:
        self._first: FrameResult | None = None

    def header(self, first: FrameResult) -> str:
        """Stills get a last column that OpenFace lacks, since it writes a file for each."""
        if first.time_s is None:
            return f"face,confidence,{_MEASURES},source\n"
        return f"frame,face_id,timestamp,confidence,success,{_MEASURES}\n"

    def lines(self, result: FrameResult) -> str:
        """A frame without gaze keeps its row, with zeros."""
        first = self._first = self._first or result
        if result.source != first.source and not (result.time_s is None and first.time_s is None):
            raise GazelineError(f"{result.source}: an OpenFace table holds only one video; use --out-dir")
        lines = ""
        for face in result.faces or [_NOBODY]:
            success = int(face.pitch_deg is not None)
            measures = ",".join(f"{value:.6f}" for value in (*_gaze(face), *_pose(face)))
            if result.time_s is None:
                lines += f"{face.face},{success:.2f},{measures},{path_cell(result.source)}\n"
            else:
                lines += (
                    f"{result.frame + 1},{face.face},{result.time_s:.6f},{success:.2f},{success},{measures}\n"
                )
        return lines


def _gaze(face: Face) -> list[float]:
    if face.pitch_deg is None:
        return [0.0] * 8
    both = face.pitch_deg, face.yaw_deg
    # Eye 0 is on the image's left, so it is the person's right.
    eyes = (face.right_pitch_deg, face.right_yaw_deg), (face.left_pitch_deg, face.left_yaw_deg)
    angles_deg = np.array([both if eye[0] is None else eye for eye in (*eyes, both)])
    first, second, (x, y, z) = direction_from_angles(np.radians(angles_deg)).tolist()
    return [*first, *second, math.atan2(x, -z), math.atan2(y, -z)]


def _pose(face: Face) -> list[float]:
    if face.head_pitch_deg is None:
        return [0.0] * 6
    angles_rad = np.radians(np.array([face.head_pitch_deg, face.head_yaw_deg, face.head_roll_deg]))
    (xx, xy, xz), (_, _, yz), (_, _, zz) = rotation_from_angles(angles_rad[:2], angles_rad[2]).tolist()
    position_mm = [value or 0.0 for value in (face.origin_x_mm, face.origin_y_mm, face.origin_z_mm)]
    # Euler angles of R = Rx Ry Rz.
    return [*position_mm, math.atan2(-yz, zz), math.atan2(xz, math.hypot(xx, xy)), math.atan2(-xy, xx)]
