"""Weights, their records and the runtime: patches in, gaze out."""
