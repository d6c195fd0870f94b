"""Whole colour frames with exact truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.geometry.angles import angles_from_direction, head_angles, head_roll_rad, unit
from gazeline.geometry.camera import Camera
from gazeline.geometry.normalization import normalizing_rotation
from gazeline.synthesis.head_model import HeadModel
from gazeline.synthesis.lighting import random_lighting
from gazeline.synthesis.person import Person
from gazeline.synthesis.poses import Placement, random_head_rotation, random_target_mm
from gazeline.synthesis.render import View, develop, render
from gazeline.synthesis.scene import NEUTRAL, Expression, Scene, random_expression
from gazeline.synthesis.shading import smooth_noise

FRAMES_PER_PERSON = 8
_EYE_BOX_MM = np.array([[x, y, z] for x in (-24, 24) for y in (-17, 15) for z in (-22, 5)])
_EYE_PIXEL_MM = 0.25
"""Eyes are sampled this finely, and the rest of the head once a pixel."""


@dataclass(frozen=True)
class RenderedFrame:
    """A picture and its truth, in the camera's frame. Pairs are (right, left)."""

    rgb: Pixels
    gaze: Floats
    """The unit vector from the point between the eyes to the target."""
    head_rotation: Floats
    origin_mm: Floats
    eye_centres_px: Floats
    openness: Floats

    def truth(self) -> dict[str, object]:
        """The frame's columns in a labelled folder."""
        columns: dict[tuple[str, ...], Floats | list[Any]] = {
            ("gaze_pitch_deg", "gaze_yaw_deg"): np.degrees(angles_from_direction(self.gaze)),
            ("head_pitch_deg", "head_yaw_deg"): np.degrees(head_angles(self.head_rotation)),
            ("head_roll_deg",): [np.degrees(head_roll_rad(self.head_rotation))],
            ("origin_x_mm", "origin_y_mm", "origin_z_mm"): self.origin_mm,
            (
                "right_eye_x_px",
                "right_eye_y_px",
                "left_eye_x_px",
                "left_eye_y_px",
            ): self.eye_centres_px.ravel(),
            ("openness",): [self.openness.mean()],
        }
        return {
            name: value
            for names, values in columns.items()
            for name, value in zip(names, values, strict=True)
        }


class Studio:
    """One person, camera, backdrop and light, for any number of frames."""

    def __init__(self, person: Person, camera: Camera, rng: np.random.Generator) -> None:
        if camera.width_px is None or camera.height_px is None or any(camera.distortion):
            raise ValueError("rendering needs a camera with a picture size and no lens distortion")
        self.person, self.camera = person, camera
        self._size_px = np.array([camera.width_px, camera.height_px])
        self._lighting = random_lighting(rng)
        wall = np.exp(0.3 * smooth_noise(rng, camera.height_px, camera.width_px, camera.width_px / 3))
        self._backdrop = (wall[..., None] * rng.uniform(0.08, 0.3) * rng.uniform(0.7, 1, 3)).astype(
            np.float32
        )
        on_face = (
            np.maximum(-self._lighting.lamp_directions[:, 2], 0.25) @ self._lighting.lamp_rgb
            + self._lighting.ambient_rgb
        )
        self._exposure = 0.6 / float(on_face[1] * np.sqrt(person.skin.tone_rgb[0]))

    def shoot(
        self, head_rotation: Floats, origin_mm: Floats, target_mm: Floats, expression: Expression = NEUTRAL
    ) -> RenderedFrame:
        """The person with the point between the eyes at `origin_mm`, looking at `target_mm`."""
        placement = Placement(self.person, head_rotation, origin_mm)
        scene = Scene(self.person, placement.to_model(target_mm), expression)
        to_model = placement.model_rotation.T
        whole = View(
            placement.to_model(np.zeros(3)), to_model @ np.linalg.inv(self.camera.matrix), *self._size_px
        )
        lighting = self._lighting.turned(to_model)
        eye_samples = int(np.clip(np.ceil(origin_mm[2] / self.camera.fx_px / _EYE_PIXEL_MM), 1, 5))
        regions = [
            (scene.vertices_mm, 1),
            *((eye_mm + _EYE_BOX_MM, eye_samples) for eye_mm in self.person.eye_centres_mm),
        ]
        radiance = self._backdrop.copy()
        for points_mm, samples in regions:
            points_px = whole.project_px(points_mm)
            left, top = np.clip(points_px.min(axis=0) - 2, 0, self._size_px).astype(int)
            right, bottom = np.clip(points_px.max(axis=0) + 3, 0, self._size_px).astype(int)
            if left < right and top < bottom:
                shift = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
                view = View(whole.origin_mm, whole.ray_of_pixel @ shift, right - left, bottom - top)
                box = np.s_[top:bottom, left:right]
                radiance[box] = render(scene, view, lighting, self._backdrop[box], samples)
        return RenderedFrame(
            rgb=develop(cv2.GaussianBlur(radiance, (3, 3), 0.5), self._exposure),
            gaze=unit(target_mm - origin_mm),
            head_rotation=head_rotation,
            origin_mm=origin_mm,
            eye_centres_px=whole.project_px(self.person.eye_centres_mm),
            openness=scene.openness,
        )


def frames_of_person(
    model: HeadModel, rng: np.random.Generator, camera: Camera
) -> Iterator[tuple[Pixels, dict[str, object]]]:
    """Unrelated stills of a new person, each with its row of a labelled folder."""
    person = Person(model, rng)
    studio = Studio(person, camera, rng)
    for _ in range(FRAMES_PER_PERSON):
        target_mm = random_target_mm(person, rng)
        origin_mm = rng.uniform(400, 700) * np.array([rng.uniform(-0.15, 0.15), rng.uniform(-0.1, 0.05), 1])
        facing_camera = normalizing_rotation(origin_mm, np.eye(3)).T
        head_rotation = facing_camera @ random_head_rotation(person, target_mm, rng)
        seen_target_mm = Placement(person, head_rotation, origin_mm).to_camera(target_mm)
        frame = studio.shoot(head_rotation, origin_mm, seen_target_mm, random_expression(rng))
        yield frame.rgb, {**frame.truth(), "glasses": int(person.glasses is not None)}
