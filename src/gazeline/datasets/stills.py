"""The face of a labelled whole frame."""

from functools import cached_property
from typing import TYPE_CHECKING

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.reading import UnusableError
from gazeline.errors import GazelineError
from gazeline.faces.landmarks import points
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import camera_for_frame
from gazeline.media.frames import Frame

if TYPE_CHECKING:
    from gazeline.faces.finder import FaceFinder


class StillFaces:
    """Finds the largest face. The face models load at the first frame, since most data needs none."""

    def __init__(self, camera: Camera | None = None) -> None:
        self._camera = camera

    @cached_property
    def _finder(self) -> "FaceFinder":
        from gazeline.faces.finder import FaceFinder

        return FaceFinder()

    def _landmarks(self, rgb: Pixels) -> Floats:
        faces = self._finder.find(rgb, max_faces=1)
        if not faces:
            raise UnusableError("no_face")
        return faces[0]

    def corners_px(self, rgb: Pixels) -> Floats:
        """(4, 2) eye corners, from the person's right to left."""
        (right_outer, left_outer), (right_inner, left_inner) = points("outer_corner inner_corner")
        return self._landmarks(rgb)[[right_outer, right_inner, left_inner, left_outer], :2]

    def locate(self, frame: Frame) -> tuple[Camera, Floats]:
        """The frame's camera, and the face's landmarks."""
        try:
            camera = camera_for_frame(self._camera, frame.width_px, frame.height_px, frame.orientation)
        except GazelineError as error:
            raise GazelineError(f"{frame.source}: {error}") from error
        return camera, self._landmarks(frame.rgb)
