"""The live command in a process of its own, and headless Chromium to visit it."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import cv2
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@contextmanager
def live_server(*options):
    """Yields the process and the page's address, and ends with Ctrl-C."""
    command = [sys.executable, "-m", "gazeline", "live", "--port", "0", "--no-browser", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http\S+", process.stdout.readline())
            assert address, process.stderr.read()
            yield process, address[0]
        finally:
            process.send_signal(signal.SIGINT)


def write_camera_clip(path, frames):
    """RGB frames as the 30 Hz Y4M file that Chromium can play as a camera."""
    height, width = frames[0].shape[:2]
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F30:1 Ip A1:1 C420jpeg\n".encode())
        for rgb in frames:
            file.write(b"FRAME\n" + cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420).tobytes())
    return path


@contextmanager
def chromium_with_camera(clip):
    """Yields a browser context whose camera plays a clip over and over, on a 1280x720 screen."""
    camera = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={clip}")
    size = {"width": 1280, "height": 720}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*_OFFLINE, "--disable-gpu", *camera]
        ) as browser,
    ):
        yield browser.new_context(viewport=size, screen=size, permissions=["camera"])
