"""One person at the page: frames in, gaze out, and the commands in between. Knows nothing of the web."""

import math
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from gazeline.arrays import Pixels
from gazeline.batch.inputs import fault_line
from gazeline.batch.settings import Settings
from gazeline.errors import GazelineError
from gazeline.estimation.weights_files import shipped_names
from gazeline.geometry.camera_files import load_camera
from gazeline.live import messages
from gazeline.live.hints import hints_for
from gazeline.live.recorder import Recorder, dated_path
from gazeline.outputs.table import Sink
from gazeline.outputs.text import printable
from gazeline.results import FrameResult
from gazeline.screen.calibration import Calibration
from gazeline.screen.display import Screen
from gazeline.screen.mapper import ScreenMapper
from gazeline.screen.profile import Profile, load_profile, save_profile
from gazeline.screen.quality import Quality
from gazeline.tracker import Tracker

Message = dict[str, Any]

_FRAMES_REMEMBERED = 4000  # A minute at 60 Hz, which is longer than any round of targets.
_SAME_SIZE = 0.01


class Session:
    """Lives as long as the server, so that reloading the page keeps the calibration."""

    def __init__(self, settings: Settings, folder: Path, stream: Sink | None = None) -> None:
        self._settings, self._folder, self._stream = settings, folder, stream
        self._models = list(dict.fromkeys([settings.model, *shipped_names()]))
        self._recent: deque[FrameResult] = deque(maxlen=_FRAMES_REMEMBERED)
        self._frames, self._last_s = 0, -math.inf
        self._recorder: Recorder | None = None
        self._validation: Quality | None = None
        self.files: list[Path] = []
        """What has been saved, and may be downloaded."""
        profile = load_profile(settings.profile) if settings.profile else None
        self._camera = (
            load_camera(settings.camera) if settings.camera else profile.camera if profile else None
        )
        self._tracker = self._new_tracker(settings.model)
        if profile:
            profile.check_weights(self._tracker.record)
        self._use(profile, settings.profile)

    def state(self) -> Message:
        """What the page shows, apart from gaze."""
        return {
            "models": [printable(name) for name in self._models],
            "model": printable(self._settings.model),
            "screen": self._mapper and self._mapper.profile.screen,
            "camera": self._camera,
            "recording": self._recorder is not None,
            "folder": printable(str(self._folder.absolute())),
            "files": [path.name for path in self.files],
        }

    def take(self, message: bytes | str) -> Message:
        """Answer one of the page's messages. A fault is part of the answer, and the session goes on."""
        answer: Message = {"type": "answer" if isinstance(message, str) else "frame"}
        try:
            if isinstance(message, str):
                return answer | {"value": self._obey(messages.read_command(message)), "state": self.state()}
            answer["time_s"] = time_s = messages.read_frame_time_s(message)
            # A frame that is no newer than the last is late, and is dropped.
            return (
                answer | self._track(messages.read_frame_picture(message), time_s)
                if time_s > self._last_s
                else answer
            )
        except (GazelineError, OSError) as error:
            return answer | {"problem": printable(fault_line("", error)), "state": self.state()}

    def page_left(self) -> None:
        """Finish the recording, and expect another clock from the next page."""
        self._tracker.reset()
        self._recent.clear()
        self._last_s = -math.inf
        self._stop_recording()

    def _new_tracker(self, model: str) -> Tracker:
        return Tracker(model=model, camera=self._camera, max_faces=1, threads=self._settings.threads)

    def _track(self, rgb: Pixels, time_s: float) -> Message:
        self._last_s = time_s
        try:
            result = replace(self._tracker.process(rgb, time_s=time_s), source="live", frame=self._frames)
            if self._mapper and self._tracker.camera:
                self._mapper.profile.check_camera(self._tracker.camera)
        except GazelineError as error:
            if not self._mapper:
                raise
            self._forget_profile()
            raise GazelineError(
                f"the calibration is for another camera, and is set aside: {error}"
            ) from error
        self._frames += 1
        self._recent.append(result)
        if self._mapper:
            result = self._mapper.apply(result)
        if self._stream:
            self._stream.write(result)
        if self._recorder:
            try:
                self._recorder.write(result, rgb, time_s, self._profile_path, self._validation)
            except (GazelineError, OSError):
                self._stop_recording()
                raise
        face = result.faces[0] if result.faces else None
        screen = self._mapper and self._mapper.profile.screen
        gaze = {
            "time_s": time_s,
            "frame": result.frame,
            "face": face,
            "width_px": result.width_px,
            "height_px": result.height_px,
            "screen_px": screen and (screen.width_px, screen.height_px),
            "recorded_s": self._recorder and self._recorder.duration_s,
        }
        return {"gaze": gaze, "hints": hints_for(face, rgb)}

    def _obey(self, command: messages.Command) -> Quality | None:
        match command:
            case messages.Calibrate():
                screen = Screen(*command.screen_px, *command.screen_mm)
                return self._save(self._looks(command, screen).fit()).held_out
            case messages.Validate():
                profile = self._profile_for(command)
                self._validation = self._looks(command, profile.screen).validate(profile)
                return self._validation
            case messages.CorrectDrift():
                profile = self._profile_for(command)
                self._save(self._looks(command, profile.screen).correct_drift(profile))
            case messages.ChooseModel():
                self._choose_model(command.name)
            case messages.ForgetProfile():
                self._forget_profile()
            case messages.StartRecording():
                self._recorder = self._recorder or Recorder(
                    self._folder, self._tracker.record.name, video=command.video
                )
            case messages.StopRecording():
                self._stop_recording()
        return None

    def _looks(self, command: messages.Targets, screen: Screen) -> Calibration:
        calibration = Calibration(self._tracker, screen)
        for target in command.targets:
            for result in self._recent:
                if target.start_s <= (result.time_s or 0) < target.end_s:
                    calibration.add(
                        result, target.place[0] * screen.width_px, target.place[1] * screen.height_px
                    )
        return calibration

    def _profile_for(self, command: messages.Targets) -> Profile:
        if not self._mapper:
            raise GazelineError("there is no calibration yet; calibrate first")
        profile = self._mapper.profile
        # A zoomed page knows the screen's size only to a pixel or two.
        if (abs(command.screen_px / profile.screen.size_px - 1) > _SAME_SIZE).any():
            profile.check_screen(
                replace(profile.screen, width_px=command.screen_px[0], height_px=command.screen_px[1])
            )
        return profile

    def _use(self, profile: Profile | None, path: Path | None) -> None:
        self._mapper = ScreenMapper(profile) if profile else None
        self._profile_path = path
        self._validation = None

    def _forget_profile(self) -> None:
        self._use(None, None)
        if self._camera and not self._settings.camera:
            self._camera = None  # It came with the profile.
            self._tracker = self._new_tracker(self._settings.model)

    def _save(self, profile: Profile) -> Profile:
        path = dated_path(self._folder, "profile", ".json")
        save_profile(profile, path)
        self.files.append(path)
        self._use(profile, path)
        return profile

    def _choose_model(self, name: str) -> None:
        if self._recorder:
            raise GazelineError("one recording has one model; stop the recording first")
        if name not in self._models:
            raise GazelineError("that model is not on offer; name it with `gazeline live --model`")
        self._tracker = self._new_tracker(name)
        self._settings = replace(self._settings, model=name)
        self._recent.clear()
        self._use(None, None)

    def _stop_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            try:
                recorder.close()
            finally:
                self.files += [path for path in recorder.files if path.exists()]
