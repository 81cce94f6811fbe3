"""The three networks. Each takes rows of 8-bit pixels, as OpenCV holds them."""

from pathlib import Path

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import BaseModel, parse_model, yaml_model_load

from tablecam.train.shortcut import MIDDLE, SPREAD
from tablecam.vision.crops import CARD_RANKS, EMBEDDING, GLYPHS, KINDS, SUITS


def _scaled(pixels: Tensor) -> Tensor:
    return (pixels.float().permute(0, 3, 1, 2) - MIDDLE) / SPREAD


def _convolutions(*layers: tuple[int, int]) -> list[nn.Module]:
    """3×3 convolutions, each given by its width and stride."""
    widths = [3, *(width for width, _ in layers)]
    return [
        Conv(before, width, 3, stride, act=nn.ReLU()) for before, (width, stride) in zip(widths, layers, strict=False)
    ]


class Locator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.yolo = BaseModel()
        self.yolo.model, self.yolo.save = parse_model(
            yaml_model_load(Path(__file__).with_name("locator.yaml")), 3, False
        )
        last = self.yolo.model[-1]
        last.weight.data *= 0.1
        last.bias.data[:4] = -2

    def forward(self, pixels: Tensor) -> Tensor:
        cells: Tensor = self.yolo.predict(_scaled(pixels))
        return cells.permute(0, 2, 3, 1)


class _Classifier(nn.Module):
    def __init__(self, body: list[nn.Module], features: int, answers: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *body, nn.Flatten(), nn.Linear(features, EMBEDDING), nn.BatchNorm1d(EMBEDDING), nn.ReLU()
        )
        self.last = nn.Linear(EMBEDDING, answers)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        embedding = self.body(_scaled(pixels))
        with torch.autocast("cpu", enabled=False):
            return self.last(embedding.float()), embedding


class CardNet(_Classifier):
    """A whole card: kind, rank, suit, covered, share under fingers, and a correction for each corner."""

    def __init__(self) -> None:
        body = _convolutions((16, 2), (32, 1), (48, 2), (48, 1), (80, 2), (80, 1), (112, 2), (112, 1))
        super().__init__(
            [*body, Conv(112, 48, 1, act=nn.ReLU())], 48 * 6 * 5, len(KINDS) + len(CARD_RANKS) + len(SUITS) + 10
        )


class IndexNet(_Classifier):
    """One corner: the glyph and the suit of its index."""

    def __init__(self) -> None:
        body = _convolutions((16, 2), (32, 1), (48, 2), (48, 1), (80, 2), (80, 1), (128, 2))
        super().__init__([*body, nn.MaxPool2d((4, 3))], 128, len(GLYPHS) + len(SUITS))
