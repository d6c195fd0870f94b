"""The time from a camera frame to the gaze dot of `gazeline live`, in headless Chromium on loopback.

    python -m benchmarks.live_latency VIDEO [--seconds N]

VIDEO shows one face, and is played as a 30 Hz camera. The clock starts when the browser has a frame, and
stops when the page has moved the dot; the camera's own delay and the display's are not in it.
"""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from gazeline.estimation.record import read_record
from gazeline.estimation.weights_files import weights_path
from gazeline.geometry.camera import Camera
from gazeline.media.sources import read_frames
from gazeline.screen.display import Screen
from gazeline.screen.gaze_map import GazeMap
from gazeline.screen.profile import Profile, save_profile
from tests.live.browser import chromium_with_camera, live_server, write_camera_clip

SIZES_PX = ((640, 480), (1280, 720))
WARM_UP_S = 2

# The timer fires after the page's own handler, which moves the dot.
WATCH_THE_DOT = """
window.delaysMs = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const { gaze } = JSON.parse(data);
      if (gaze?.face?.screen_x_px == null) return;
      setTimeout(() => delaysMs.push(performance.timeOrigin + performance.now() - 1000 * gaze.time_s));
    });
  }
};
"""


def measure_delays_ms(video, size_px, seconds, folder):
    frames = [
        np.asarray(ImageOps.pad(Image.fromarray(frame.rgb), size_px))
        for frame in islice(read_frames(video), 30)
    ]
    clip = write_camera_clip(folder / "camera.y4m", frames + frames[::-1])
    # Any profile costs the same time, so an uncorrected one will do.
    record, screen = read_record(weights_path("default")), Screen(1280, 720, 480, 270)
    profile = Profile(
        screen, record.name, record.sha256, Camera.assumed(*size_px), GazeMap(), distance_mm=600
    )
    save_profile(profile, folder / "profile.json")
    with (
        live_server("--profile", folder / "profile.json") as (_, address),
        chromium_with_camera(clip) as browser,
    ):
        page = browser.new_page()
        page.add_init_script(WATCH_THE_DOT)
        page.goto(address)
        for name in ("Start the camera", "Explore", "Gaze dot"):
            page.get_by_role("button", name=name).click()
        page.locator("#dot").wait_for()
        page.wait_for_timeout(1000 * WARM_UP_S)
        page.evaluate("delaysMs.length = 0")
        page.wait_for_timeout(1000 * seconds)
        return np.array(page.evaluate("delaysMs"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    arguments = parser.parse_args()
    print("| camera | median, ms | 95th percentile, ms | dots a second |\n|---|---|---|---|")
    for width_px, height_px in SIZES_PX:
        with tempfile.TemporaryDirectory() as folder:
            delays_ms = measure_delays_ms(
                arguments.video, (width_px, height_px), arguments.seconds, Path(folder)
            )
        median_ms, high_ms = np.percentile(delays_ms, [50, 95])
        rate_hz = len(delays_ms) / arguments.seconds
        print(f"| {width_px}x{height_px} | {median_ms:.1f} | {high_ms:.1f} | {rate_hz:.1f} |")


if __name__ == "__main__":
    main()
