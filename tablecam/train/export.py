"""From float weights to an ONNX file, in 8 bits where speed matters."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization

from tablecam.picture import Array
from tablecam.train.learner import DENSE, load_net
from tablecam.train.shortcut import feed_bytes_directly


class _Pictures:
    """Sample inputs, from which the quantiser learns the range of each layer."""

    def __init__(self, pictures: Iterable[Array]) -> None:
        self._pictures = iter(pictures)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": picture[None]} for picture in self._pictures), None)


def export(name: str, weights: Path, pictures: Array, target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain.onnx"
        torch.onnx.export(
            load_net(name, weights).eval(),
            (torch.from_numpy(pictures[:1]),),
            plain,
            input_names=["pixels"],
            dynamic_axes={"pixels": {1: "rows", 2: "columns"} if name in DENSE else {0: "crops"}},
            opset_version=17,
            dynamo=False,
        )
        if name == "approach":  # it is small and seldom run, and its answers are odds that rounding would blur
            shutil.copy(plain, target)
            return
        convolutions = [node.name for node in onnx.load(plain).graph.node if node.op_type == "Conv"]
        quantization.quantize_static(
            plain,
            target,
            _Pictures(pictures),
            op_types_to_quantize=["Conv", "Relu", "Add", "Concat", "Resize"],
            nodes_to_exclude=convolutions[-1:] if name in DENSE else [],  # corners and ways need more than 256 steps
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on processors without VNNI
        )
    feed_bytes_directly(target)
