"""A person at one instant: lids and eyes set for a target, and the shadows of that shape."""

from dataclasses import dataclass

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from gazeline.arrays import Floats, Indices
from gazeline.geometry.angles import angles_from_direction, unit
from gazeline.synthesis.eyeball import Eyeball
from gazeline.synthesis.head_model import EXPRESSIONS
from gazeline.synthesis.lighting import LIGHT_FAN
from gazeline.synthesis.person import Person
from gazeline.synthesis.shading import normalized

FULLY_OPEN_MM = 10.0
"""The gap between the lids at which openness is 1."""

EYE_GRID_SHAPE = (17, 27)
EYE_GRID_STEP_MM = 1.15
_EYE_GRID_MM = (np.indices(EYE_GRID_SHAPE).reshape(2, -1).T[:, ::-1] - (13, 8)) * EYE_GRID_STEP_MM
_BOUNCED_SHARE = 0.2
"""Light that reaches shadows through the skin and off it."""


@dataclass(frozen=True)
class Expression:
    """Shares of the full movement, from 0 to 1; `wide` and `brows` may be negative."""

    blink: float = 0.0
    squint: float = 0.0
    wide: float = 0.0
    brows: float = 0.0
    smile: float = 0.0
    pupil_radius_mm: float = 1.9


NEUTRAL = Expression()


def random_expression(rng: np.random.Generator, blink_share: float = 0.0) -> Expression:
    """Mostly calm faces; `blink_share` of them are in some phase of a blink."""
    smile = rng.uniform(0, 1) * (rng.random() < 0.15)
    return Expression(
        blink=min(rng.uniform(0.3, 1.5), 1) * (rng.random() < blink_share),
        squint=max(rng.normal(-0.1, 0.3), 0) + 0.6 * smile,
        wide=rng.normal(0, 0.14),
        brows=rng.normal(0, 0.25),
        smile=smile,
        pupil_radius_mm=rng.uniform(1.1, 3.1),
    )


def _open_eye_weights(person: Person, expression: Expression, gaze: Floats, outward: float) -> list[float]:
    pitch_deg, yaw_deg = np.degrees(angles_from_direction(gaze))
    raise_mm = person.upper_lid_raise_mm + 3 * expression.wide
    following = person.lid_following
    weights = {
        "eyeBlink": max(-raise_mm, 0) / 7.7,
        "eyeWide": max(raise_mm, 0) / 3,
        "eyeSquint": person.lower_lid_raise + 0.6 * expression.squint,
        "cheekSquint": 0.6 * expression.squint,
        "eyeLookUp": following * max(pitch_deg, 0) / 26,
        "eyeLookDown": following * max(-pitch_deg, 0) / 33,
        "eyeLookIn": max(outward * yaw_deg, 0) / 60,
        "eyeLookOut": max(-outward * yaw_deg, 0) / 60,
        "browDown": max(-expression.brows, 0),
        "browInnerUp": max(expression.brows, 0),
        "browOuterUp": max(expression.brows, 0),
        "mouthSmile": 0.6 * expression.smile,
    }
    return [weights[name] for name in EXPRESSIONS]


def _lid_gaps_mm(person: Person, skin_mm: Floats) -> Floats:
    upper, lower = person.model.landmarks[[[37, 38], [43, 44]]], person.model.landmarks[[[41, 40], [47, 46]]]
    gaps_mm: Floats = (skin_mm[lower, 1] - skin_mm[upper, 1]).mean(axis=1)
    return gaps_mm


def _vertex_normals(vertices_mm: Floats, triangles: Indices) -> Floats:
    first, second, third = vertices_mm[triangles.T]
    areas = np.cross(second - first, third - first)
    sums = [np.bincount(triangles.ravel(), np.repeat(axis, 3), len(vertices_mm)) for axis in areas.T]
    return normalized(np.stack(sums, axis=1)).astype(np.float32)


