"""From a run to weights and their record, checked against the network that was trained."""

import logging
from hashlib import sha256
from pathlib import Path

import numpy as np

from gazeline.errors import GazelineError
from gazeline.estimation.record import NetworkInputs, WeightsRecord, record_path
from gazeline.files import refuse_to_overwrite, whole_or_absent, write_json
from gazeline.geometry.angles import angular_error_deg
from gazeline.networks.registry import count_parameters
from gazeline.training.checkpoint import load_trained
from gazeline.training.feeding import (
    FedNetwork,
    errors_by_store_deg,
    gather_in_chunks,
    open_eyed,
    torch_outputs,
    torch_predictor,
)
from gazeline.training.onnx_graph import graph_predictor, make_graph, quantize_graph
from gazeline.training.plan import Plan, read_plan
from gazeline.training.samples import Arrays, picture_specs

MAX_FLOAT_SHIFT_DEG = 0.05
MAX_MEAN_INT8_SHIFT_DEG = 0.15
FLOAT_CHECK_SAMPLES = 16
INT8_SAMPLES = 1000
"""This many to calibrate, and as many others to check."""

log = logging.getLogger(__name__)


def export_run(run: Path, weights: Path, *, int8: bool = False, name: str | None = None) -> WeightsRecord:
    """Write `weights` and the record beside it."""
    plan = read_plan(run)
    store_files = [path for use in plan.stores for path in Path(use.folder).glob("*")]
    refuse_to_overwrite([weights, record_path(weights)], [run, *run.iterdir(), *store_files])
    model, progress = load_trained(run)
    if not progress.finished:
        log.warning("%s: stopped at step %d of %d; exporting it as it is", run, progress.step, progress.steps)

    if int8 or all(Path(use.folder).is_dir() for use in plan.stores):
        error_scale = _error_scale(model, plan)
        calibration, examples = _training_examples(plan, INT8_SAMPLES if int8 else FLOAT_CHECK_SAMPLES)
    else:  # The run was copied here without its stores.
        error_scale, calibration, examples = 1.0, [], [_noise(plan.inputs)]
    trained = torch_predictor(model, plan.inputs)
    expected_rad = np.concatenate([trained(arrays) for arrays in examples])

    def shifts_deg(graph: bytes) -> tuple[float, float]:
        exported = graph_predictor(graph, plan.inputs)
        shift_deg = angular_error_deg(np.concatenate([exported(each) for each in examples]), expected_rad)
        return float(shift_deg.mean()), float(shift_deg.max())

    graph, errors_deg = make_graph(model, plan.inputs, examples[0], error_scale), progress.errors_deg
    if not (largest_deg := shifts_deg(graph)[1]) <= MAX_FLOAT_SHIFT_DEG:
        raise GazelineError(f"{run}: the exported network is {largest_deg:.2f} degrees from the trained one")
    if int8:
        graph = quantize_graph(graph, plan.inputs, calibration)
        mean_deg, largest_deg = shifts_deg(graph)
        moves = f"8 bits move answers by {mean_deg:.3f} degrees on average and {largest_deg:.2f} at most"
        if not mean_deg <= MAX_MEAN_INT8_SHIFT_DEG:
            raise GazelineError(f"{run}: {moves}, above {MAX_MEAN_INT8_SHIFT_DEG}; export without --int8")
        log.info(moves)
        errors_deg = errors_by_store_deg(graph_predictor(graph, plan.inputs), plan.samples(validation=True))

    sources = [use for use in (*plan.inherited, *plan.stores) if use.training_people]
    pretraining = ["ImageNet"] if model.network.imagenet_trunks() else []
    record = WeightsRecord(
        name=name or weights.stem,
        network=plan.network,
        parameters=count_parameters(model),
        inputs=plan.inputs,
        angles=plan.angles,
        sha256=sha256(graph).hexdigest(),
        licence="; ".join(dict.fromkeys(use.licence for use in sources)),
        training_data=(*dict.fromkeys(use.name for use in sources), *pretraining),
        training_people=tuple(
            dict.fromkeys(f"{use.name}/{person}" for use in sources for person in use.training_people)
        ),
        measured_error_deg=errors_deg,
        quantized=int8,
    )
    with whole_or_absent(weights) as draft:
        draft.write_bytes(graph)
        write_json(record_path(weights), record)
    return record


def _error_scale(model: FedNetwork, plan: Plan) -> float:
    """The real error over the expected one on held-out people: a network is too sure from those it knows."""
    samples = plan.samples(validation=True)
    real_deg, expected_deg = np.zeros((2, len(samples.stores)))
    for arrays in gather_in_chunks(samples, open_eyed(samples)):
        outputs = torch_outputs(model, plan.inputs, arrays)
        if "error_rad" not in outputs:
            break
        np.add.at(
            real_deg, arrays["store"], angular_error_deg(outputs["gaze_rad"].numpy(), arrays["gaze_rad"])
        )
        np.add.at(expected_deg, arrays["store"], outputs["error_rad"].rad2deg().numpy())
    # Errors in a store's labels only add to its ratio, so the least is nearest to the truth.
    return float(min(real_deg[expected_deg > 0] / expected_deg[expected_deg > 0], default=1))


def _training_examples(plan: Plan, count: int) -> tuple[list[Arrays], list[Arrays]]:
    """Two sets of batches with no sample in common, where there are enough."""
    samples = plan.samples()
    drawn = np.resize(
        np.random.default_rng(0).permutation(open_eyed(samples)), min(2 * count, len(samples) + 1)
    )
    return list(gather_in_chunks(samples, drawn[::2])), list(gather_in_chunks(samples, drawn[1::2]))


def _noise(inputs: NetworkInputs) -> Arrays:
    random, count = np.random.default_rng(0), FLOAT_CHECK_SAMPLES
    pictures = {
        name: random.integers(256, size=(count, *spec.shape[:2], 3 if spec.colour else 1), dtype=np.uint8)
        for name, spec in picture_specs(inputs).items()
    }
    numbers = {"head_rad": 2, "face_grid": 625}
    return pictures | {name: random.random((count, size), np.float32) for name, size in numbers.items()}
