"""Making, quantizing and running a network's ONNX graph."""

import logging
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from gazeline.arrays import Floats
from gazeline.estimation.record import NetworkInputs
from gazeline.training.feeding import FedNetwork, Predictor, input_names, to_tensors
from gazeline.training.samples import Arrays

OUTPUT_NAMES = ("gaze_rad", "error_rad", "openness")


class _Positional(nn.Module):
    """A network with tensors for arguments and results, as a graph has them."""

    def __init__(self, model: FedNetwork, names: list[str], error_scale: float) -> None:
        super().__init__()
        self.model, self.names, self.error_scale = model, names, error_scale

    def forward(self, *tensors: Tensor) -> dict[str, Tensor]:
        outputs = self.model(dict(zip(self.names, tensors, strict=True)))
        if "error_rad" in outputs:
            outputs["error_rad"] = self.error_scale * outputs["error_rad"]
        return {name: outputs[name] for name in OUTPUT_NAMES if name in outputs}


def _feeds(arrays: Arrays, inputs: NetworkInputs) -> Arrays:
    batch = to_tensors({name: arrays[name] for name in input_names(inputs)})
    return {name: np.ascontiguousarray(tensor.numpy()) for name, tensor in batch.items()}


def make_graph(model: FedNetwork, inputs: NetworkInputs, example: Arrays, error_scale: float = 1.0) -> bytes:
    """The network as one ONNX file, for batches of any size, with its expected error times `error_scale`."""
    feeds = _feeds(example, inputs)
    # The exporter would take a batch of one for a fixed size.
    tensors = tuple(torch.from_numpy(feed[[0, 0]]).clone() for feed in feeds.values())
    module = _Positional(model, list(feeds), error_scale).eval()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module,
            tensors,
            input_names=list(feeds),
            output_names=list(module(*tensors)),
            dynamic_shapes=(tuple({0: "batch"} for _ in tensors),),
            external_data=False,
            verbose=False,
        )
    assert program is not None
    proto = program.model_proto
    graph = proto.graph
    # The exporter notes each node's source line here, with the path on this computer.
    parts: list[Any] = [proto, graph, *graph.node, *graph.input, *graph.output]
    for part in (*parts, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    return bytes(proto.SerializeToString())


class _Calibration:
    def __init__(self, feeds: Iterable[Arrays]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> Arrays | None:
        return next(self._feeds, None)


def quantize_graph(graph: bytes, inputs: NetworkInputs, examples: Iterable[Arrays]) -> bytes:
    """Make the convolutions 8-bit. With the dense layers too, single answers would move by degrees."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "int8.onnx"
        disabled = logging.root.manager.disable
        logging.disable(logging.WARNING)  # The quantizer gives advice through the root logger.
        try:
            quantization.quantize_static(
                onnx.load_from_string(graph),
                path,
                _Calibration(_feeds(arrays, inputs) for arrays in examples),
                op_types_to_quantize=["Conv", "Relu", "Clip", "AveragePool"],
                # An activation and its convolution run as one step, with nothing rounded between them.
                extra_options={"OpTypesToExcludeOutputQuantization": ["Conv"]},
                per_channel=True,
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
            )
        finally:
            logging.disable(disabled)
        return path.read_bytes()


def graph_predictor(graph: bytes, inputs: NetworkInputs) -> Predictor:
    """Run a graph with ONNX Runtime."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def predict(arrays: Arrays) -> Floats:
        gaze_rad: Floats = session.run(["gaze_rad"], _feeds(arrays, inputs))[0]
        return gaze_rad

    return predict
