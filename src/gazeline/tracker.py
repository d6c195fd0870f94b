"""The stages put together: frames in, results out."""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import cv2

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.estimation.model import GazeModel
from gazeline.estimation.record import WeightsRecord
from gazeline.estimation.rows import describe_face
from gazeline.faces.finder import MAX_FACES, FaceFinder
from gazeline.faces.follower import FaceFollower
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import camera_for_frame, load_camera
from gazeline.geometry.orientation import Orientation
from gazeline.media.frames import Frame, as_rgb
from gazeline.media.sources import Source, read_frames
from gazeline.results import FrameResult
from gazeline.screen.mapper import ScreenMapper
from gazeline.screen.profile import Profile, load_profile
from gazeline.screen.smoothing import Smoothing


class Tracker:
    """Gaze for every face in pictures or video. One tracker serves one thread at a time.

    Args:
        model: A shipped name, or the path of exported weights.
        camera: Intrinsics or their file. Without them, those of the profile or an assumed field of view.
        profile: A calibration or its file, which adds the point on the screen.
        max_faces: Follow at most this many; the largest are taken first, and then kept.
        threads: The most threads for decoding and the gaze network, each. OpenCV is set to one.
        mirrored: The pictures are flipped like a selfie. Results are those of the unflipped picture.
        smoothing: The filter of the `smooth_screen_*` fields.
        shortcuts: Follow faces by optical flow between runs of the mesh, and search for new ones rarely.
    """

    def __init__(
        self,
        model: str | Path = "default",
        camera: Camera | str | Path | None = None,
        profile: Profile | str | Path | None = None,
        max_faces: int | None = None,
        threads: int | None = None,
        *,
        mirrored: bool = False,
        smoothing: Smoothing | None = None,
        shortcuts: bool = True,
    ) -> None:
        if max_faces is not None and not 1 <= max_faces <= MAX_FACES:
            raise GazelineError(f"max_faces is {max_faces}, and must be from 1 to {MAX_FACES}")
        if threads is not None and threads < 1:
            raise GazelineError(f"threads is {threads}, and must be 1 or more")
        # On pictures this small, OpenCV's other threads gain nothing and spin for half a core.
        cv2.setNumThreads(1)
        self.profile = load_profile(Path(profile)) if isinstance(profile, str | Path) else profile
        camera = load_camera(camera) if isinstance(camera, str | Path) else camera
        self._given_camera = camera
        self.camera: Camera | None = None
        """The intrinsics of the latest frame."""
        self.model = GazeModel(model, threads)
        if self.profile:
            self.profile.check_weights(self.record)
        self._max_faces, self._threads, self._mirrored = max_faces, threads, mirrored
        self._smoothing, self._shortcuts = smoothing, shortcuts
        self._finder = FaceFinder()
        self.reset()

    @property
    def record(self) -> WeightsRecord:
        """What is known of the weights."""
        return self.model.record

    def reset(self) -> None:
        """Forget all faces, as at the start of a new video."""
        self._follower = FaceFollower(self._finder, self._max_faces, shortcuts=self._shortcuts)
        self._mapper = ScreenMapper(self.profile, self._smoothing) if self.profile else None
        self._cameras: dict[tuple[int, int, Orientation], Camera] = {}
        self._frames = 0

    def process(self, rgb: Pixels, time_s: float | None = None) -> FrameResult:
        """The faces of an 8-bit RGB picture: the next frame of a video or, without a time, a lone still."""
        if time_s is not None and not math.isfinite(time_s):
            raise GazelineError(f"time_s is {time_s}; give the frame's time, or None for a still")
        frame = Frame(as_rgb(rgb), 0 if time_s is None else self._frames, time_s)
        self._frames += time_s is not None
        return self._result(frame.unmirrored() if self._mirrored else frame)

    def track(self, source: Source) -> Iterator[FrameResult]:
        """The result of each frame of an image, a video, a folder of them, or a camera's number."""
        return (result for _, result in self.follow(source))

    def follow(self, source: Source) -> Generator[tuple[Frame, FrameResult], None, None]:
        """Like `track`, with the frame to which each result's pixels refer."""
        for read in read_frames(source, self._threads):
            if read.index == 0:
                self.reset()
            frame = read.unmirrored() if self._mirrored else read
            yield frame, self._result(frame)

    def _result(self, frame: Frame) -> FrameResult:
        camera = self.camera = self._camera_for(frame)
        if frame.time_s is None:
            found = list(enumerate(self._finder.find(frame.rgb, self._max_faces)))
        else:
            found = self._follower.follow(frame.picture, frame.time_s)
        faces = tuple(describe_face(*face, frame.picture, camera, self.model) for face in found)
        result = FrameResult(faces, frame.width_px, frame.height_px, frame.source, frame.index, frame.time_s)
        return self._mapper.apply(result) if self._mapper else result

    def _camera_for(self, frame: Frame) -> Camera:
        key = frame.width_px, frame.height_px, frame.orientation
        if key not in self._cameras:
            try:
                self._cameras[key] = self._fit_camera(*key)
            except GazelineError as error:
                raise GazelineError(f"{frame.source}: {error}" if frame.source else str(error)) from error
        return self._cameras[key]

    def _fit_camera(self, width_px: int, height_px: int, orientation: Orientation) -> Camera:
        camera = camera_for_frame(self._given_camera, width_px, height_px, orientation)
        if self.profile:
            if not self._given_camera:
                # A profile's own camera is upright already. If it does not fit, the check says why.
                with suppress(GazelineError):
                    camera = camera_for_frame(self.profile.camera, width_px, height_px)
            self.profile.check_camera(camera)
        return camera


def track(
    source: Source,
    model: str | Path = "default",
    camera: Camera | str | Path | None = None,
    profile: Profile | str | Path | None = None,
    max_faces: int | None = None,
    threads: int | None = None,
    *,
    mirrored: bool = False,
    smoothing: Smoothing | None = None,
) -> Iterator[FrameResult]:
    """The result of each frame of an image, a video, a folder or a camera. The options are `Tracker`'s."""
    return Tracker(model, camera, profile, max_faces, threads, mirrored=mirrored, smoothing=smoothing).track(
        source
    )
