"""The samples that stores hold for a network, gathered by index from the memory-mapped columns.

A batch has the network's pictures (`eye`, or `left_eye` and `right_eye`; `face`), perhaps `face_grid`, and:

- `gaze_rad`, `head_rad`: (batch, 2), the head's NaN if unknown. Mirrored eyes have their yaws negated.
- `openness`: NaN if unknown.
- `store`, `row`, `person`: positions in the list of stores, in that store, and in its people.
- `side`: 0 for a left eye or a face, 1 for a right eye.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazeline.arrays import Indices, Pixels
from gazeline.datasets.store import Store
from gazeline.errors import GazelineError
from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.angles import mirror_angles
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import PatchSpec
from gazeline.training.conversion import column_or_nan, convert_patches, read_angles, require_cover

Arrays = dict[str, NDArray[Any]]


def picture_specs(inputs: NetworkInputs) -> dict[str, PatchSpec]:
    """The pictures that a network takes, by name."""
    eyes = ("eye",) if inputs.single_eye else ("left_eye", "right_eye")
    specs = dict.fromkeys(eyes, inputs.eye) | {"face": inputs.face}
    return {name: spec for name, spec in specs.items() if spec}


class Samples:
    """The usable samples of some people in each store, ordered by store, row and side."""

    def __init__(
        self,
        stores: Sequence[Store],
        people: Sequence[Collection[str]],
        inputs: NetworkInputs,
        angles: AngleMeaning,
    ) -> None:
        self.stores, self.inputs, self.angles = stores, inputs, angles
        self._specs = picture_specs(inputs)
        tables = [self._read_labels(index, chosen) for index, chosen in enumerate(people)]
        self.labels: Arrays = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}

    def __len__(self) -> int:
        return len(self.labels["row"])

    def _read_labels(self, index: int, people: Collection[str]) -> Arrays:
        store, inputs = self.stores[index], self.inputs
        for name, spec in self._specs.items():
            require_cover(store, store.info.face if name == "face" else store.info.eye, spec)
        origin = self._specs.get("face") or next(iter(self._specs.values()))
        parts = ("left", "right") if inputs.single_eye else ("face",)
        angles = [read_angles(store, part, self.angles, origin.distance_mm) for part in parts]
        gaze_rad, head_rad = (np.stack(by_part, axis=1) for by_part in zip(*angles, strict=True))
        openness = np.stack([column_or_nan(store, f"{side}_openness") for side in ("left", "right")], axis=1)

        usable = np.isfinite(gaze_rad).all(axis=-1)
        if inputs.both_eyes:
            for side in ("left", "right"):
                usable &= f"{side}_eye" in store
        if not usable.any():
            needs = "an eye with its own gaze" if inputs.single_eye else " and ".join(self._specs)
            raise GazelineError(f"{store.folder}: no row has {needs}; choose another network")
        if inputs.head_pose and not inputs.head_pose_optional:
            usable &= np.isfinite(head_rad).all(axis=-1)
            if not usable.any():
                raise GazelineError(f"{store.folder}: has no head poses; choose a network that needs none")
        if inputs.single_eye and inputs.mirror_right_eye:
            gaze_rad[:, 1], head_rad[:, 1] = mirror_angles(gaze_rad[:, 1]), mirror_angles(head_rad[:, 1])

        chosen = np.array([person in people for person in store.info.people])
        row, side_of = np.nonzero(usable & chosen[store["person"], None])
        return {
            "gaze_rad": gaze_rad[row, side_of],
            "head_rad": head_rad[row, side_of],
            "openness": openness[row, side_of] if inputs.single_eye else openness[row].min(axis=1),
            "store": np.full(len(row), index),
            "row": row,
            "person": store["person"][row].astype(np.int64),
            "side": side_of,
        }

    def gather(self, positions: Indices) -> Arrays:
        """These samples' labels and 8-bit pictures, (batch, height, width, channels)."""
        batch = {name: column[positions] for name, column in self.labels.items()}
        for name, spec in self._specs.items():
            shape = (len(positions), spec.height_px, spec.width_px, 3 if spec.colour else 1)
            batch[name] = np.empty(shape, np.uint8)
        if self.inputs.face_grid:
            batch["face_grid"] = np.empty((len(positions), 625), np.float32)
        source = 2 * batch["store"] + batch["side"]
        for code in np.unique(source):
            store, side, where = self.stores[code // 2], code % 2, source == code
            rows = batch["row"][where]
            for name in self._specs:
                batch[name][where] = self._pictures(store, name, side, rows)
            if self.inputs.face_grid:
                batch["face_grid"][where] = store["face_grid"][rows].reshape(len(rows), -1)
        return batch

    def _pictures(self, store: Store, name: str, side: int, rows: Indices) -> Pixels:
        column = ("left_eye", "right_eye")[side] if name == "eye" else name
        held = store.info.face if name == "face" else store.info.eye
        assert held is not None
        pictures = convert_patches(store[column][rows], held, self._specs[name])
        if name == "eye" and side and self.inputs.mirror_right_eye:
            pictures = pictures[:, :, ::-1]
        return pictures if pictures.ndim == 4 else pictures[..., None]
