"""From the pile network's float weights to its two ONNX files, in 8 bits."""

import copy
import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from tablecam.train import nets
from tablecam.train.export import WEIGHT_FORMAT, quantise, trace
from tablecam.train.nets import PIXEL_MEAN, PIXEL_SCALE
from tablecam.train.pile.network import HALF_RANGE, MAX_LEAN, FrameEncoder, PileNet, TemporalModel
from tablecam.vision.pile import CROP_SIDE, FEATURES, RADIUS, WINDOW

FILES = ("pile_frames.onnx", "pile_events.onnx")
"""The frame encoder's and the temporal model's."""
_BATCH = {0: "batch"}
_HIGHEST_INPUT = 255 - PIXEL_MEAN
_RADIUS_STEP, _LEAN_STEP = float(RADIUS.max()) / _HIGHEST_INPUT, MAX_LEAN / _HIGHEST_INPUT


class _BytePlanes(nn.Module):
    """Adds the radius and the lean to the pixels as two more bytes each, so that no pixel need become a float."""

    def __init__(self) -> None:
        super().__init__()
        radius = (PIXEL_MEAN + torch.from_numpy(RADIUS) / _RADIUS_STEP).round().flatten()
        nothing = torch.zeros_like(radius)
        # They are flat because ONNX Runtime broadcasts slowly along a short last axis.
        self.radius = torch.stack([radius, nothing], 1).flatten().byte()
        self.lean_places = torch.stack([nothing, nothing + 1], 1).flatten().byte()

    def forward(self, pixels: Tensor, lean: Tensor) -> Tensor:
        lean = (PIXEL_MEAN + lean.clamp(max=MAX_LEAN) / _LEAN_STEP).round().byte()
        return torch.cat(
            [pixels, (self.radius + lean[:, None] * self.lean_places).view(-1, CROP_SIDE, CROP_SIDE, 2)], 3
        )


class _ByteEncoder(nn.Module):
    """The encoder for those eight bytes. Its first layer's weights take over the scaling and the difference."""

    def __init__(self, encoder: FrameEncoder) -> None:
        super().__init__()
        self.layers = copy.deepcopy(nn.Sequential(encoder.fine, encoder.coarse, encoder.summary))
        first = self.layers[0][0][0].weight
        now, change, lean, radius = first.data.split([3, 3, 1, 1], 1)
        crops = torch.cat([now + change, -change], 1) / HALF_RANGE
        first.data = PIXEL_SCALE * torch.cat([crops, radius * _RADIUS_STEP, lean * _LEAN_STEP / 2], 1)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.layers(nets.scaled(pixels))


def _export_encoder(encoder: FrameEncoder, pixels: Tensor, lean: Tensor, scratch: Path, target: Path) -> None:
    planes = _BytePlanes()
    samples = planes(pixels, lean)
    trace(planes, {"pixels": pixels[:1], "lean": lean[:1]}, ["planes"], _BATCH, scratch / "planes.onnx")
    trace(_ByteEncoder(encoder), {"pixels": samples[:1]}, ["features"], _BATCH, scratch / "float.onnx")
    quantise(scratch / "float.onnx", samples.numpy(), scratch / "layers.onnx")
    first = onnx.load(scratch / "planes.onnx")
    rest = onnx.compose.add_prefix(onnx.load(scratch / "layers.onnx"), "layers/", rename_outputs=False)
    onnx.save(onnx.compose.merge_models(first, rest, [("planes", "layers/pixels")]), target)


def _export_temporal(temporal: TemporalModel, scratch: Path, target: Path) -> None:
    trace(temporal, {"features": torch.zeros(1, WINDOW, FEATURES)}, ["answers"], _BATCH, scratch / "float.onnx")
    quantization.quantize_dynamic(
        scratch / "float.onnx", target, ["MatMul"], nodes_to_exclude=["/last/MatMul"], **WEIGHT_FORMAT
    )


def export_pile(net: PileNet, pixels: Tensor, lean: Tensor, folder: Path) -> None:
    """`pixels` and `lean` are sample inputs of the encoder, from which the quantiser learns its layers' ranges."""
    with tempfile.TemporaryDirectory() as scratch:
        _export_encoder(net.encoder, pixels, lean, Path(scratch), folder / FILES[0])
        _export_temporal(net.temporal, Path(scratch), folder / FILES[1])
