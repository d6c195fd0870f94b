from unittest.mock import patch

import cv2
import numpy as np
import pytest

from gazeline.faces.detector import Detector
from gazeline.faces.finder import FaceFinder
from gazeline.faces.follower import FaceFollower
from gazeline.faces.landmarks import eye_centres_px
from gazeline.geometry.pictures import Picture
from gazeline.media.images import read_image


@pytest.fixture(scope="module")
def follow(shared_data):
    """From each frame's people, as {name: x of their picture}, to each frame's {identity: x}."""
    finder = FaceFinder()
    her = read_image(shared_data / "mpiigaze-frame/day01_0087.jpg")[200:690, 450:890]
    him = read_image(shared_data / "photos/portrait.jpg")[120:770, 330:900]
    heads = {
        "her": cv2.resize(her, (160, 180)),
        "him": cv2.resize(him, (160, 180), interpolation=cv2.INTER_AREA),
    }

    def run(frames, max_faces=None, walls=None, brightness=1):
        follower, seen = FaceFollower(finder, max_faces), []
        for index, people in enumerate(frames):
            rgb = np.full((360, 800, 3), walls[index] if walls else 90 if people else 0, np.uint8)
            for name, x in people.items():
                rgb[90:270, x - 80 : x + 80] = heads[name]
            faces = follower.follow(Picture(cv2.convertScaleAbs(rgb, alpha=brightness)), index / 30)
            seen.append({identity: eye_centres_px(landmarks)[:, 0].mean() for identity, landmarks in faces})
        return seen

    return run


def test_two_moving_faces_keep_their_identities_when_one_is_hidden(follow):
    frames = [{"her": 120 + 4 * n} | ({} if 15 <= n < 20 else {"him": 680 - 5 * n}) for n in range(35)]
    seen = follow(frames)
    names = {identity: "her" if x < 400 else "him" for identity, x in seen[0].items()}
    for people, faces in zip(frames, seen, strict=True):
        assert {names[identity]: x for identity, x in faces.items()} == pytest.approx(people, abs=25)


def test_passing_behind_someone_swaps_no_identity(follow):
    seen = follow([{"him": 600 - 10 * n, "her": 400} for n in range(42)])
    her, him = sorted(seen[0], key=seen[0].get)
    assert all(faces[her] == pytest.approx(400, abs=25) for faces in seen)
    assert seen[-1] == pytest.approx({her: 400, him: 190}, abs=25)


def test_one_face_waits_for_its_person_and_ignores_a_passer_by(follow):
    frames = (
        [{"her": 200}] * 5
        + [{"her": 200, "him": 600}] * 20
        + [{"him": 600}] * 30
        + [{"her": 230, "him": 600}] * 3
    )
    for people, faces in zip(frames, follow(frames, max_faces=1), strict=True):
        assert faces == pytest.approx({0: people["her"]} if "her" in people else {}, abs=25)


def test_someone_who_stays_away_gives_up_the_place(follow):
    assert list(follow([{"her": 200}] * 5 + [{"him": 600}] * 50, max_faces=1)[-1]) == [1]


def test_after_a_cut_nobody_is_waited_for(follow):
    seen = follow([{"her": 200}] * 5 + [{"him": 600}], max_faces=1, walls=[90] * 5 + [200])
    assert list(seen[-1]) == [1]


def test_a_newcomer_is_found_in_about_half_a_second(follow):
    assert list(follow([{"her": 200}] * 10 + [{"her": 200, "him": 600}] * 17)[-1]) == [0, 1]


@pytest.mark.parametrize("max_faces", [1, None])
def test_black_frames_cost_only_themselves(follow, max_faces):
    black = {0, 7, 20, 21, 22, 23, 24, 25, 50, 89}
    seen = follow([{} if n in black else {"her": 200 + 3 * n} for n in range(90)], max_faces)
    assert [list(faces) for faces in seen] == [[] if n in black else [0] for n in range(90)]


def test_an_unchanging_empty_scene_is_searched_rarely_and_yet_a_newcomer_is_seen_at_once(follow):
    with patch.object(Detector, "detect", autospec=True, side_effect=Detector.detect) as detect:
        follow([{}] * 120, walls=[90] * 120)
    assert 15 < detect.call_count < 70
    assert [list(faces) for faces in follow([{}] * 11 + [{"her": 200}], walls=[90] * 12)[-2:]] == [[], [0]]


@pytest.mark.parametrize("frames", range(6, 12))
def test_flow_does_not_carry_a_dim_face_on_after_it_is_gone(follow, frames):
    seen = follow([{"her": 200}] * frames + [{}], walls=[90] * (frames + 1), brightness=0.2)
    assert [list(faces) for faces in seen[-2:]] == [[0], []]
