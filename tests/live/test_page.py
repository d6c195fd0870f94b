import base64
import json
import os
import re
import signal
import sys
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from gazeline.estimation.record import read_record
from gazeline.estimation.weights_files import weights_path
from gazeline.geometry.angles import rotation_from_angles
from gazeline.geometry.camera import Camera
from gazeline.media.sources import read_frames
from gazeline.outputs.reading import read_table
from gazeline.screen.profile import save_profile
from gazeline.synthesis.frames import Studio
from gazeline.synthesis.head_model import load_head_model
from gazeline.synthesis.person import Person
from tests.live.browser import CHROMIUM, chromium_with_camera, live_server, write_camera_clip
from tests.outputs.frames import PROFILE

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH"),
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals"),
]
expect.set_options(timeout=60_000)

SCREEN_MM = (480, 270)
CALIBRATION = [(0.5, 0.5), (0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)]
VALIDATION = [(0.42, 0.58), (0.2, 0.22), (0.8, 0.2), (0.78, 0.8), (0.22, 0.78)]


@pytest.fixture(scope="module")
def looks(face_kit):
    """A rendered person looking at each place on a screen below the camera."""
    rng = np.random.default_rng(1)
    studio = Studio(Person(load_head_model(face_kit), rng, glasses=False), Camera.assumed(640, 480), rng)
    head, eyes_mm = rotation_from_angles(np.radians([3, 0])), np.array([0, 10, 450])
    return {
        (x, y): studio.shoot(
            head, eyes_mm, np.array([(0.5 - x) * SCREEN_MM[0], 15 + y * SCREEN_MM[1], 0])
        ).rgb
        for x, y in CALIBRATION + VALIDATION
    }


