"""RT-GENE (Fischer, Chang and Demiris): ready-made crops, with gaze relative to the head."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gazeline.datasets.public.files import lines_of, locate, numbers
from gazeline.datasets.reading import Reading, Request, read_picture
from gazeline.datasets.samples import SIDES, Part, sample_of
from gazeline.datasets.store import Sample, StoreInfo
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import STANDARD_EYE, PatchSpec

# Its crops come from no virtual camera. These are the nearest: an eye crop is twice as wide as the eye.
_EYE = replace(STANDARD_EYE, distance_mm=760.0, equalized=False)
_FACE = PatchSpec(224, 224, 960.0, 600.0, equalized=False)


def describe_rt_gene(request: Request) -> StoreInfo:
    """What a store of these crops holds."""
    angles = AngleMeaning(origin="face", frame="head")
    return StoreInfo("rt-gene", "CC BY-NC-SA 4.0", angles, request.eye(_EYE), request.face(_FACE))


def read_rt_gene(request: Request) -> Reading:
    """The original pictures, with the eye tracker's glasses on, or the inpainted ones."""
    tables = locate(request.data, "s[0-9][0-9][0-9]_glasses/label_combined.txt")
    info = describe_rt_gene(request)
    names = (*SIDES, "face") if info.face else SIDES

    def samples() -> Iterator[Sample]:
        for path in tables:
            folder = path.with_name("inpainted" if request.inpainted else "original")
            for number, text in lines_of(path):
                with request.skipping(f"{path}, line {number}"):
                    line = numbers(re.findall(r"[^\s,\[\]]+", text)[:5], 5)
                    files = {name: folder / name / f"{name}_{line[0]:06.0f}_rgb.png" for name in names}
                    pictures = {name: read_picture(file).rgb for name, file in files.items()}
                    parts = {side: Part(pictures[side]) for side in SIDES}
                    # Yaw comes first in both pairs.
                    parts["face"] = Part(pictures.get("face"), gaze_rad=line[[4, 3]], head_rad=line[[2, 1]])
                    yield sample_of(path.parent.name.partition("_")[0], parts, info)

    return info, samples()
