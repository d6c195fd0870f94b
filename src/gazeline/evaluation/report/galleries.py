"""The sections that show pictures: gazemaps, and the worst cases."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from gazeline.arrays import Floats, Pixels
from gazeline.datasets.contact_sheet import GAZE_RGB, draw_arrow, enlarged
from gazeline.evaluation.predictions import WORST_CASES
from gazeline.evaluation.report.content import Section, Strip, Table, Value, data_url
from gazeline.evaluation.report.results import Result

_HEIGHT_PX = 90
_ANSWER_RGB = (255, 60, 60)
_IRIS_AND_EYEBALL_RGB = np.array([[255, 130, 0], [0, 100, 200]])


def _png(picture: Pixels) -> str:
    content = io.BytesIO()
    Image.fromarray(picture).save(content, "png")
    return data_url("image/png", content.getvalue())


def _map_strip(title: str, maps: Floats) -> Strip:
    rgb = np.einsum("nchw,ck->nhwk", np.nan_to_num(maps), _IRIS_AND_EYEBALL_RGB).clip(0, 255).astype(np.uint8)
    return Strip(title, [(_png(picture), "") for picture in rgb])


def gazemaps(results: Sequence[Result]) -> Section:
    """Each run's gazemaps for some eyes of its first fold, under those eyes and their true maps."""
    strips, eyes = [], None
    for result in results:
        if maps := next((saved.gazemaps for saved in result.cells if saved.gazemaps), None):
            if eyes is None or not np.array_equal(eyes, maps.eyes):
                eyes = maps.eyes
                strips.append(Strip("test eyes", [(_png(np.squeeze(eye)), "") for eye in eyes]))
                strips.append(_map_strip("true gazemaps", maps.true))
            strips.append(_map_strip(result.name, maps.predicted))
    if not strips:
        return Section("Gazemaps", "None of these networks draws gazemaps.")
    text = "The iris is pale and the eyeball blue. Without their loss, the maps may take any meaning."
    return Section("Gazemaps", text, strips=strips)


def worst_cases(results: Sequence[Result]) -> Section:
    """The largest errors of each run."""
    strips = []
    rows: list[dict[str, Value]] = []
    for result in results:
        cases = [
            (float(error_deg), saved.answers, sample, picture)
            for saved in result.cells
            for error_deg, sample, picture in zip(
                saved.answers.error_deg[saved.worst], saved.worst, saved.worst_pictures, strict=True
            )
        ]
        pictures = []
        for error_deg, answers, sample, picture in sorted(cases, key=lambda case: -case[0])[:WORST_CASES]:
            rgb, person = enlarged(picture, _HEIGHT_PX), str(answers.person[sample])
            draw_arrow(rgb, answers.true_rad[sample], GAZE_RGB)
            draw_arrow(rgb, answers.predicted_rad[sample], _ANSWER_RGB)
            pictures.append((_png(rgb), f"{person}: {error_deg:.1f}\N{DEGREE SIGN}"))
            where: dict[str, Value] = {
                "store_row": int(answers.row[sample]),
                "part": str(answers.part[sample]),
            }
            rows.append({"run": result.name, "person": person, **where, "error_deg": error_deg})
        strips.append(Strip(result.name, pictures))
    text = "Yellow is the label and red the answer. These pictures fall under the data's licence."
    return Section("Worst cases", text, table=Table("worst-cases", rows, shown=False), strips=strips)
