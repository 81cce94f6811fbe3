"""From the float weights of a network for still pictures to its ONNX file, in 8 bits."""

import tempfile
from pathlib import Path

import onnx
import torch
from torch import nn

from tablecam.picture import Array
from tablecam.train.nets import Locator
from tablecam.train.quantise import quantise, trace


def export(net: nn.Module, pictures: Array, target: Path) -> None:
    """`pictures` are sample inputs, from which the quantiser learns the range of each layer."""
    with tempfile.TemporaryDirectory() as folder:
        plain, inputs, spared = Path(folder) / "float.onnx", {"pixels": torch.from_numpy(pictures[:1])}, []
        if isinstance(net, Locator):
            trace(net, inputs, ["cells"], {1: "rows", 2: "columns"}, plain)
            # The corners need more than 256 steps.
            spared = [node.name for node in onnx.load(plain).graph.node if node.op_type == "Conv"][-1:]
        else:
            trace(net, inputs, ["answers", "embeddings"], {0: "crops"}, plain)
        quantise(plain, pictures, target, spared)
