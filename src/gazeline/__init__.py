"""Gaze direction and point of regard from an ordinary camera."""

import os

# These libraries report usage on import unless told not to, and gazeline sends nothing.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
