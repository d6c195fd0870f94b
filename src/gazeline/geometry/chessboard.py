"""Camera intrinsics from views of a chessboard of any size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.errors import GazelineError
from gazeline.geometry.angles import angle_between_deg
from gazeline.geometry.camera import Camera

MIN_VIEWS = 5
_MAX_VIEWS = 40
_SEARCH_SIDE_PX = 960
_LEAST_GRID = (5, 4)
_EDGE_PX = 5
_NEW_VIEW_DIAGONALS = 0.01
"""A board that has moved less than this adds nothing, and would only make the fit look surer."""
_MAX_ERROR_DIAGONALS = 0.0015
_SHARP_PX = 0.3
_LEAST_TILT_DEG = 15
_MAX_FOCAL_DOUBT = 0.02
_SUBPIXEL_STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.01)


@dataclass(frozen=True)
class ChessboardFit:
    """Intrinsics, and how far to trust them."""

    camera: Camera
    views: int
    error_px: float
    """RMS distance between found and projected corners."""
    focal_sd_px: float


def find_corners(rgb: Pixels) -> Floats | None:
    """(rows, columns, 2) inner corners of the largest grid in a picture."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    zoom = min(1, _SEARCH_SIDE_PX / max(grey.shape))
    small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    found, corners_px, layout = cv2.findChessboardCornersSBWithMeta(small, _LEAST_GRID, cv2.CALIB_CB_LARGER)
    if not found:
        return None
    grid_px = _without_false_rim((corners_px.reshape(*layout.shape, 2) + 0.5) / zoom - 0.5, grey)
    if min(grid_px.shape[:2]) < min(_LEAST_GRID):
        return None
    square_px = min(np.linalg.norm(np.diff(grid_px, axis=axis), axis=-1).min() for axis in (0, 1))
    reach_px = int(np.clip(square_px / 3, 2, 15))
    refined_px = cv2.cornerSubPix(
        grey, grid_px.reshape(-1, 1, 2).astype(np.float32), (reach_px, reach_px), (-1, -1), _SUBPIXEL_STOP
    )
    return refined_px.reshape(grid_px.shape)


def _without_false_rim(grid_px: Floats, grey: Pixels) -> Floats:
    """The finder may add a row along the board's margin or the picture's edge, where no four squares meet."""
    along, across = np.gradient(grid_px, axis=(0, 1))
    first, second, third, fourth = (
        cv2.remap(grey, (grid_px + 0.3 * step).astype(np.float32), None, cv2.INTER_LINEAR).astype(int)
        for step in (along + across, along - across, -along - across, across - along)
    )
    crossed = abs(first + third - second - fourth) > 2 * (abs(first - third) + abs(second - fourth))
    inside = (grid_px > _EDGE_PX) & (grid_px < np.subtract(grey.shape[::-1], _EDGE_PX))
    false = ~(crossed & inside.all(axis=-1))
    while false.size:
        shares = [false[0].mean(), false[-1].mean(), false[:, 0].mean(), false[:, -1].mean()]
        if not any(shares):
            break
        kept = (np.s_[1:], np.s_[:-1], np.s_[:, 1:], np.s_[:, :-1])[np.argmax(shares)]
        grid_px, false = grid_px[kept], false[kept]
    return grid_px


def fit_camera(pictures: Iterable[Pixels]) -> ChessboardFit:
    """Fit focal lengths, centre and two radial terms. Views that leave them in doubt are refused."""
    grids_px, (height_px, width_px) = _distinct_views(pictures)
    if len(grids_px) < MIN_VIEWS:
        raise GazelineError(
            f"{len(grids_px)} different views of a chessboard were found, and {MIN_VIEWS} are needed; "
            "show a board of 6x7 squares or more, whole and sharp, and move it about"
        )
    grids_px = grids_px[:: -(-len(grids_px) // _MAX_VIEWS)]
    fit, view_errors_px, tilts_deg = _solve(grids_px, width_px, height_px)
    sharp = view_errors_px <= max(3 * np.median(view_errors_px), _SHARP_PX)
    if not sharp.all():
        fit, _, tilts_deg = _solve([grids_px[view] for view in np.flatnonzero(sharp)], width_px, height_px)
    if not fit.error_px < _MAX_ERROR_DIAGONALS * math.hypot(width_px, height_px):
        raise GazelineError(
            f"the corners are {fit.error_px:.1f} px from any one camera's; "
            "keep the board flat, move it slowly, and switch off zoom and stabilization"
        )
    if not (tilts_deg.max() > _LEAST_TILT_DEG and fit.focal_sd_px < _MAX_FOCAL_DOUBT * fit.camera.fx_px):
        raise GazelineError("these views leave the focal length open; tilt the board by 30 degrees each way")
    return fit


def _distinct_views(pictures: Iterable[Pixels]) -> tuple[list[Floats], tuple[int, ...]]:
    grids_px: list[Floats] = []
    shape: tuple[int, ...] = (0, 0)
    for rgb in pictures:
        if any(shape) and rgb.shape[:2] != shape:
            raise GazelineError("the pictures differ in size; use one camera in one mode")
        shape = rgb.shape[:2]
        grid_px = find_corners(rgb)
        if grid_px is not None and not (grids_px and _is_repeat(grid_px, grids_px[-1], shape)):
            grids_px.append(grid_px)
    return grids_px, shape


def _is_repeat(grid_px: Floats, last_px: Floats, shape: tuple[int, ...]) -> bool:
    # Sorted, since the finder may start from any corner of the board.
    now_px, before_px = (np.sort(each.reshape(-1, 2), axis=0) for each in (grid_px, last_px))
    least_px = _NEW_VIEW_DIAGONALS * math.hypot(*shape)
    return now_px.shape == before_px.shape and bool(abs(now_px - before_px).max() < least_px)


def _solve(grids_px: list[Floats], width_px: int, height_px: int) -> tuple[ChessboardFit, Floats, Floats]:
    """The fit, each view's error, and the angles between the boards of any two views."""
    boards = [np.indices((*grid.shape[:2], 1), np.float32).reshape(3, -1).T.copy() for grid in grids_px]
    error_px, matrix, distortion, turns, _, doubts, _, view_errors_px = cv2.calibrateCameraExtended(
        boards,
        [grid.reshape(-1, 2) for grid in grids_px],
        (width_px, height_px),
        Camera.assumed(width_px, height_px).matrix,
        np.zeros(5),
        flags=cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3,
    )
    (fx_px, _, cx_px), (_, fy_px, cy_px), _ = matrix.tolist()
    camera = Camera(fx_px, fy_px, cx_px, cy_px, width_px, height_px, tuple(distortion.ravel().tolist()))
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    normals *= np.sign(normals[:, 2:])
    fit = ChessboardFit(camera, len(grids_px), error_px, float(doubts.ravel()[:2].max()))
    return fit, view_errors_px.ravel(), angle_between_deg(normals[:, None], normals)
