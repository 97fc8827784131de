"""Reading and changing the int8 weights in the English encoder's ONNX file."""

from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array

from muddypoint.arrays import Floats
from muddypoint.summarizer.encoding.adapter import read_changes

# Weights use seven bits, as processors without VNNI overflow on products of eight.
_LARGEST = 64


def adapted_network(network: Path, adapter: Path) -> bytes:
    model = onnx.load(network)
    tensors, stored_as = {tensor.name: tensor for tensor in model.graph.initializer}, _matrices(model)
    for name, change in read_changes(adapter):
        values, scales = (tensors[f"{stored_as[name]}_{part}"] for part in ("quantized", "scale"))
        matrix = to_array(values) * to_array(scales) + change.T
        steps = np.abs(matrix).max(axis=0) / _LARGEST
        values.CopyFrom(from_array(np.rint(matrix / steps).astype(np.int8), values.name))
        scales.CopyFrom(from_array(steps, scales.name))
    return model.SerializeToString()


def float_weights(network: Path) -> dict[str, Floats]:
    """Under the names and in the shapes of the original PyTorch model."""
    model = onnx.load(network)
    arrays = {tensor.name: to_array(tensor) for tensor in model.graph.initializer}
    weights = {name: array for name, array in arrays.items() if name.endswith((".weight", ".bias"))}
    for name in (name.removesuffix("_quantized") for name in arrays if name.endswith("_quantized")):
        steps = arrays[f"{name}_quantized"].astype(np.float32) - arrays[f"{name}_zero_point"]
        weights[name] = steps * arrays[f"{name}_scale"]
    for name, stored_as in _matrices(model).items():
        weights[name] = weights.pop(stored_as).T
    return weights


def _matrices(model: onnx.ModelProto) -> dict[str, str]:
    """The file numbers its matrices, and only the nodes that use them keep their original names."""
    return {
        ".".join([*node.name.split("/")[1:-1], "weight"]): node.input[1].removesuffix("_quantized")
        for node in model.graph.node
        if node.op_type == "MatMulInteger"
    }
