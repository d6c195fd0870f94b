"""BlazeFace (Bazarevsky et al. 2019): where faces may be."""

import math

import numpy as np

from gazeline.arrays import Floats
from gazeline.faces.crop import Crop
from gazeline.faces.landmarks import CROP_MARGIN
from gazeline.faces.model_files import load_face_network
from gazeline.geometry.pictures import Picture

_MIN_LOGIT = 0.0


class Detector:
    """The short-range one finds faces above a sixth of its view, the full-range one down to a thirtieth."""

    def __init__(self, *, full_range: bool) -> None:
        name = "face_detection_full_range_sparse" if full_range else "face_detection_short_range"
        self._network = load_face_network(name)
        self._input = next(iter(self._network.inputs.values()))[0]
        by_width = {output.shape[-1]: output[0] for output in self._network.outputs.values()}
        self._boxes, self._logits = by_width[16], by_width[1][:, 0]
        grids = [(48, 1)] if full_range else [(16, 2), (8, 6)]
        self._anchors = np.concatenate([_anchors(len(self._input), *grid) for grid in grids])

    def detect(self, picture: Picture, view: Crop) -> list[Crop]:
        """The mesh's crop for each face in a part of the picture, the surest first."""
        size = len(self._input)
        np.multiply(view.cut(picture, size), np.float32(2 / 255), out=self._input)
        self._input -= 1
        self._network.run()
        hits = np.flatnonzero(self._logits > _MIN_LOGIT)
        hits = hits[np.argsort(-self._logits[hits])]
        # A row is the box's centre and size, then the right eye, the left eye and four more points.
        boxes = self._boxes[hits, :8].astype(float)
        boxes[:, :2] += self._anchors[hits]
        to_image, crops = view.to_image(size), []
        while len(boxes):
            alike = np.abs(boxes[:, :2] - boxes[0, :2]).max(axis=1) <= abs(boxes[0, 2]) / 3
            x, y, width, height, right_x, right_y, left_x, left_y = boxes[alike].mean(axis=0).tolist()
            boxes = boxes[~alike]
            x_px, y_px, _ = (to_image @ (x, y, 1)).tolist()
            side_px = CROP_MARGIN * max(width, height, 1) * view.side_px / size
            crops.append(
                Crop(x_px, y_px, side_px, view.roll_rad + math.atan2(left_y - right_y, left_x - right_x))
            )
        return crops


def _anchors(size: int, cells: int, per_cell: int) -> Floats:
    centres = (np.arange(cells) + 0.5) * size / cells - 0.5
    return np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2).repeat(per_cell, axis=0)
