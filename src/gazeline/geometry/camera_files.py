"""Files of camera intrinsics, and fitting them to a frame."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent
from gazeline.geometry.camera import Camera
from gazeline.geometry.orientation import UPRIGHT, Orientation

MAX_FILE_BYTES = 5_000_000

# Keys are compared in lower case and without underscores.
_MATRIX_KEYS = ("cameramatrix", "intrinsicmatrix", "mtx", "k")
_DISTORTION_KEYS = (
    *("distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff"),
    *("camdistortion", "distortion", "dist", "d"),
)
_DISTORTION_LENGTHS = (0, 4, 5, 8, 12, 14)


def load_camera(path: str | Path) -> Camera:
    """Read ROS-style, OpenCV or plain YAML, JSON, OpenCV XML, or MPIIGaze's `Camera.mat`."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in (".pkl", ".pickle", ".p"):
        raise GazelineError(
            f"{path}: pickles can run code and are not loaded; save `mtx` and `dist` as lists in YAML"
        )
    if not path.is_file():
        raise GazelineError(
            f"{path}: no such camera file; this is a file of intrinsics, not a camera's number"
        )
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GazelineError(f"{path}: too large for a camera file (the limit is {MAX_FILE_BYTES:,} bytes)")
    try:
        fields = {".xml": _xml_fields, ".mat": _mat_fields}.get(suffix, _yaml_fields)(path)
        if not isinstance(fields, dict):
            raise ValueError("it has no `camera_matrix`")
        return _camera_from({str(key).lower().replace("_", ""): value for key, value in fields.items()})
    except (ValueError, TypeError, OverflowError, RecursionError, SyntaxError, yaml.YAMLError) as error:
        raise GazelineError(f"{path}: not a usable camera file: {' '.join(str(error).split())}") from error


def save_camera(path: Path, camera: Camera) -> None:
    """Write ROS-style YAML."""
    distortion = [float(term) for term in camera.distortion] or [0.0] * 5
    size = {"image_width": camera.width_px, "image_height": camera.height_px} if camera.width_px else {}
    fields = {
        **size,
        "camera_matrix": {"rows": 3, "cols": 3, "data": camera.matrix.ravel().tolist()},
        "distortion_model": "plumb_bob" if len(distortion) <= 5 else "rational_polynomial",
        "distortion_coefficients": {"rows": 1, "cols": len(distortion), "data": distortion},
    }
    with whole_or_absent(path) as draft:
        draft.write_text(yaml.safe_dump(fields, default_flow_style=None, sort_keys=False), encoding="utf-8")


def camera_for_frame(
    camera: Camera | None, width_px: int, height_px: int, orientation: Orientation = UPRIGHT
) -> Camera:
    """The intrinsics of an upright frame of this size; without a camera, the assumed ones.

    A camera describes pictures as they are stored, unless its shape fits only the upright picture.
    """
    if camera is None:
        return Camera.assumed(width_px, height_px)
    for turn in (orientation, UPRIGHT):
        if fitted := _rescaled(camera, *turn.size(width_px, height_px)):
            return turn.turn_camera(fitted, width_px, height_px)
    if camera.width_px:
        raise GazelineError(
            f"the camera file is for {camera.width_px}x{camera.height_px} pictures, and this one is "
            f"{width_px}x{height_px}, another shape; calibrate the camera in this mode"
        )
    raise GazelineError(
        f"the camera file's centre ({camera.cx_px:.0f}, {camera.cy_px:.0f}) is far from that of a "
        f"{width_px}x{height_px} picture; add its `image_width` and `image_height` to the file"
    )


def _rescaled(camera: Camera, width_px: int, height_px: int) -> Camera | None:
    if not (camera.width_px and camera.height_px):
        centred = max(abs(camera.cx_px / width_px - 0.5), abs(camera.cy_px / height_px - 0.5)) < 0.15
        return replace(camera, width_px=width_px, height_px=height_px) if centred else None
    zoom_x, zoom_y = width_px / camera.width_px, height_px / camera.height_px
    if not math.isclose(zoom_x, zoom_y, rel_tol=0.01):
        return None
    centre_px = (camera.cx_px + 0.5) * zoom_x - 0.5, (camera.cy_px + 0.5) * zoom_y - 0.5
    return Camera(
        camera.fx_px * zoom_x, camera.fy_px * zoom_y, *centre_px, width_px, height_px, camera.distortion
    )


def _yaml_fields(path: Path) -> Any:
    # The base loader builds only text, lists and mappings, so OpenCV's tags pass and no tag runs code.
    return yaml.load(path.read_bytes().replace(b"%YAML:", b"#YAML:", 1), Loader=yaml.BaseLoader)


def _xml_fields(path: Path) -> Any:
    return {
        node.tag: node.findtext("data", node.text or "").split() for node in ElementTree.parse(path).getroot()
    }


def _mat_fields(path: Path) -> Any:
    from scipy.io import loadmat, matlab

    try:
        return {name: np.ravel(value).tolist() for name, value in loadmat(path).items()}
    except (matlab.MatReadError, NotImplementedError, OSError, IndexError) as error:
        raise ValueError(error) from error


def _numbers(fields: dict[str, Any], *keys: str) -> list[float]:
    """The numbers under the first of these keys: one number, a list, a list of rows, or a `data` list."""
    value: Any = next((fields[key] for key in keys if key in fields), [])
    value = value.get("data") if isinstance(value, dict) else value
    rows = [
        row if isinstance(row, list) else [row] for row in (value if isinstance(value, list) else [value])
    ]
    if sum(map(len, rows)) > max(_DISTORTION_LENGTHS):
        raise ValueError("a matrix has too many numbers")
    numbers = [float(number) for row in rows for number in row]
    if not all(map(math.isfinite, numbers)):
        raise ValueError("a number is not finite")
    return numbers


def _camera_from(fields: dict[str, Any]) -> Camera:
    if matrix := _numbers(fields, *_MATRIX_KEYS):
        if len(matrix) != 9 or matrix[6:] != [0, 0, 1]:
            raise ValueError("`camera_matrix` must be 3x3, by rows, with 0, 0, 1 as the last")
        pinhole = [matrix[0], matrix[4], matrix[2], matrix[5]]
    else:
        pinhole = [number for key in ("fx", "fy", "cx", "cy") for number in _numbers(fields, key)]
    if len(pinhole) != 4:
        raise ValueError("it has neither `camera_matrix` nor `fx`, `fy`, `cx` and `cy`")
    fx_px, fy_px, cx_px, cy_px = pinhole
    if min(fx_px, fy_px) < 20:
        raise ValueError(f"a focal length of {min(fx_px, fy_px):g} cannot be in pixels")
    distortion = _numbers(fields, *_DISTORTION_KEYS)
    if len(distortion) not in _DISTORTION_LENGTHS:
        raise ValueError(f"OpenCV's lens model has 4, 5, 8, 12 or 14 coefficients, not {len(distortion)}")
    if fields.get("distortionmodel") in ("equidistant", "fisheye") or any(_numbers(fields, "fisheyemodel")):
        raise ValueError("fisheye lens models are not supported; calibrate with `gazeline camera`")
    size_px = _numbers(fields, "imagewidth", "width") + _numbers(fields, "imageheight", "height")
    if size_px and (len(size_px) != 2 or min(size_px) < 1):
        raise ValueError("`image_width` and `image_height` must both be positive, or both absent")
    width_px, height_px = map(round, size_px) if size_px else (None, None)
    return Camera(
        fx_px, fy_px, cx_px, cy_px, width_px, height_px, tuple(distortion) if any(distortion) else ()
    )
