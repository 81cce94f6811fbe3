"""The usual way to read cards, for the speed benchmark to compare with: a YOLOv8n with a class for each card."""

from pathlib import Path

import torch
from ultralytics.nn.tasks import DetectionModel


def export_yolo(target: Path) -> None:
    """It is left untrained, which takes the same time to run."""
    model = DetectionModel("yolov8n.yaml", nc=52, verbose=False).eval().fuse(verbose=False)
    model.model[-1].export, model.model[-1].format = True, "onnx"
    torch.onnx.export(
        model, (torch.zeros(1, 3, 384, 640),), target, input_names=["images"], opset_version=17, dynamo=False
    )