@pytest.fixture(scope="module")
def browser(looks, tmp_path_factory):
    clip = write_camera_clip(tmp_path_factory.mktemp("camera") / "clip.y4m", list(looks.values()))
    with chromium_with_camera(clip) as context:
        yield context


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def screenshot(page, name):
    """For a person to look at: set GAZELINE_SCREENSHOTS to a folder."""
    if folder := os.environ.get("GAZELINE_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def wait_for_dot(page, x, y):
    page.evaluate("place => window.lookAt = place", [x, y])
    near = """([x, y]) => {
        const box = document.getElementById("dot").getBoundingClientRect();
        const [left, top] = [x * innerWidth - box.width / 2, y * innerHeight - box.height / 2];
        return Math.hypot(box.x - left, box.y - top) < 130;
    }"""
    page.wait_for_function(near, arg=[x, y])


def test_from_opening_the_page_through_calibration_to_a_saved_recording(page, looks, tmp_path):
    jpegs = [
        [*place, base64.b64encode(cv2.imencode(".jpg", rgb[..., ::-1])[1]).decode()]
        for place, rgb in looks.items()
    ]
    page.add_init_script(f"window.looks = {json.dumps(jpegs)}")
    page.add_init_script(path=Path(__file__).with_name("following_camera.js"))
    with live_server("--out-dir", tmp_path / "out") as (_, address):
        page.goto(address)
        expect(page.get_by_label("Model")).to_have_value("default")
        screenshot(page, "1-opened")
        click(page, "Start the camera")
        expect(page.get_by_label("Hints")).to_contain_text("cm away")
        screenshot(page, "2-camera")
        click(page, "Continue")
        page.get_by_label("Diagonal").fill("21.7")
        expect(page.get_by_label("Height")).to_have_value(str(SCREEN_MM[1]))
        screenshot(page, "3-screen")
        click(page, "Continue")

        page.get_by_label("Targets").select_option("5")
        page.locator("#calibrate").click()
        expect(page.locator("#target")).to_be_visible()
        screenshot(page, "4-target")
        expect(page.locator("#score-title, #problem").filter(has_text=re.compile("."))).to_contain_text(
            "Calibrated"
        )
        screenshot(page, "5-calibrated")
        click(page, "Check accuracy")
        expect(page.locator("#score-title")).to_contain_text("new targets")
        screenshot(page, "6-validated")
        assert float(page.locator("#figures dd").first.inner_text().rstrip("°")) < 4

        click(page, "Continue")
        click(page, "Start recording")
        click(page, "Gaze dot")
        wait_for_dot(page, 0.1, 0.1)
        wait_for_dot(page, 0.78, 0.8)
        screenshot(page, "7-dot")
        click(page, "Back")

        picture = {
            "name": "<img src=x>.png",
            "mimeType": "image/png",
            "buffer": cv2.imencode(".png", np.full((9, 16), 200, np.uint8))[1].tobytes(),
        }
        page.locator("#picture-file").set_input_files(picture)
        click(page, "Look at <img src=x>.png")
        expect(page.locator("#picture")).to_be_visible()
        page.wait_for_timeout(700)
        click(page, "Show heat map")
        screenshot(page, "8-heat-map")
        with page.expect_download() as saved:
            click(page, "Save as PNG")
        heat = cv2.imread(str(saved.value.path()))
        rows, columns = np.nonzero(heat[..., 0] < 100)
        assert (columns.mean() / 1280, rows.mean() / 720) == pytest.approx((0.78, 0.8), abs=0.15)
        click(page, "Back")

        click(page, "Stop recording")
        click(page, "Re-centre")
        expect(page.locator("#news")).to_contain_text("centred again")
        with page.expect_download() as saved:
            page.get_by_role("link", name=".csv").click()
        screenshot(page, "9-recorded")
        table = read_table(saved.value.path())
    assert list(table["frame"]) == list(range(len(table["frame"])))
    assert set(table["status"]) == {"ok"}
    assert table["screen_x_px"].min() < 0.2 * 1280 < 0.7 * 1280 < table["screen_x_px"].max()
    assert sorted(path.suffix for path in (tmp_path / "out").iterdir()) == [".csv", ".json", ".json", ".json"]


UNPLUG = """() => {
    const [track] = document.getElementById("video").srcObject.getTracks();
    track.stop();
    track.dispatchEvent(new Event("ended"));
}"""


@pytest.mark.parametrize("ending", ["tab closed", "camera unplugged", "ctrl-c"])
def test_no_ending_loses_a_recorded_row(page, tmp_path, ending):
    recorded_s = []

    def note(text):
        if (seconds := json.loads(text).get("gaze", {}).get("recorded_s")) is not None:
            recorded_s.append(seconds)

    page.on("websocket", lambda socket: socket.on("framereceived", note))
    if ending == "tab closed":  # This one also takes frames the way that Firefox and Safari must.
        page.add_init_script("delete window.MediaStreamTrackProcessor")
    with live_server("--out-dir", tmp_path) as (server, address):
        page.goto(address)
        for name in ("Start the camera", "Explore"):
            click(page, name)
        page.get_by_label("Also keep the camera's video").check()
        click(page, "Start recording")
        expect(page.locator("#step-explore .record")).to_contain_text(re.compile("0:0[1-9]"))
        if ending == "tab closed":
            page.close()
        elif ending == "camera unplugged":
            page.evaluate(UNPLUG)
            expect(page.get_by_role("alert")).to_contain_text("The recording is saved")
            screenshot(page, "10-unplugged")
        server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read().count("\n")) == (0, 1)
        if ending == "ctrl-c":
            expect(page.get_by_role("alert")).to_contain_text("gazeline has stopped")
    [table], [video] = tmp_path.glob("*.csv"), tmp_path.glob("*.mp4")
    times_s = read_table(table)["time_s"]
    assert len(recorded_s) > 2
    assert times_s[: len(recorded_s)] == pytest.approx(recorded_s, abs=1e-5)
    assert len(list(read_frames(video))) == len(times_s)


def test_a_page_of_an_allowed_origin_gets_points_through_the_script(page, browser, tmp_path):
    save_profile(
        replace(PROFILE, weights_sha256=read_record(weights_path("default")).sha256), tmp_path / "p.json"
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        with live_server("--profile", tmp_path / "p.json", "--allow-origin", origin) as (_, address):
            page.goto(address)
            click(page, "Start the camera")
            (tmp_path / "index.html").write_text(f"""<script type="module">
                import {{ subscribe }} from "{address.partition("?")[0]}page/subscribe.js";
                subscribe("{page.locator("#gaze-address").text_content()}", (point, message) => {{
                    if (point) document.title = `${{message.face.status}} ${{isFinite(point.x + point.y)}}`;
                }});
            </script>""")
            with browser.new_page() as experiment:
                experiment.goto(origin)
                expect(experiment).to_have_title("ok true")
        site.shutdown()
