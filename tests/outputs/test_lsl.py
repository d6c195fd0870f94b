import math
import socket
import sys
from contextlib import suppress
from pathlib import Path

import pylsl
import pytest

from gazeline.outputs.lsl import CHANNELS, LslOutlet
from tests.outputs.frames import face, frame


@pytest.fixture(scope="module")
def outlet():
    """Being liblsl's first use in the process, this keeps the inlet below to loopback too."""
    return LslOutlet()


def test_an_inlet_gets_described_samples_at_their_capture_times(outlet):
    [found] = pylsl.resolve_byprop("name", "gazeline", timeout=20)
    inlet = pylsl.StreamInlet(found)
    inlet.open_stream(timeout=20)
    info = inlet.info(timeout=20)
    assert (info.type(), info.get_channel_types()[:2]) == ("Gaze", ["ScreenX", "ScreenY"])

    outlet.write(frame(30, face(screen_x_px=12.5)))
    outlet.write(frame(0))  # Captured a second earlier than the first, so it is that late.
    (first, first_s), (second, second_s) = inlet.pull_sample(timeout=20), inlet.pull_sample(timeout=20)
    inlet.close_stream()
    values = dict(zip(info.get_channel_labels(), first, strict=True))
    assert (values["screen_x_px"], values["yaw_deg"], values["frame"]) == (12.5, -10, 30)
    assert sum(map(math.isnan, second)) == len(CHANNELS) - 1
    assert first_s - second_s == pytest.approx(1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tie liblsl's ports to loopback")
def test_no_port_of_the_outlet_faces_the_network(outlet):
    interfaces = []
    for descriptor in Path("/proc/self/fd").iterdir():
        with (
            suppress(OSError),
            socket.fromfd(int(descriptor.name), socket.AF_INET, socket.SOCK_STREAM) as own,
        ):
            if own.getsockname()[0] in ("0.0.0.0", "::") and own.getsockopt(
                socket.SOL_SOCKET, socket.SO_ACCEPTCONN
            ):
                interfaces.append(own.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16))
    assert interfaces == [b"lo\0"]
