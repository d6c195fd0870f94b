"""Exported weights whose answers can be worked out by hand."""

import hashlib

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from gazeline.estimation.record import NetworkInputs, WeightsRecord, record_path
from gazeline.files import write_json
from gazeline.geometry.normalization import AngleMeaning
from gazeline.geometry.patches import STANDARD_EYE

SINGLE_EYE = NetworkInputs(eye=STANDARD_EYE, head_pose=True)


def input_shapes(inputs):
    eyes = [] if not inputs.eye else ["eye"] if inputs.single_eye else ["left_eye", "right_eye"]
    specs = dict.fromkeys(eyes, inputs.eye) | ({"face": inputs.face} if inputs.face else {})
    shapes = {name: (3 if spec.colour else 1, spec.height_px, spec.width_px) for name, spec in specs.items()}
    return shapes | {"head_rad": (2,)} if inputs.head_pose else shapes


def write_toy_weights(path, inputs=SINGLE_EYE, angles=None, gaze_deg=(0, 0), slopes=None, **constants):
    """gaze_rad is `gaze_deg` plus each flat input times its (n, 2) slopes; other outputs are constant."""
    shapes = input_shapes(inputs) | ({"face_grid": (625,)} if inputs.face_grid else {})
    sizes = {name: int(np.prod(shape)) for name, shape in shapes.items()}
    slope = np.vstack([(slopes or {}).get(name, np.zeros((size, 2))) for name, size in sizes.items()])
    arrays = {"slope": slope, "bias": np.radians(gaze_deg), "nothing": np.zeros(len(slope))}
    arrays |= {f"{name}_value": np.array(value) for name, value in constants.items()}
    nodes = [helper.make_node("Flatten", [name], [f"flat_{name}"]) for name in shapes]
    nodes += [
        helper.make_node("Concat", [f"flat_{name}" for name in shapes], ["all"], axis=1),
        helper.make_node("Gemm", ["all", "slope", "bias"], ["gaze_rad"]),
        helper.make_node("MatMul", ["all", "nothing"], ["zero"]),
        *(helper.make_node("Add", ["zero", f"{name}_value"], [name]) for name in constants),
    ]

    def ports(named_shapes):
        return [
            helper.make_tensor_value_info(n, TensorProto.FLOAT, ["batch", *s])
            for n, s in named_shapes.items()
        ]

    outputs = ports({"gaze_rad": (2,)} | dict.fromkeys(constants, ()))
    values = [numpy_helper.from_array(array.astype(np.float32), name) for name, array in arrays.items()]
    graph = helper.make_graph(nodes, "toy", ports(shapes), outputs, values)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), path)
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    record = WeightsRecord("toy", "toy", slope.size, inputs, angles or AngleMeaning(), sha256, "none", ())
    write_json(record_path(path), record)
    return path
