"""Showing what long commands log."""

import logging


def show_log() -> None:
    """Send gazeline's own log lines to standard error."""
    logger = logging.getLogger("gazeline")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]
    logger.propagate = False
