"""From a network's float weights to an ONNX file, with its convolutions quantised to 8 bits."""

import tempfile
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor, nn

from tablecam.picture import Array
from tablecam.train.nets import PIXEL_MEAN, PIXEL_SCALE, Locator

WEIGHT_FORMAT = {"per_channel": True, "reduce_range": True}
"""Weights of the full 8 bits overflow on processors without VNNI, so they have 7."""


def trace(
    net: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], free: dict[int, str], target: Path
) -> None:
    """`free` names the axes of the inputs that may have any length."""
    with warnings.catch_warnings(action="ignore"):  # about the older exporter, whose graphs ONNX Runtime fuses better
        torch.onnx.export(
            net.eval(),
            tuple(inputs.values()),
            target,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=dict.fromkeys(inputs, free),
            opset_version=17,
            dynamo=False,
        )


class _CalibrationData:
    """Sample inputs, from which the quantiser learns the range of each layer."""

    def __init__(self, pictures: Iterable[Array]) -> None:
        self._pictures = iter(pictures)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": picture[None]} for picture in self._pictures), None)


def quantise(model: Path, pictures: Iterable[Array], target: Path, spared: Sequence[str] = ()) -> None:
    """For a model that takes `pixels` through `nets.scaled`. The nodes that are `spared` stay float."""
    quantization.quantize_static(
        model,
        target,
        _CalibrationData(pictures),
        op_types_to_quantize=["Conv", "Relu", "Add", "Concat", "Resize"],
        nodes_to_exclude=list(spared),
        activation_type=quantization.QuantType.QUInt8,
        **WEIGHT_FORMAT,
    )
    _feed_bytes_directly(target)


def _feed_bytes_directly(path: Path) -> None:
    """Bytes are already quantised, so they need not go through floats. Three channels get a fourth, of no weight.

    ONNX Runtime's quick convolution takes only channels in fours. Without it the first layer costs a quarter of all.
    """
    model = onnx.load(path)
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}
    first = next(node for node in graph.node if node.op_type == "Conv")
    pixels, weights = (makers[name] for name in first.input[:2])
    constants = {constant.name: constant for constant in graph.initializer}
    kernel = numpy_helper.to_array(constants[weights.input[0]])
    kernel = np.pad(kernel, ((0, 0), (0, -kernel.shape[1] % 4), (0, 0), (0, 0)))
    for name, value in zip(
        (weights.input[0], *pixels.input[1:]), (kernel, np.float32(1 / PIXEL_SCALE), np.uint8(PIXEL_MEAN)), strict=True
    ):
        constants[name].CopyFrom(numpy_helper.from_array(np.asarray(value), name))
    detour = [pixels.input[0]]
    while detour:
        if node := makers.get(detour.pop()):
            detour += node.input
            graph.node.remove(node)
    graph.node.insert(0, helper.make_node("Transpose", ["pixels"], [pixels.input[0]], perm=[0, 3, 1, 2]))
    graph.input[0].type.tensor_type.shape.dim[3].dim_value = kernel.shape[1]
    del graph.value_info[:]
    onnx.save(onnx.shape_inference.infer_shapes(model, strict_mode=True), path)


def export(net: nn.Module, pictures: Array, target: Path) -> None:
    """For the locator or a classifier. `pictures` are sample inputs for the quantiser."""
    with tempfile.TemporaryDirectory() as folder:
        plain, inputs, spared = Path(folder) / "float.onnx", {"pixels": torch.from_numpy(pictures[:1])}, []
        if isinstance(net, Locator):
            trace(net, inputs, ["cells"], {1: "rows", 2: "columns"}, plain)
            # The corners need more than 256 steps.
            spared = [node.name for node in onnx.load(plain).graph.node if node.op_type == "Conv"][-1:]
        else:
            trace(net, inputs, ["answers", "embeddings"], {0: "crops"}, plain)
        quantise(plain, pictures, target, spared)
