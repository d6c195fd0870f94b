"""Finding the faces of one picture: the detectors propose, and the mesh decides."""

import math
from collections.abc import Sequence

import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.faces.crop import Crop
from gazeline.faces.detector import Detector
from gazeline.faces.landmarks import crop_around
from gazeline.faces.mesh import Mesh
from gazeline.geometry.pictures import Picture
from gazeline.read_ahead import read_ahead

MAX_FACES = 64

_TILE_SHARES = (0.6, 0.33)
_MIN_TILE_PX = 400
"""In a smaller tile, the faces that the coarser search misses have no eyes to speak of."""


def search_plan(width_px: int, height_px: int) -> list[list[Crop]]:
    """The views to search, in rounds from large faces to small: the whole picture, tilted, then in tiles."""
    long_px = max(width_px, height_px)
    whole = Crop((width_px - 1) / 2, (height_px - 1) / 2, long_px)
    rounds = [[whole], [whole._replace(roll_rad=math.radians(roll_deg)) for roll_deg in (-65, 65)]]
    for side_px in (share * long_px for share in _TILE_SHARES if share * long_px >= _MIN_TILE_PX):
        xs, ys = _tile_centres(width_px, side_px), _tile_centres(height_px, side_px)
        rounds.append([Crop(x, y, side_px) for y in ys for x in xs])
    return rounds


def _tile_centres(length_px: int, side_px: float) -> list[float]:
    spare_px = max(length_px - side_px, 0)
    count = math.ceil(spare_px / (0.8 * side_px)) + 1
    centres: list[float] = ((length_px - 1) / 2 + np.linspace(-0.5, 0.5, count) * spare_px).tolist()
    return centres


class FaceFinder:
    """Keeps nothing from one picture to the next."""

    def __init__(self) -> None:
        # This one takes as long to load as the other two.
        with read_ahead((Detector(full_range=True) for _ in range(1)), depth=1) as loading:
            self.mesh, self._short_range = Mesh(), Detector(full_range=False)
            self._full_range = next(loading)

    def find(self, rgb: Pixels, max_faces: int | None = None) -> list[Floats]:
        """The landmarks of each face in a still, the largest first."""
        picture = Picture(rgb)
        return [self.mesh.polish(picture, face) for face in self.search_everywhere(picture, max_faces)]

    def search_everywhere(self, picture: Picture, max_faces: int | None = None) -> list[Floats]:
        """Like `find`, with the landmarks of video, which are quicker."""
        wanted = max_faces or MAX_FACES
        rounds = search_plan(picture.width_px, picture.height_px)
        faces = self.search(picture, rounds[0][0], known=[], close=True)
        for views in rounds:
            for view in views:
                faces += self.search(picture, view, known=[crop_around(face) for face in faces])
            if len(faces) >= wanted:
                break
        return sorted(faces, key=lambda face: -crop_around(face).side_px)[:wanted]

    def search(
        self, picture: Picture, view: Crop, known: Sequence[Crop], *, close: bool = False, sure: bool = False
    ) -> list[Floats]:
        """The faces in a view, other than the known ones.

        `close` is faster, for faces that fill much of the view. `sure` leaves out doubtful ones.
        """
        taken, faces = list(known), []
        for candidate in (self._short_range if close else self._full_range).detect(picture, view):
            if len(taken) >= MAX_FACES or any(map(candidate.same_face, taken)):
                continue
            landmarks = self.mesh.locate(picture, candidate, sure=sure)
            if landmarks is not None and not any(map((crop := crop_around(landmarks)).same_face, taken)):
                taken.append(crop)
                faces.append(landmarks)
        return faces
