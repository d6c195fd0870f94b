"""Writing renders as labelled folders, in shards that a rerun skips."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np
import yaml
from PIL import Image

from gazeline.errors import GazelineError
from gazeline.files import read_versioned_json, refuse_used_folder, whole_or_absent, write_json
from gazeline.geometry.camera import Camera
from gazeline.geometry.camera_files import save_camera
from gazeline.jobs import run_jobs
from gazeline.media.video_writer import VideoWriter
from gazeline.synthesis.clip import FRAMES_PER_S, FRAMES_PER_TARGET, clip_frames, clip_targets_px
from gazeline.synthesis.eye_patches import PATCHES_PER_PERSON, patches_of_person
from gazeline.synthesis.frames import FRAMES_PER_PERSON, Studio, frames_of_person
from gazeline.synthesis.head_model import load_head_model
from gazeline.synthesis.person import Person

ORDER_VERSION = 1
ABOUT = {
    "name": "renders",
    "licence": "Apache-2.0",
    "credit": "Rendered by gazeline from ICT-FaceKit (USC ICT, MIT)",
}
_PICTURES_PER_SHARD = {"patches": 25 * PATCHES_PER_PERSON, "frames": 2 * FRAMES_PER_PERSON}


@dataclass(frozen=True)
class Order:
    """What to render. It is kept in the folder, so that a rerun can tell its own work from another's."""

    kind: Literal["patches", "frames", "clip"]
    count: int
    seed: int = 0
    width_px: int = 960
    height_px: int = 540
    format_version: int = ORDER_VERSION

    @property
    def camera(self) -> Camera:
        """The camera of whole frames."""
        return Camera.assumed(self.width_px, self.height_px)

    def person_rng(self, person: int) -> np.random.Generator:
        """Each kind and seed has people of its own, so that test frames never show a face from training."""
        return np.random.default_rng([self.seed, person, *self.kind.encode()])


def synthesize(
    kit: Path, folder: Path, order: Order, *, jobs: int = 1, cluster: str | None = None
) -> Iterator[int]:
    """Render into `folder`, yielding the number of pictures as each part is done."""
    load_head_model(kit.resolve())
    if order.kind == "clip":
        yield from _write_clip(kit.resolve(), folder, order)
        return
    _claim(folder, order)
    shard_size = _PICTURES_PER_SHARD[order.kind]
    starts = range(0, order.count, shard_size)
    failure = None
    for _, count, error in run_jobs(
        partial(_write_shard, kit.resolve(), folder.resolve(), order), starts, jobs=jobs, cluster=cluster
    ):
        failure = failure or error
        yield count or 0
    if failure:
        raise GazelineError(f"{folder}: unfinished, and the same command resumes it: {failure}") from failure
    (folder / "about.yaml").write_text(yaml.safe_dump(ABOUT), encoding="utf-8")
    if order.kind == "frames":
        save_camera(folder / "camera.yaml", order.camera)
    with whole_or_absent(folder / "labels.csv") as draft, draft.open("wb") as labels:
        for start in starts:
            with (folder / _shard_name(start) / "rows.csv").open("rb") as rows:
                labels.writelines(islice(rows, 1 if start else 0, None))


def _claim(folder: Path, order: Order) -> None:
    path = folder / "synth.json"
    if not path.is_file():
        refuse_used_folder(folder)
        write_json(path, order)
    elif read_versioned_json(path, Order, what="render order", version=ORDER_VERSION) != order:
        raise GazelineError(f"{folder}: holds renders with other settings; choose another output name")


def _shard_name(start: int) -> str:
    return f"{start:07d}"


def _write_shard(kit: Path, folder: Path, order: Order, start: int) -> int:
    count = min(_PICTURES_PER_SHARD[order.kind], order.count - start)
    shard = folder / _shard_name(start)
    if shard.is_dir():
        return count
    model = load_head_model(kit)
    patches = order.kind == "patches"
    per_person = PATCHES_PER_PERSON if patches else FRAMES_PER_PERSON
    pictures_of = patches_of_person if patches else partial(frames_of_person, camera=order.camera)
    rows: list[dict[str, object]] = []
    with whole_or_absent(shard) as draft:
        draft.mkdir()
        while len(rows) < count:
            person = (start + len(rows)) // per_person
            for picture, truth in islice(pictures_of(model, order.person_rng(person)), count - len(rows)):
                name = f"{len(rows):04d}.png"
                Image.fromarray(picture).save(draft / name, compress_level=1)
                rows.append(
                    {
                        "image": f"{shard.name}/{name}",
                        "person": f"{order.kind}-{order.seed}-{person}",
                        **truth,
                    }
                )
        _write_rows(draft / "rows.csv", rows)
    return count


def _write_clip(kit: Path, folder: Path, order: Order) -> Iterator[int]:
    refuse_used_folder(folder)
    rng = order.person_rng(0)
    studio = Studio(Person(load_head_model(kit), rng), order.camera, rng)
    targets_px = clip_targets_px(order.count, rng)
    rows = []
    with whole_or_absent(folder) as draft:
        draft.mkdir()
        with VideoWriter(draft / "clip.mp4", crf=20) as video:
            for index, frame in enumerate(clip_frames(studio, targets_px, order.count, rng)):
                video.write(frame.rgb, index / FRAMES_PER_S)
                rows.append({"frame": index, "time_s": index / FRAMES_PER_S, **frame.truth()})
                yield 1
        _write_rows(draft / "truth.csv", rows)
        shown_s = FRAMES_PER_TARGET / FRAMES_PER_S
        targets = [
            {"x_px": int(x_px), "y_px": int(y_px), "start_s": index * shown_s, "end_s": (index + 1) * shown_s}
            for index, (x_px, y_px) in enumerate(targets_px)
        ]
        _write_rows(draft / "targets.csv", targets)
        save_camera(draft / "camera.yaml", order.camera)


def _write_rows(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(
                f"{value:.3f}" if isinstance(value, float | np.floating) else value for value in row.values()
            )
