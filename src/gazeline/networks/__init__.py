"""Gaze networks as plain torch modules."""
