"""Tracing a network to ONNX, and quantising its convolutions to 8 bits."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from onnxruntime import quantization
from torch import Tensor, nn

from tablecam.picture import Array
from tablecam.train.shortcut import feed_bytes_directly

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
    feed_bytes_directly(target)
