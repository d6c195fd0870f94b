"""What MPIIGaze and MPIIFaceGaze share: the evaluation lists, and the way of giving a head's pose."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import cv2

from gazeline.arrays import Floats
from gazeline.datasets.public.files import lines_of, locate
from gazeline.datasets.reading import Request
from gazeline.datasets.samples import SIDES, Part
from gazeline.errors import GazelineError

LICENCE = "CC BY-NC-SA 4.0"
PERSON = "p[0-9][0-9]"

Choices = dict[str, list[str]]
"""For each `dayYY/NNNN.jpg`, the eye of each line that lists it."""


def rotation_of(vector: Floats) -> Floats:
    """The matrix of a rotation vector."""
    return cv2.Rodrigues(vector.astype(float))[0]


def read_lists(folder: Path) -> dict[str, Choices]:
    """Each person's evaluation list, from MPIIGaze's folder or any below it."""
    plain = sorted(folder.glob(f"{PERSON}.txt"))
    remedy = "give MPIIGaze's folder as --lists, or prepare mpiigaze with --all"
    lists: dict[str, Choices] = {}
    for path in plain or locate(folder, f"sample list for eye image/{PERSON}.txt", remedy):
        choices = lists[path.stem] = defaultdict(list)
        for number, line in lines_of(path):
            image, *sides = line.split()
            if len(sides) != 1 or sides[0] not in SIDES:
                raise GazelineError(f"{path}, line {number}: is not an image followed by left or right")
            choices[image] += sides
    return lists


class Selection:
    """The images to read: each once with both eyes, or as often as the evaluation lists name it."""

    def __init__(self, lists: Path | None) -> None:
        self._waiting = read_lists(lists) if lists else None

    def take(self, person: str, image: str) -> list[str]:
        """The eye that each row of this image is labelled for, or `both`."""
        return ["both"] if self._waiting is None else self._waiting.get(person, {}).pop(image, [])

    def wants(self, person: str, day: str) -> bool:
        """Whether any image of that day is still to come."""
        return self._waiting is None or any(name.startswith(day) for name in self._waiting.get(person, ()))

    def count_absent(self, request: Request) -> None:
        """Count the list lines that no image answered."""
        for person, choices in (self._waiting or {}).items():
            for image in (image for image, sides in choices.items() for _ in sides):
                request.skip("listed, but not in the data", f"{person}/{image}")


def labelled_for(parts: Mapping[str, Part], sides: list[str]) -> Iterator[dict[str, Part]]:
    """A row for each side. The other eye keeps its picture and loses its label, so it is no sample."""
    for side in sides:
        others = [other for other in SIDES if side not in (other, "both")]
        yield {**parts, **{other: replace(parts[other], gaze_rad=None) for other in others}}
