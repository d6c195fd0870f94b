"""Heat maps and scan paths."""

from itertools import pairwise

import cv2
import numpy as np
from PIL import Image, ImageOps

from gazeline.arrays import Floats, Pixels
from gazeline.media.images import read_image
from gazeline.screen.analysis import TrialGaze

_MAX_SIDE_PX = 1920
_HEAT_CELLS_PER_SIGMA = 4
_PAPER, _INK, _WHITE = (245, 245, 245), (40, 40, 40), (255, 255, 255)
_PATH_COLOUR = (20, 90, 190)
_MOST_NUMBERED = 99


class TrialPictures:
    """Drawings of one trial on its image, at the screen's size or at most 1920 pixels a side."""

    def __init__(self, gaze: TrialGaze, screen_px: tuple[int, int]) -> None:
        self._gaze = gaze
        self._zoom = min(1, _MAX_SIDE_PX / max(screen_px))
        self._size_px = width_px, height_px = tuple(max(1, round(side * self._zoom)) for side in screen_px)
        self._line_px = max(1, round(max(self._size_px) / 800))
        shown = read_image(gaze.trial.image) if gaze.trial.image else np.array([[_PAPER]], np.uint8)
        self._backdrop = np.array(ImageOps.pad(Image.fromarray(shown), (width_px, height_px), color=_PAPER))

    def heat_map(self, sigma_px: float) -> Pixels:
        """Time spent at each place, blurred by `sigma_px` of the screen; the longest is the brightest."""
        size_px = np.array(self._size_px)
        cells = np.ceil(size_px / max(1, sigma_px * self._zoom / _HEAT_CELLS_PER_SIGMA)).astype(int)
        x_px, y_px = (self._gaze.points_px * self._zoom).T
        time_s, _, _ = np.histogram2d(
            y_px, x_px, cells[::-1], [(0, size_px[1]), (0, size_px[0])], weights=self._gaze.durations_s
        )
        sigma_cells = sigma_px * self._zoom * cells[0] / size_px[0]
        heat = cv2.GaussianBlur(
            time_s.astype(np.float32), (0, 0), sigma_cells, borderType=cv2.BORDER_CONSTANT
        )
        heat = cv2.resize(heat / (heat.max() or 1), self._size_px, interpolation=cv2.INTER_LINEAR)
        colours = cv2.cvtColor(
            cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_PLASMA), cv2.COLOR_BGR2RGB
        )
        cover = 0.8 * np.minimum(4 * heat, 1)
        return self._with_areas(cv2.blendLinear(colours, self._backdrop, cover, 1 - cover))

    def scan_path(self) -> Pixels:
        """Numbered fixations in order, each with an area that grows with its duration."""
        fixations = [each for each in self._gaze.fixations if np.isfinite(each.x_px)]
        centres_px = [self._place(np.array([each.x_px, each.y_px])) for each in fixations]
        drawn = self._backdrop.copy()
        for start_px, end_px in pairwise(centres_px):
            cv2.line(drawn, start_px, end_px, _PATH_COLOUR, self._line_px, cv2.LINE_AA)
        for fixation, centre_px in zip(fixations, centres_px, strict=True):
            radius_px = round(self._line_px * (4 + 20 * min(fixation.duration_s, 4) ** 0.5))
            cv2.circle(drawn, centre_px, radius_px, _PATH_COLOUR, cv2.FILLED, cv2.LINE_AA)
            cv2.circle(drawn, centre_px, radius_px, _WHITE, self._line_px, cv2.LINE_AA)
        picture = cv2.addWeighted(drawn, 0.75, self._backdrop, 0.25, 0)
        for number, (x_px, y_px) in enumerate(centres_px[:_MOST_NUMBERED], 1):
            width_px, height_px = self._text_size_px(str(number))
            self._write(picture, str(number), (x_px - width_px // 2, y_px + height_px // 3), _WHITE)
        return self._with_areas(picture)

    def _with_areas(self, picture: Pixels) -> Pixels:
        for area in self._gaze.areas:
            corner_px = np.array([area.x_px, area.y_px])
            (left, top), far_px = (
                self._place(corner_px),
                self._place(np.add(corner_px, (area.width_px, area.height_px))),
            )
            width_px, height_px = self._text_size_px(area.name)
            pad_px = 3 * self._line_px
            cv2.rectangle(picture, (left, top), far_px, _INK, self._line_px)
            label_end_px = (left + width_px + 2 * pad_px, top + height_px + 2 * pad_px)
            cv2.rectangle(picture, (left, top), label_end_px, _INK, cv2.FILLED)
            self._write(picture, area.name, (left + pad_px, top + height_px), _WHITE)
        return picture

    def _place(self, point_px: Floats) -> tuple[int, int]:
        # A glance far off the screen must still fit OpenCV's integers.
        x_px, y_px = (point_px * self._zoom).clip(-10 * _MAX_SIDE_PX, 10 * _MAX_SIDE_PX)
        return round(x_px), round(y_px)

    def _text_size_px(self, text: str) -> tuple[int, int]:
        width_px, height_px = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.4 * self._line_px, 1)[0]
        return width_px, height_px

    def _write(self, picture: Pixels, text: str, place_px: tuple[int, int], colour: tuple[int, ...]) -> None:
        cv2.putText(
            picture, text, place_px, cv2.FONT_HERSHEY_SIMPLEX, 0.4 * self._line_px, colour, 1, cv2.LINE_AA
        )
