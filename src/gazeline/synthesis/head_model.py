"""ICT-FaceKit's morphable head, in millimetres: x to the person's left, y down, z backwards."""

import json
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import shortest_path

from gazeline.arrays import Floats, Indices
from gazeline.errors import GazelineError

SIDES = ("right", "left")
OUTWARD = (-1.0, 1.0)
"""The sign of x toward each side's temple."""

EXPRESSIONS = [
    "eyeBlink",
    "eyeWide",
    "eyeSquint",
    "cheekSquint",
    "eyeLookUp",
    "eyeLookDown",
    "eyeLookIn",
    "eyeLookOut",
    "browDown",
    "browInnerUp",
    "browOuterUp",
    "mouthSmile",
]

# The vertex ranges of ICT-FaceKit's topology.
SKIN_VERTICES = 14062
_SCLERA_VERTICES = (slice(23021, 23791), slice(21451, 22221))
_ALL_VERTICES = 26719

# Positions in the 68-point landmark scheme; lids and brows run from the nose to the temple.
_UPPER_LID = ((39, 38, 37, 36), (42, 43, 44, 45))
_LOWER_LID = ((39, 40, 41, 36), (42, 47, 46, 45))
BROW_LANDMARKS = ((21, 20, 19, 18, 17), (22, 23, 24, 25, 26))
LIP_LANDMARKS = tuple(range(48, 60))
SIX_POINT_LANDMARKS = (36, 39, 42, 45, 48, 54)


@dataclass(frozen=True)
class HeadModel:
    """The mesh and its shapes. Pairs are (right, left)."""

    neutral_mm: Floats
    triangles: Indices
    identity_offsets_mm: Floats
    expression_offsets_mm: Floats
    """(side, expression, skin vertex, 3)."""
    landmarks: Indices
    upper_lids: tuple[Indices, ...]
    lower_lids: tuple[Indices, ...]
    visible_scleras: tuple[Indices, ...]
    """The vertices of each eyeball that the lids rest on."""
    unfolded_mm: Floats
    """(skin vertex, 2) texture positions: the front view with lowered lids, which opens their folds."""


def _read_vertices(path: Path) -> Floats:
    lines = [line for line in path.read_bytes().splitlines() if line.startswith(b"v ")]
    if len(lines) != _ALL_VERTICES:
        raise GazelineError(f"{path}: has {len(lines)} vertices, and an ICT-FaceKit head has {_ALL_VERTICES}")
    centimetres = np.loadtxt(lines, usecols=(1, 2, 3), dtype=np.float32)
    return centimetres * np.array([10, -10, -10], np.float32)


def _read_skin_triangles(path: Path) -> Indices:
    triangles = []
    for line in path.read_bytes().splitlines():
        if line.startswith(b"f "):
            first, *others = (int(corner.partition(b"/")[0]) - 1 for corner in line.split()[1:])
            triangles += [(first, *edge) for edge in pairwise(others)]
    everything = np.array(triangles, np.int32)
    return everything.compress(everything.max(axis=1) < SKIN_VERTICES, axis=0)


def _edge_path(edge_lengths: csr_matrix, stops: Indices) -> Indices:
    """The shortest run of mesh edges through the given vertices."""
    path = [stops[0]]
    for stop in stops[1:]:
        _, toward_stop = shortest_path(edge_lengths, directed=False, indices=stop, return_predecessors=True)
        while path[-1] != stop:
            path.append(toward_stop[path[-1]])
    return np.array(path)


def _visible_sclera(neutral_mm: Floats, sclera: slice) -> Indices:
    offset_mm = neutral_mm[sclera] - (neutral_mm[sclera].min(axis=0) + neutral_mm[sclera].max(axis=0)) / 2
    beside_cornea = np.hypot(offset_mm[:, 0], offset_mm[:, 1]) > 8
    visible: Indices = sclera.start + np.flatnonzero(beside_cornea & (offset_mm[:, 2] < -3))
    return visible


@cache
def load_head_model(folder: Path) -> HeadModel:
    """Read a clone of ICT-FaceKit, or its `FaceXModel` folder."""
    shapes = folder / "FaceXModel" if (folder / "FaceXModel").is_dir() else folder
    neutral_path, identity_paths = shapes / "generic_neutral_mesh.obj", sorted(shapes.glob("identity*.obj"))
    if not (neutral_path.is_file() and identity_paths):
        raise GazelineError(f"{folder}: not an ICT-FaceKit folder; clone github.com/ICT-VGL/ICT-FaceKit")
    neutral_mm, triangles = _read_vertices(neutral_path), _read_skin_triangles(neutral_path)
    # The first 50 shapes hold nearly all the variation, and a seed then means the same with a fuller kit.
    identities_mm = np.array([_read_vertices(path) for path in identity_paths[:50]]) - neutral_mm
    expressions_mm = np.array(
        [
            [_read_vertices(shapes / f"{name}_{side}.obj") - neutral_mm for name in EXPRESSIONS]
            for side in "RL"
        ]
    )[:, :, :SKIN_VERTICES].copy()
    landmarks = np.array(json.loads((shapes / "vertex_indices.json").read_bytes())["idx_to_landmark_verts"])
    starts, ends = np.unique([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()], axis=1)
    edge_lengths = csr_matrix((np.linalg.norm(neutral_mm[starts] - neutral_mm[ends], axis=1), (starts, ends)))
    lowered_mm = 0.6 * expressions_mm[:, EXPRESSIONS.index("eyeBlink")].sum(axis=0)
    return HeadModel(
        neutral_mm=neutral_mm,
        triangles=triangles,
        identity_offsets_mm=identities_mm,
        expression_offsets_mm=expressions_mm,
        landmarks=landmarks,
        upper_lids=tuple(_edge_path(edge_lengths, landmarks[list(lid)]) for lid in _UPPER_LID),
        lower_lids=tuple(_edge_path(edge_lengths, landmarks[list(lid)]) for lid in _LOWER_LID),
        visible_scleras=tuple(_visible_sclera(neutral_mm, sclera) for sclera in _SCLERA_VERTICES),
        unfolded_mm=(neutral_mm[:SKIN_VERTICES] + lowered_mm)[:, :2],
    )
