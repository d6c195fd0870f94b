"""A made-up person, drawn from a seed."""

import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import unit
from gazeline.synthesis.eyeball import Socket, front_z_mm, random_eye_traits
from gazeline.synthesis.glasses import random_glasses
from gazeline.synthesis.head_model import EXPRESSIONS, OUTWARD, SIX_POINT_LANDMARKS, SKIN_VERTICES, HeadModel
from gazeline.synthesis.lashes import random_lashes
from gazeline.synthesis.shading import bell, ramp
from gazeline.synthesis.skin import Skin

GLASSES_SHARE = 0.3


def _fit_sphere(points_mm: Floats) -> tuple[Floats, float]:
    design = np.column_stack([2 * points_mm, np.ones(len(points_mm))]).astype(float)
    solution = np.linalg.lstsq(design, (points_mm.astype(float) ** 2).sum(axis=1))[0]
    return solution[:3].astype(np.float32), float(np.sqrt(solution[3] + solution[:3] @ solution[:3]))


def _eye_region_offsets_mm(model: HeadModel, rng: np.random.Generator) -> Floats:
    """Lid and socket shapes that the kit's identities lack: slant, width, hooding, depth and bags."""
    lid_mm = model.unfolded_mm[model.upper_lids[1]]
    x_mm, y_mm = model.unfolded_mm.T
    out_mm, up_mm = np.abs(x_mm) - lid_mm[[0, -1], 0].mean(), lid_mm[[0, -1], 1].mean() - y_mm
    above_lid_mm = np.interp(np.abs(x_mm), np.sort(lid_mm[:, 0]), lid_mm[np.argsort(lid_mm[:, 0]), 1]) - y_mm
    around = bell(out_mm, 0, 17) * bell(up_mm, 0, 13)
    across = bell(out_mm, rng.normal(3, 4), 15)

    outward = around * out_mm * rng.normal(0.04, 0.07)
    down = around * (out_mm * rng.normal(0.025, 0.06) + up_mm * rng.normal(0, 0.06))
    hood = across * ramp(above_lid_mm, 4, 8) * ramp(above_lid_mm, 24, 10) * max(rng.normal(0.3, 0.5), -0.4)
    down += 3.0 * hood
    forward = 2.2 * hood + across * bell(up_mm, 21, 7) * rng.normal(0, 1.8)
    forward += bell(out_mm, 0, 11) * bell(up_mm, -rng.uniform(7, 11), 2.2) * rng.uniform(0, 1.1)
    inner_fold = bell(out_mm, -12, 4) * bell(above_lid_mm, 3, 3) * max(rng.normal(0, 1), 0)
    outward, down, forward = outward + 0.9 * inner_fold, down + 1.0 * inner_fold, forward + 1.3 * inner_fold
    down -= bell(out_mm, 4, 8) * bell(up_mm, -4, 3.5) * ramp(above_lid_mm, -1, -3) * rng.uniform(-0.2, 1.2)
    outward -= bell(out_mm, -14, 4) * bell(up_mm, 0, 6) * rng.uniform(0, 2.6)  # A longer inner corner.
    offsets_mm = np.stack([outward, down, -forward], axis=1)
    for out_centre_mm, up_centre_mm in rng.uniform((-16, -10), (16, 12), (8, 2)):
        bump = bell(out_mm, out_centre_mm, 5) * bell(up_mm, up_centre_mm, 5)
        offsets_mm += bump[:, None] * rng.normal(0, 0.3, 3)
    offsets_mm[:, 0] *= np.sign(x_mm)
    return offsets_mm.astype(np.float32)


