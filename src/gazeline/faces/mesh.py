"""The face mesh (Kartynnik et al. 2019): landmarks from a crop, if it holds a face."""

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.faces.crop import Crop
from gazeline.faces.landmarks import MESH_NUMBERS, MIRRORED, crop_around
from gazeline.faces.model_files import load_face_network
from gazeline.geometry.pictures import Picture

_SIZE = 192
_FOUND_LOGIT = 0.0
_KEPT_LOGIT = -3.0
"""A face in profile hovers around the first threshold, though its landmarks are good."""
_SURE_LOGIT = 6.0
"""Now and then lettering reaches 5. A face that shows both eyes has 10 to 35."""


class Mesh:
    """Its answer leans on the crop, so it is asked again until the crop fits the answer."""

    def __init__(self) -> None:
        self._network = load_face_network("face_landmark")
        self._input = next(iter(self._network.inputs.values()))[0]
        by_size = {output.size: output for output in self._network.outputs.values()}
        self._points, self._logit = by_size[468 * 3].reshape(468, 3), by_size[1].reshape(1)

    def locate(self, picture: Picture, crop: Crop, *, sure: bool = False) -> Floats | None:
        """Landmarks for video, in one pass if the crop was close; None if there is no face."""
        for min_logit in (_SURE_LOGIT if sure else _FOUND_LOGIT, _KEPT_LOGIT, _KEPT_LOGIT):
            landmarks, logit = self._run(crop.cut(picture, _SIZE), crop)
            if logit < min_logit:
                return None
            crop, used = crop_around(landmarks), crop
            if crop.change_from(used) < 0.03:
                break
        return landmarks

    def polish(self, picture: Picture, landmarks: Floats) -> Floats:
        """Landmarks for a still: settled, and averaged with the mirror image's, which cancels a bias."""
        for _ in range(6):
            crop = crop_around(landmarks)
            cut = crop.cut(picture, _SIZE, max_density=4)
            passes = [self._run(cut, crop), self._run(cut, crop, mirrored=True)]
            if min(logit for _, logit in passes) < _KEPT_LOGIT:
                break
            landmarks = (passes[0][0] + passes[1][0]) / 2
            if crop_around(landmarks).change_from(crop) < 0.0007:
                break
        return landmarks

    def _run(self, cut: Pixels, crop: Crop, *, mirrored: bool = False) -> tuple[Floats, float]:
        np.multiply(cv2.flip(cut, 1) if mirrored else cut, np.float32(1 / 255), out=self._input)
        self._network.run()
        # The network counts from a pixel's corner, and we from its centre.
        points = self._points.take(MESH_NUMBERS, axis=0) - (0.5, 0.5, 0.0)
        if mirrored:
            points = points[MIRRORED] * (-1, 1, 1) + (_SIZE - 1, 0, 0)
        return crop.points_to_image(points, _SIZE), float(self._logit[0])