class Scene:
    """Everything in the head model's frame that does not depend on the camera or the light."""

    def __init__(self, person: Person, target_mm: Floats, expression: Expression = NEUTRAL) -> None:
        """Both visual axes meet at `target_mm`."""
        self.person, model = person, person.model
        gazes = [unit(target_mm - socket.globe_centre_mm) for socket in person.sockets]
        sockets = [socket.looking(gaze) for socket, gaze in zip(person.sockets, gazes, strict=True)]
        self.eyeballs = [
            Eyeball(person.eye_traits, socket, gaze, expression.pupil_radius_mm)
            for socket, gaze in zip(sockets, gazes, strict=True)
        ]
        weights = np.array(
            [
                _open_eye_weights(person, expression, gaze, socket.outward)
                for socket, gaze in zip(sockets, gazes, strict=True)
            ]
        )
        skin_mm = person.skin_mm(weights, sockets)
        if expression.blink:
            # The kit's blink shape lowers the lid by 7.9 mm; the extra half millimetre seals it.
            weights[:, EXPRESSIONS.index("eyeBlink")] += (
                expression.blink * (_lid_gaps_mm(person, skin_mm) + 0.5) / 7.9
            )
            skin_mm = person.skin_mm(weights, sockets)
        self.openness = np.clip(_lid_gaps_mm(person, skin_mm) / FULLY_OPEN_MM, 0, 1)
        self.lashes_mm = np.concatenate(
            [
                row.curves_mm(skin_mm[lids[side]], socket.globe_centre_mm)
                for side, socket in enumerate(person.sockets)
                for row, lids in zip(person.lashes, (model.upper_lids, model.lower_lids), strict=True)
            ]
        )

        used, triangles = np.unique(person.triangles, return_inverse=True)
        self.triangles = triangles.reshape(-1, 3).astype(np.int32)
        self.vertices_mm, self.unfolded_mm = skin_mm[used], model.unfolded_mm[used]
        self.normals = _vertex_normals(self.vertices_mm, self.triangles)
        self.tracer = EmbreeScene()
        TriangleMesh(self.tracer, self.vertices_mm, self.triangles)
        self._measure_shadows()

    def blocked(self, origins_mm: Floats, directions: Floats) -> Indices:
        """Whether the skin stops each ray."""
        hits: Indices = self.tracer.run(
            origins_mm.astype(np.float32), directions.astype(np.float32), query="OCCLUDED"
        )
        return hits >= 0

    def _measure_shadows(self) -> None:
        """For skin vertices and then a grid on each eye: what each direction of the fan reaches and gives."""
        points_mm, normals = [self.vertices_mm], [self.normals]
        for socket in (eyeball.socket for eyeball in self.eyeballs):
            places_mm = _EYE_GRID_MM + socket.globe_centre_mm[:2]
            points_mm.append(np.column_stack([places_mm, socket.surface_z_mm(places_mm)]))
            # Light spreads inside the sclera, which flattens its shading.
            normals.append(normalized(points_mm[-1] - socket.globe_centre_mm - (0, 0, 4)))
        all_normals = np.concatenate(normals).astype(np.float32)
        starts_mm = np.concatenate(points_mm).astype(np.float32) + 0.25 * all_normals
        facing = all_normals @ LIGHT_FAN.T
        point, direction = np.nonzero(facing > 0)
        self.reached = np.zeros_like(facing)
        self.reached[point, direction] = ~self.blocked(
            starts_mm.take(point, axis=0), LIGHT_FAN.take(direction, axis=0)
        )
        scattered = _BOUNCED_SHARE * (0.5 + 0.5 * facing) * (0.5 + self.reached.mean(axis=1, keepdims=True))
        self.transfer = (1 - _BOUNCED_SHARE) * np.maximum(facing, 0) * self.reached + scattered
        eyes = slice(len(self.vertices_mm), None)
        open_sky = (self.reached[eyes] * facing[eyes]).sum(axis=1) / np.maximum(facing[eyes], 0).sum(axis=1)
        self.transfer[eyes] *= (0.15 + open_sky[:, None]) ** self.person.eye_traits.lid_shadow
