"""Judging a fit: held-out error, targets that were not looked at, and the likely cause of a poor result."""

import numpy as np

from gazeline.arrays import Floats, Indices
from gazeline.errors import GazelineError
from gazeline.screen.camera_places import CameraPlace
from gazeline.screen.display import Screen
from gazeline.screen.fitting import fit_map
from gazeline.screen.gaze_map import GazeMap
from gazeline.screen.looks import Looks
from gazeline.screen.quality import Quality, measure_quality, visual_angle_deg

MAX_ERROR_DEG = 8.0
_MAX_FOLDS = 25
_FEW_TARGETS = 5
"""With fewer, one cannot be left out without changing the problem."""
_STRAY_TARGET_DEG = 4.0
_STRAY_TARGET_MEDIANS = 6.0
_BLIND_SHARE = 0.97
"""A fit must err less than this share of what the centre of the other targets does."""
_MAX_GAIN = 5.0
_CLEAR_CORRELATION = 0.7
_CHECK_TARGETS = "check that the targets' order and times match the recording, and that each was looked at"


def count_targets(looks: Looks) -> int:
    """How many different places were looked at."""
    return len(np.unique(looks.target_mm, axis=0))


def _folds(looks: Looks) -> Indices:
    """A number for each look's target; past `_MAX_FOLDS`, targets shown in a row share one."""
    _, first, target = np.unique(looks.target_mm, axis=0, return_index=True, return_inverse=True)
    return np.asarray(first.argsort().argsort()[target] * min(len(first), _MAX_FOLDS) // len(first))


def held_out_mm(looks: Looks, screen: Screen, camera_at: CameraPlace | None) -> Floats:
    """Where each look lands under a fit that did not see its target."""
    folds = _folds(looks)
    gaze_mm = np.empty_like(looks.target_mm)
    for fold in np.unique(folds):
        fit = fit_map(looks[folds != fold], screen, camera_at)
        gaze_mm[folds == fold] = fit.gaze_map.point_mm(looks.rays[folds == fold])
    return gaze_mm


def are_consistent(looks: Looks, screen: Screen, camera_at: CameraPlace | None) -> Indices:
    """False for up to a quarter of the looks, which miss by far what all the others agree on."""
    if count_targets(looks) <= _FEW_TARGETS:
        return np.ones(len(looks), bool)

    def errors_deg(fitted: Indices) -> Floats:
        return _errors_deg(fit_map(looks[fitted], screen, camera_at).gaze_map, looks)

    def limit_deg(usual_deg: Floats) -> float:
        return max(_STRAY_TARGET_DEG, _STRAY_TARGET_MEDIANS * float(np.median(usual_deg)))

    # One stray can hide behind another, so the worst are set aside, a few at a time, before any is judged.
    trusted = np.ones(len(looks), bool)
    for count in np.unique(np.linspace(1, len(looks) // 4, 3).round().astype(int)):
        trusted[np.where(trusted, errors_deg(trusted), np.inf).argsort()[-count:]] = False
    error_deg = errors_deg(trusted)
    trusted |= error_deg < limit_deg(error_deg)
    if trusted.all() or count_targets(looks[trusted]) < _FEW_TARGETS:
        return np.ones(len(looks), bool)
    # Errors within a fit are too small, so the verdict rests on held-out ones.
    others = looks[trusted]
    gaze_map = fit_map(others, screen, camera_at).gaze_map
    usual_deg = _errors_deg(gaze_map, others, held_out_mm(others, screen, camera_at))
    return np.asarray(trusted | (_errors_deg(gaze_map, looks) < limit_deg(usual_deg)))


def _errors_deg(gaze_map: GazeMap, looks: Looks, gaze_mm: Floats | None = None) -> Floats:
    gaze_mm = gaze_map.point_mm(looks.rays) if gaze_mm is None else gaze_mm
    return np.nan_to_num(visual_angle_deg(looks.target_mm, gaze_mm, gaze_map.eyes_mm(looks.rays)), nan=90)


def quality_of(gaze_map: GazeMap, looks: Looks, screen: Screen, gaze_mm: Floats) -> Quality:
    """Accuracy from the looks' points `gaze_mm`, and precision from their frames."""
    eyes_mm = gaze_map.eyes_mm(looks.rays)
    distances_mm = np.linalg.norm(np.pad(looks.target_mm, ((0, 0), (0, 1))) - eyes_mm, axis=1)
    scatter_deg = []
    for frames, distance_mm in zip(looks.frames, distances_mm, strict=True):
        miss_mm = gaze_map.point_mm(frames.rays) - frames.target_mm
        scatter_deg.append(np.degrees((miss_mm - miss_mm.mean(axis=0)) / distance_mm))
    if not all(np.isfinite(values).all() for values in (gaze_mm, *scatter_deg)):
        raise GazelineError(
            "on some targets the gaze points away from the screen; look at each, and try again"
        )
    return measure_quality(screen, looks.target_mm, gaze_mm, eyes_mm, scatter_deg)


def refuse_reversed(looks: Looks, screen: Screen) -> None:
    """Stop if the gaze goes against the targets, which no fit should make up for."""
    if count_targets(looks) < _FEW_TARGETS:
        return
    rightward, downward = (
        np.corrcoef(target_mm, gaze_rad)[0, 1]
        if target_mm.std() > 0.1 * screen.diagonal_mm and gaze_rad.std() > np.radians(1)
        else np.nan
        for target_mm, gaze_rad in zip(
            looks.target_mm.T, (looks.rays.gaze_rad * (-1, 1)).T[::-1], strict=True
        )
    )
    if rightward < -_CLEAR_CORRELATION and not downward < _CLEAR_CORRELATION / 2:
        cause = "left when the targets go right; if the recording is mirrored, add --mirrored"
    elif downward < -_CLEAR_CORRELATION and not rightward < _CLEAR_CORRELATION / 2:
        cause = "up when the targets go down; y_px must count downwards from the screen's top edge"
    elif rightward < -_CLEAR_CORRELATION or downward < -_CLEAR_CORRELATION:
        cause = f"against the targets; {_CHECK_TARGETS}"
    else:
        return
    raise GazelineError(f"calibration refused: the gaze goes {cause}")


def refuse_poor(gaze_map: GazeMap, looks: Looks, held_out: Quality | None, max_error_deg: float) -> None:
    """Stop if the fit is too poor to use, with the likely cause."""
    targets = count_targets(looks)
    eyes_mm = gaze_map.eyes_mm(looks.rays)
    centre_mm = np.broadcast_to(looks.target_mm.mean(axis=0), looks.target_mm.shape)
    spread_deg = visual_angle_deg(looks.target_mm, centre_mm, eyes_mm).mean()
    gaze_rad = looks.rays.gaze_rad
    moved_deg = np.degrees(np.linalg.norm(gaze_rad - gaze_rad.mean(axis=0), axis=1).mean())
    enough = held_out is not None and targets >= _FEW_TARGETS
    error_deg = held_out.error_deg if held_out and enough else _errors_deg(gaze_map, looks).mean()
    blind = targets > 1 and error_deg > _BLIND_SHARE * spread_deg * (targets / (targets - 1) if enough else 1)
    if spread_deg > _MAX_GAIN * moved_deg + 1:
        cause = (
            f"the gaze moves by {moved_deg:.1f} deg where the targets move by {spread_deg:.1f}; "
            "check that the person looked at them, that the eyes are well lit, and the screen's size"
        )
    elif blind or error_deg > max_error_deg:
        limit = "no better than a fixed guess" if blind else f"over the limit of {max_error_deg:g}"
        noisy = held_out is not None and (held_out.precision_sd_deg or 0) > error_deg
        cause = f"the error is {error_deg:.1f} deg, {limit}; " + (
            "the gaze is very noisy, so sit closer, light the face and avoid glare on glasses"
            if noisy
            else _CHECK_TARGETS
        )
    else:
        return
    raise GazelineError(f"calibration refused: {cause}")
