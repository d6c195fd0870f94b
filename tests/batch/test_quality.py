import numpy as np
import pytest

from gazeline.batch.quality import QualityMeter
from gazeline.results import Face
from tests.outputs.frames import PROFILE, face, frame


def quality_of(results, profile=None):
    meter = QualityMeter(profile)
    for result in results:
        meter.write(result)
    return meter.quality()


def test_shares_and_size_are_those_of_the_largest_face():
    bystander = face(face=1, left_eye_x_px=300.0)
    blink = Face(0, "eyes_closed", left_eye_x_px=350, right_eye_x_px=290)
    quality = quality_of(
        [frame(0, bystander, face()), frame(1, face()), frame(2, blink, bystander), frame(3)]
    )
    assert (quality.frames, quality.face_share, quality.valid_share, quality.eye_distance_px) == (
        4,
        0.75,
        0.5,
        60,
    )
    assert quality.duration_s == pytest.approx(4 / 30)


@pytest.mark.parametrize(("profile", "gain"), [(None, 1), (PROFILE, 2)])
def test_precision_is_the_noise_and_not_the_saccades(profile, gain):
    rng = np.random.default_rng(0)
    angles_deg = np.repeat(rng.uniform(-4, 4, (40, 2)), 30, axis=0) + rng.normal(0, 0.25, (1200, 2))
    points_px = gain * angles_deg / PROFILE.deg_per_px + (960, 540)
    faces = [
        face(*angles, screen_x_px=x, screen_y_px=y)
        for angles, (x, y) in zip(angles_deg, points_px, strict=True)
    ]
    quality = quality_of([frame(*pair) for pair in enumerate(faces)], profile)
    # A step is the difference of two samples on two axes: twice the noise of one.
    assert quality.precision_rms_deg == pytest.approx(gain * 0.5, rel=0.08)
