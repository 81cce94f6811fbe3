"""From a checkpoint to an 8-bit ONNX file."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.train.fit import COURSES
from tablecam.train.shards import read_shard
from tablecam.train.shortcut import feed_bytes_directly

RANGE_SAMPLES = 256


class _Pictures:
    """Sample inputs, from which the quantiser learns the range of each layer."""

    def __init__(self, pictures: Iterator[Array]) -> None:
        self._pictures = islice(pictures, RANGE_SAMPLES)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": picture[None]} for picture in self._pictures), None)


def export(name: str, work: Path, target: Path, quantise: bool = True) -> None:
    course, dice = COURSES[name], Dice(0)
    net = course.net().eval()
    net.load_state_dict(torch.load(work / f"{name}.pt")["average"])
    pictures = (
        picture for scene in read_shard(work / "scenes" / "0001.npz") for picture, _ in course.samples(dice, scene)
    )
    free = {1: "rows", 2: "columns"} if name == "locator" else {0: "crops"}
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain.onnx" if quantise else target
        example = torch.from_numpy(next(pictures))[None]
        torch.onnx.export(
            net,
            (example,),
            plain,
            input_names=["pixels"],
            dynamic_axes={"pixels": free},
            opset_version=17,
            dynamo=False,
        )
        if quantise:
            convolutions = [node.name for node in onnx.load(plain).graph.node if node.op_type == "Conv"]
            quantization.quantize_static(
                plain,
                target,
                _Pictures(pictures),
                op_types_to_quantize=["Conv", "Relu", "Add", "Concat", "Resize"],
                nodes_to_exclude=convolutions[-1:] if name == "locator" else [],  # corners need more than 256 steps
                activation_type=quantization.QuantType.QUInt8,
                per_channel=True,
                reduce_range=True,  # full-range weights overflow on processors without VNNI
            )
            feed_bytes_directly(target)
