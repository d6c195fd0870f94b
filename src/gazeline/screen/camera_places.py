"""Where a camera may sit. Light enough for `--help` to import."""

from typing import Literal

CameraPlace = Literal["above", "below", "left", "right", "near", "front"]
"""At the middle of an edge, as the person sees it; anywhere near the screen's plane; or well in front."""
