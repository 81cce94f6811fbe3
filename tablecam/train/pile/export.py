"""From the pile network's float weights to its two ONNX files."""

from pathlib import Path

import torch
from torch import Tensor, nn

from tablecam.train.pile.network import PileNet
from tablecam.vision.pile import FEATURES, SIDE, WINDOW


def _trace(part: nn.Module, inputs: dict[str, Tensor], output: str, target: Path) -> None:
    torch.onnx.export(
        part.eval(),
        tuple(inputs.values()),
        target,
        input_names=list(inputs),
        output_names=[output],
        dynamic_axes={name: {0: "batch"} for name in [*inputs, output]},
        opset_version=17,
        dynamo=False,
    )


def export_pile(net: PileNet, folder: Path) -> None:
    crops = {"pixels": torch.zeros(1, SIDE, SIDE, 6, dtype=torch.uint8), "lean": torch.zeros(1)}
    _trace(net.encoder, crops, "features", folder / "pile_frames.onnx")
    _trace(net.temporal, {"features": torch.zeros(1, WINDOW, FEATURES)}, "answers", folder / "pile_events.onnx")
