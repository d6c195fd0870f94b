"""The error that users can act on."""


class GazelineError(Exception):
    """Bad input or set-up. The message is one line that names the file, the cause and the remedy."""
