"""Rendered eyes as standard patches."""

from collections.abc import Iterator

import numpy as np

from gazeline.arrays import Pixels
from gazeline.geometry.angles import angles_from_direction, head_angles
from gazeline.geometry.camera import Camera
from gazeline.geometry.face_model import MODEL_EYE_DISTANCE_MM
from gazeline.geometry.normalization import normalizing_rotation
from gazeline.geometry.patches import STANDARD_EYE, finish_patch, patch_to_image
from gazeline.synthesis.head_model import SIDES, HeadModel
from gazeline.synthesis.lighting import random_lighting
from gazeline.synthesis.person import Person
from gazeline.synthesis.poses import Placement, random_head_rotation, random_target_mm
from gazeline.synthesis.render import View, develop, render
from gazeline.synthesis.scene import Scene, random_expression

LOOKS_PER_PERSON = 4
VIEWS_PER_LOOK = 5
"""A scene costs as much as several patches, so each is seen from several places, in several lights."""
PATCHES_PER_PERSON = LOOKS_PER_PERSON * VIEWS_PER_LOOK * len(SIDES)
_BLINK_SHARE = 0.07
_UNIT_CAMERA = Camera(1, 1, 0, 0)


def patches_of_person(
    model: HeadModel, rng: np.random.Generator
) -> Iterator[tuple[Pixels, dict[str, object]]]:
    """Each patch of a new person, with its row of a labelled folder."""
    person = Person(model, rng, whole_face=False)
    # A tracker takes every face to have the model's size, and so sees a small one as further away.
    apparent_scale = MODEL_EYE_DISTANCE_MM / np.linalg.norm(np.diff(person.eye_centres_mm, axis=0))
    for look in range(LOOKS_PER_PERSON):
        target_mm = random_target_mm(person, rng)
        scene = Scene(person, target_mm, random_expression(rng, _BLINK_SHARE))
        for shot in range(VIEWS_PER_LOOK):
            head_rotation = random_head_rotation(person, target_mm, rng)
            placement = Placement(person, head_rotation, np.array([0, 0, rng.uniform(350, 900)]))
            to_model = placement.model_rotation.T
            lighting = random_lighting(rng).turned(to_model)
            background = np.full((1, 1, 3), np.exp(rng.uniform(-4.5, 0)), np.float32)
            for side, centre_mm in enumerate(placement.to_camera(person.eye_centres_mm)):
                rotation = normalizing_rotation(centre_mm, head_rotation)
                rays = to_model @ patch_to_image(
                    STANDARD_EYE, _UNIT_CAMERA, rotation, centre_mm * apparent_scale
                )
                view = View(
                    placement.to_model(np.zeros(3)), rays, STANDARD_EYE.width_px, STANDARD_EYE.height_px
                )
                radiance = render(scene, view, lighting, background, samples=2)
                patch = develop(radiance, exposure=0.3 / float(np.quantile(radiance[::3, ::3, 1], 0.8)))
                gaze_deg = np.degrees(
                    angles_from_direction(rotation @ (placement.to_camera(target_mm) - centre_mm))
                )
                head_deg = np.degrees(head_angles(rotation @ head_rotation))
                yield (
                    finish_patch(patch, STANDARD_EYE),
                    {
                        "eye": SIDES[side],
                        "moment": look * VIEWS_PER_LOOK + shot,
                        "gaze_pitch_deg": gaze_deg[0],
                        "gaze_yaw_deg": gaze_deg[1],
                        "head_pitch_deg": head_deg[0],
                        "head_yaw_deg": head_deg[1],
                        "openness": scene.openness[side],
                        "glasses": int(person.glasses is not None),
                    },
                )
