import asyncio
import json
import struct
from contextlib import suppress
from dataclasses import replace
from threading import Thread

import cv2
import httpx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from gazeline.batch.settings import Settings
from gazeline.errors import GazelineError
from gazeline.estimation.record import read_record
from gazeline.geometry.camera import Camera
from gazeline.live import messages
from gazeline.live.access import Access
from gazeline.live.server import Inbox, listen, make_server
from gazeline.live.session import Session
from gazeline.outputs.columns import COLUMNS
from gazeline.outputs.reading import read_table
from gazeline.screen.profile import save_profile
from tests.estimation.toy_weights import write_toy_weights
from tests.outputs.frames import PROFILE

TOKEN = "a-token-for-the-tests"
SUBSCRIBER = "http://localhost:3000"


def frame(time_s, width=64, height=48):
    return (
        struct.pack("<d", time_s) + cv2.imencode(".jpg", np.zeros((height, width, 3), np.uint8))[1].tobytes()
    )


def command(name, /, **details):
    return json.dumps({"type": name, **details})


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return write_toy_weights(tmp_path_factory.mktemp("weights") / "toy.onnx", openness=0.8)


@pytest.fixture(scope="module")
def host(weights, tmp_path_factory):
    """A real server on loopback, in a thread."""
    with listen(0) as listener:
        address, port = listener.getsockname()
        session = Session(Settings(str(weights), threads=1), tmp_path_factory.mktemp("recordings"))
        server = make_server(session, Access(port, TOKEN, (SUBSCRIBER,)))
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"{address}:{port}"
        server.should_exit = True
        thread.join()


def socket_to(host, path, token=TOKEN, **options):
    return connect(f"ws://{host}/{path}?token={token}", proxy=None, **options)


def get(host, path, /, **headers):
    return httpx.get(f"http://{host}/{path}", headers=headers, trust_env=False)


def ask(page, message):
    page.send(message)
    return json.loads(page.recv())


def test_the_page_needs_the_token_the_host_and_the_origin(host):
    assert host.startswith("127.0.0.1:")
    page = get(host, f"?token={TOKEN}")
    assert (page.status_code, page.headers["content-security-policy"][:18]) == (200, "default-src 'self'")
    refused = [
        get(host, ""),
        get(host, "?token=é"),
        get(host, "files/gaze.csv"),
        get(host, f"?token={TOKEN}", host="rebound.example:" + host.partition(":")[2]),
        get(host, f"?token={TOKEN}", origin="http://other.example"),
        get(host, f"?token={TOKEN}", origin=SUBSCRIBER),
    ]
    assert {answer.status_code for answer in refused} == {403}


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("session", {"token": "wrong"}),
        ("gaze", {"token": ""}),
        ("gaze", {"origin": "http://other.example"}),
        ("gaze", {"origin": "null"}),
        ("session", {"origin": SUBSCRIBER}),
    ],
)
def test_sockets_are_guarded_too(host, path, options):
    with pytest.raises(InvalidStatus, match="403"), socket_to(host, path, **options):
        pass


def test_a_subscriber_gets_gaze_and_the_recording_can_be_downloaded(host):
    with socket_to(host, "gaze", origin=SUBSCRIBER) as subscriber, socket_to(host, "session") as page:
        page.recv()
        ask(page, command("start_recording"))
        for time_s in (100.0, 100.25):
            assert ask(page, frame(time_s))["gaze"] == json.loads(subscriber.recv())
        assert "gaze" not in ask(page, frame(100.1))
        table, notes = ask(page, command("stop_recording"))["state"]["files"][-2:]
    header, *rows = get(host, f"files/{table}?token={TOKEN}").text.splitlines()
    assert header == ",".join(COLUMNS)
    assert [row.split(",")[1:3] for row in rows] == [["0", "0.000000"], ["1", "0.250000"]]
    assert get(host, f"files/{notes}?token={TOKEN}").json()["start_unix_s"] == 100
    assert get(host, f"files/other.csv?token={TOKEN}").status_code == 404


def test_a_bad_message_is_answered_and_an_oversized_one_ends_the_line(host):
    with socket_to(host, "session") as page:
        page.recv()
        for message, problem in {
            "{": "not a command",
            b"123": "begin with its time",
            frame(1)[:40]: "not a readable JPEG",
            frame(1, 4000, 3000): "past the limit",
            command("choose_model", name="other.onnx"): "not on offer",
            command(
                "validate", screen_px=[9, 9], targets=[{"place": [0, 0], "start_s": 0, "end_s": 1}]
            ): "calibrate first",
        }.items():
            assert problem in ask(page, message)["problem"]
        assert ask(page, frame(2))["hints"] == [{"text": "No face in view", "ok": False}]
        with pytest.raises(ConnectionClosedError):
            ask(page, bytes(messages.MAX_MESSAGE_BYTES + 1))


def test_a_second_page_is_told_of_the_first(host, monkeypatch):
    with socket_to(host, "session") as first:
        first.recv()
        monkeypatch.setattr("gazeline.live.server._RELOAD_S", 0.01)
        with socket_to(host, "session") as second, pytest.raises(ConnectionClosedError, match="another tab"):
            second.recv()


def test_a_used_port_is_named(host):
    with pytest.raises(GazelineError, match="--port"):
        listen(int(host.partition(":")[2]))


def test_waiting_frames_give_way_to_newer_ones_and_commands_keep_their_place():
    async def taken():
        inbox = Inbox()
        for message in (b"1", b"2", "stop", b"3", b"4", None):
            inbox.put(message)
        return [await inbox.get() for _ in range(4)]

    assert asyncio.run(taken()) == [b"2", "stop", b"4", None]


def test_a_profile_for_another_camera_is_set_aside_and_tracking_goes_on(weights, tmp_path):
    profile = replace(PROFILE, weights_sha256=read_record(weights).sha256, camera=Camera.assumed(640, 480))
    save_profile(profile, tmp_path / "p.json")
    session = Session(Settings(str(weights), profile=tmp_path / "p.json", threads=1), tmp_path)
    assert session.take(frame(1))["gaze"]["screen_px"] == (1920, 1080)
    assert "for another camera" in session.take(frame(2, 64, 36))["problem"]
    assert session.take(frame(3, 64, 36))["gaze"]["screen_px"] is None


def test_quick_recordings_get_their_own_files_and_a_failing_disk_is_reported(weights, tmp_path):
    session = Session(Settings(str(weights), threads=1), tmp_path / "out")
    for time_s in (1, 2):
        for message in (command("start_recording"), frame(time_s), command("stop_recording")):
            session.take(message)
    assert [len(read_table(path)["frame"]) for path in (tmp_path / "out").glob("*.csv")] == [1, 1]
    (tmp_path / "out").rename(tmp_path / "moved")
    (tmp_path / "out").write_text("a file in the folder's place")
    session.take(command("start_recording"))
    answer = session.take(frame(3))
    assert (str(tmp_path / "out") in answer["problem"], answer["state"]["recording"]) == (True, False)


@given(share=st.floats(0, 1), noise=st.binary(max_size=8))
def test_a_damaged_frame_gives_a_picture_or_a_message(share, noise):
    whole = frame(1)
    at = int(share * len(whole))
    damaged = whole[:at] + noise + whole[at + 4 :]
    with suppress(GazelineError):
        assert np.isfinite(messages.read_frame_time_s(damaged))
        assert messages.read_frame_picture(damaged).shape[2] == 3
