"""Gaze as a Lab Streaming Layer outlet."""

import math
import socket
import sys
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pylsl

from gazeline.outputs.columns import COLUMNS, rows_of
from gazeline.results import FrameResult

# liblsl's own default announces a stream to the whole site. `PortRange = 0` makes the data ports random,
# because a peer that knows this machine's address would find the usual ones without any announcement.
THIS_MACHINE_ONLY = """
[ports]
IPv6 = disable
PortRange = 0
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
Interfaces = {127.0.0.1}
[log]
level = -2
"""

CHANNELS = (  # Column, XDF type, unit, coordinate system.
    ("screen_x_px", "ScreenX", "pixels", "image-space"),
    ("screen_y_px", "ScreenY", "pixels", "image-space"),
    ("gaze_x", "DirectionX", "normalized", "camera-space"),
    ("gaze_y", "DirectionY", "normalized", "camera-space"),
    ("gaze_z", "DirectionZ", "normalized", "camera-space"),
    ("origin_x_mm", "PositionX", "mm", "camera-space"),
    ("origin_y_mm", "PositionY", "mm", "camera-space"),
    ("origin_z_mm", "PositionZ", "mm", "camera-space"),
    ("pitch_deg", "", "degrees", "camera-space"),
    ("yaw_deg", "", "degrees", "camera-space"),
    ("error_deg", "", "degrees", ""),
    ("left_openness", "", "normalized", ""),
    ("right_openness", "", "normalized", ""),
    ("face", "", "", ""),
    ("frame", "FrameNumber", "", ""),
)
_POSITIONS = [COLUMNS.index(channel[0]) for channel in CHANNELS]


class LslOutlet:
    """A stream named `gazeline`, of type `Gaze`, with a sample for each row of the table.

    With `network`, liblsl follows the lab's own `lsl_api.cfg`. It reads its settings once in a process.
    """

    def __init__(self, *, network: bool = False) -> None:
        if not network:
            pylsl.set_config_content(THIS_MACHINE_ONLY)
        source_id = f"gazeline@{socket.gethostname()}"
        info = pylsl.StreamInfo(
            "gazeline", "Gaze", len(CHANNELS), pylsl.IRREGULAR_RATE, "double64", source_id
        )
        channels = info.desc().append_child("channels")
        for label, *description in CHANNELS:
            channel = channels.append_child("channel")
            channel.append_child_value("label", label)
            channel.append_child_value("eye", label.partition("_")[0] if "openness" in label else "both")
            for key, value in zip(("type", "unit", "coordinate_system"), description, strict=True):
                if value:
                    channel.append_child_value(key, value)
        info.desc().append_child("acquisition").append_child_value("manufacturer", "gazeline")
        self._outlet = pylsl.StreamOutlet(info)
        if not network:
            ports = ElementTree.fromstring(self._outlet.get_info().as_xml())
            _tie_to_loopback({int(ports.findtext(name, "")) for name in ("v4data_port", "v4service_port")})
        self._source = ""
        self._clock_offset_s = math.inf

    def write(self, result: FrameResult) -> None:
        """Send a frame, stamped with its capture time on the LSL clock. Unknown values are NaN."""
        stamp_s = pylsl.local_clock()
        if result.time_s is not None:
            if result.source != self._source:
                self._source, self._clock_offset_s = result.source, math.inf
            # The frame that got here soonest ties the two clocks best, and tracking's jitter stays out.
            self._clock_offset_s = min(self._clock_offset_s, stamp_s - result.time_s)
            stamp_s = result.time_s + self._clock_offset_s
        for row in rows_of(result):
            self._outlet.push_sample([math.nan if row[i] is None else row[i] for i in _POSITIONS], stamp_s)


def _tie_to_loopback(ports: set[int]) -> None:
    """liblsl opens its data ports on every interface, whatever its settings. Linux lets us narrow that."""
    if sys.platform == "linux":
        for descriptor in Path("/proc/self/fd").iterdir():
            with (
                suppress(OSError),
                socket.fromfd(int(descriptor.name), socket.AF_INET, socket.SOCK_STREAM) as copy,
            ):
                address = copy.getsockname()
                if address[0] == "0.0.0.0" and address[1] in ports:
                    copy.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
