"""Exported weights at work: patches in, gaze out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gazeline.arrays import Floats, Indices, Pixels
from gazeline.errors import GazelineError
from gazeline.estimation.fusion import EyeEstimate, GazeEstimate, fuse_eyes, is_closed
from gazeline.estimation.views import FaceViews, cut_face
from gazeline.estimation.weights_files import verified_record, weights_path
from gazeline.geometry.angles import direction_from_angles, head_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.head_pose import HeadPose
from gazeline.geometry.normalization import denormalize_direction, normalizing_rotation, scale_direction
from gazeline.geometry.pictures import Picture
from gazeline.runtime import Network

_INPUTS = ("eye", "left_eye", "right_eye", "face", "head_rad", "face_grid")
_YAW_NEGATED = np.array([1.0, -1.0])
_LEFT_THEN_RIGHT = np.array([False, True])
_OUTPUTS = ("gaze_rad", "error_rad", "openness")


@dataclass(frozen=True, slots=True)
class Prediction:
    """A network's answers for a batch, with the angles that its record describes."""

    gaze_rad: Floats
    error_rad: Floats | None = None
    openness: Floats | None = None


class GazeModel:
    """Shipped or exported weights. One instance serves one thread at a time."""

    def __init__(self, name_or_path: str | Path = "default", threads: int | None = None) -> None:
        self.path = weights_path(name_or_path)
        self.record = verified_record(self.path)
        # One face at a time: a fixed shape runs fastest, and larger batches gain little on a CPU.
        self._batch = 2 if self.record.inputs.single_eye else 1
        try:
            self._network = Network(self.path, batch=self._batch, threads=threads or 1)
        except RuntimeError as error:
            raise GazelineError(
                f"{self.path}: OpenVINO cannot run these weights; export them again"
            ) from error
        self._feeds = {name: self._network.inputs[name] for name in _INPUTS if name in self._network.inputs}
        self._answers = {
            name: self._network.outputs[name] for name in _OUTPUTS if name in self._network.outputs
        }

    def predict(self, inputs: Mapping[str, Pixels | Floats]) -> Prediction:
        """Run a batch as it is, by the graph's input names. Patches are 8-bit with colours last."""
        count = len(next(iter(inputs.values())))
        answers = {name: np.empty((count, 2) if name == "gaze_rad" else count) for name in self._answers}
        for start in range(0, count, self._batch):
            rows = slice(start, start + self._batch)
            for name, buffer in self._feeds.items():
                values = inputs[name][rows]
                if buffer.ndim == 4:
                    values = values[:, None] if values.ndim == 3 else values.transpose(0, 3, 1, 2)
                buffer[:] = values  # A last lone eye fills both places.
            self._network.run()
            for name, answer in answers.items():
                answer[rows] = self._answers[name].reshape(-1, *answer.shape[1:])[: count - start]
        return Prediction(**answers)

    def predict_eyes(self, patches: Pixels, is_right: Indices, head_rad: Floats | None = None) -> Prediction:
        """Run a single-eye network on unmirrored patches. Where a head pose is needed, NaN is frontal."""
        mirrored = (is_right & self.record.inputs.mirror_right_eye)[:, None]
        patches = np.where(mirrored.T, patches[:, :, ::-1].T, patches.T).T
        yaw_signs = np.where(mirrored, _YAW_NEGATED, 1.0)
        head_rad = np.full((len(patches), 2), np.nan) if head_rad is None else head_rad
        if not self.record.inputs.head_pose_optional:
            head_rad = np.where(np.isnan(head_rad), 0.0, head_rad)
        prediction = self.predict({"eye": patches, "head_rad": head_rad * yaw_signs})
        prediction.gaze_rad[:] *= yaw_signs
        return prediction

    def estimate_face(self, picture: Picture, camera: Camera, pose: HeadPose) -> GazeEstimate:
        """Cut a face's patches and `estimate`. A network that cannot see blinks asks a shipped one."""
        inputs = self.record.inputs
        views = cut_face(picture, camera, pose, inputs.eye, inputs.face)
        if inputs.single_eye and "openness" in self._answers:
            return self.estimate(views)
        blink_views = cut_face(picture, camera, pose, self._blink_model.record.inputs.eye)
        return self.estimate(views, self._blink_model.estimate(blink_views).openness)

    @cached_property
    def _blink_model(self) -> "GazeModel":
        return GazeModel("open")

    def estimate(self, views: FaceViews, openness: Sequence[float | None] = (None, None)) -> GazeEstimate:
        """One face's gaze in the real camera's frame, whatever the network's angles mean.

        `openness`, of the left and right eye, serves where the network gives none.
        """
        rotations, distances_mm, heads_rad = self._viewpoints(views)
        if self.record.inputs.single_eye:
            assert views.left and views.right
            patches = np.array([views.left.patch, views.right.patch])
            prediction = self.predict_eyes(patches, _LEFT_THEN_RIGHT, heads_rad)
        else:
            named = {"left_eye": views.left, "right_eye": views.right, "face": views.face}
            inputs = {name: view.patch[None] for name, view in named.items() if view}
            inputs["head_rad"] = heads_rad
            if self.record.inputs.face_grid:
                inputs["face_grid"] = views.face_grid[None]
            prediction = self.predict(inputs)
        directions = self._to_camera(prediction.gaze_rad, rotations, distances_mm, views)
        errors_rad = [None, None] if prediction.error_rad is None else prediction.error_rad.tolist()
        if not self.record.inputs.single_eye:
            return GazeEstimate(directions[0], errors_rad[0], openness, all(map(is_closed, openness)))
        openness = openness if prediction.openness is None else prediction.openness.tolist()
        left, right = map(EyeEstimate, directions, errors_rad, openness)
        return fuse_eyes(left, right, views)

    def _viewpoints(self, views: FaceViews) -> tuple[Floats, Floats, Floats]:
        """For each answer, the rotation and distance of the camera it is seen from, and the head's angles."""
        from_eye = self.record.angles.origin == "eye"
        if from_eye and self.record.inputs.single_eye:
            assert views.left and views.right
            left, right = views.left, views.right
            return (
                np.array([left.rotation, right.rotation]),
                np.array([left.distance_mm, right.distance_mm]),
                np.array([left.head_rad, right.head_rad]),
            )
        pose = views.pose
        centres_mm = np.tile(pose.position_mm if from_eye else pose.face_centre_mm, (self._batch, 1))
        rotations = normalizing_rotation(centres_mm, pose.rotation)
        return rotations, np.linalg.norm(centres_mm, axis=1), head_angles(rotations @ pose.rotation)

    def _to_camera(
        self, gaze_rad: Floats, rotations: Floats, distances_mm: Floats, views: FaceViews
    ) -> Floats:
        meaning, inputs = self.record.angles, self.record.inputs
        directions = direction_from_angles(gaze_rad)
        if meaning.frame == "head":
            return denormalize_direction(directions, views.pose.rotation.T)
        if meaning.labels == "scaled":
            spec = (inputs.face or inputs.eye) if meaning.origin == "face" else (inputs.eye or inputs.face)
            assert spec
            directions = scale_direction(directions, distances_mm / spec.distance_mm)
        return denormalize_direction(directions, rotations)
