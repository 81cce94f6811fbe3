"""Shortens the way from a picture into a quantised network. The answers stay the same to the last bit."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

MIDDLE, SPREAD = 128, 64
"""The networks take (byte - MIDDLE) / SPREAD."""


def feed_bytes_directly(path: Path) -> None:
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
        (weights.input[0], *pixels.input[1:]), (kernel, np.float32(1 / SPREAD), np.uint8(MIDDLE)), strict=True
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