class Person:
    """Shape and looks. Pairs are (right, left); positions are in the head model's frame."""

    def __init__(
        self,
        model: HeadModel,
        rng: np.random.Generator,
        *,
        whole_face: bool = True,
        glasses: bool | None = None,
    ) -> None:
        """Without `whole_face`, only the band around the eyes is made. `glasses` is random if None."""
        self.model = model
        weights = rng.normal(0, 0.9, len(model.identity_offsets_mm)).astype(np.float32)
        shape_mm = model.neutral_mm + np.tensordot(weights, model.identity_offsets_mm, 1)
        self._rest_mm = shape_mm[:SKIN_VERTICES]
        self._kit_eyeballs = [_fit_sphere(shape_mm[sclera]) for sclera in model.visible_scleras]
        self._region_offsets_mm = _eye_region_offsets_mm(model, rng)
        self.eye_traits = random_eye_traits(rng)
        self.sockets = self._place_sockets(rng)
        self.lashes = random_lashes(rng)
        self.upper_lid_raise_mm = rng.normal(0.35, 0.65)
        self.lower_lid_raise = rng.normal(0.1, 0.25)
        self.lid_following = rng.uniform(0.68, 1.1)
        pair = random_glasses(rng, self.sockets[1].globe_centre_mm - np.array([0, 0, 13]))
        wears_them = rng.random() < GLASSES_SHARE
        self.glasses = pair if (wears_them if glasses is None else glasses) else None
        self.skin = Skin(model, rng, whole_face=whole_face)

        front = model.neutral_mm[:SKIN_VERTICES, 2] < -55
        band = (np.abs(model.unfolded_mm - (0, -38)) < (68, 34)).all(axis=1)
        nose = (np.abs(model.unfolded_mm - (0, -10)) < (24, 17)).all(axis=1) & (
            model.neutral_mm[:SKIN_VERTICES, 2] < -100
        )
        near_eyes = front & (band | nose)
        self.triangles = (
            model.triangles if whole_face else model.triangles[near_eyes[model.triangles].all(axis=1)]
        )

        points_mm = self.skin_mm(np.zeros((2, len(EXPRESSIONS))), self.sockets)[
            model.landmarks[list(SIX_POINT_LANDMARKS)]
        ]
        right_mm, left_mm, mouth_mm = points_mm.astype(float).reshape(3, 2, 3).mean(axis=1)
        self.eye_centres_mm = np.array([right_mm, left_mm])
        self.origin_mm = (right_mm + left_mm) / 2
        across = unit(left_mm - right_mm)
        backward = unit(np.cross(across, mouth_mm - self.origin_mm))
        self.face_axes = np.column_stack([across, np.cross(backward, across), backward])
        """The six-point face model's axes, by which head pose is measured. They lean back 10 degrees."""

    def _place_sockets(self, rng: np.random.Generator) -> list[Socket]:
        shift_mm = rng.normal((0.2, 0.1, 0.1), (0.45, 0.5, 0.4))
        setback_mm, pivot_behind_mm = rng.uniform(0.8, 2.3), rng.normal((1.3, -0.6), 0.45)
        radius_mm = self.eye_traits.globe_radius_mm
        sockets = []
        for outward, (centre_mm, kit_radius_mm) in zip(OUTWARD, self._kit_eyeballs, strict=True):
            globe_mm = centre_mm + shift_mm * (outward, 1, 1) + (0, 0, radius_mm - kit_radius_mm)
            sockets.append(
                Socket(
                    outward,
                    globe_mm.astype(np.float32),
                    radius_mm,
                    kit_radius_mm,
                    setback_mm,
                    pivot_behind_mm,
                )
            )
        return sockets

    def skin_mm(self, expression_weights: Floats, sockets: list[Socket]) -> Floats:
        """The skin's vertices for (side, expression) weights, with the lids laid onto the real-sized eyes."""
        kit_mm = self._rest_mm + np.tensordot(
            expression_weights.astype(np.float32), self.model.expression_offsets_mm, 2
        )
        skin_mm: Floats = kit_mm + self._region_offsets_mm
        for socket, (centre_mm, radius_mm) in zip(sockets, self._kit_eyeballs, strict=True):
            from_centre_mm = kit_mm - centre_mm
            height_mm = np.sqrt(np.einsum("ij,ij->i", from_centre_mm, from_centre_mm)) - radius_mm
            near = np.flatnonzero(height_mm < 9)
            sinking_mm = socket.surface_z_mm(skin_mm[near, :2]) - front_z_mm(
                kit_mm[near, :2], centre_mm, radius_mm
            )
            resting_z_mm = kit_mm[near, 2] + sinking_mm
            free_z_mm = skin_mm[near, 2] + sinking_mm * ramp(height_mm[near], 9, 1.5)
            skin_mm[near, 2] = free_z_mm + (resting_z_mm - free_z_mm) * ramp(height_mm[near], 3, 1)
        return skin_mm
