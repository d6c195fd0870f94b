"""Google's face models, which the build puts into the package."""

from pathlib import Path

from gazeline.errors import GazelineError
from gazeline.runtime import Network


def load_face_network(name: str) -> Network:
    """They are too small to gain from a second thread."""
    path = Path(__file__).parent / "models" / f"{name}.tflite"
    if not path.is_file():
        raise GazelineError(
            f"{path}: this face model is missing; install gazeline with pip, which fetches it"
        )
    return Network(path)
