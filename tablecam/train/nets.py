"""The networks for still pictures. Each takes rows of 8-bit pixels, as OpenCV holds them.

They are plain convolutions and sums, which is what ONNX Runtime runs quickest in 8 bits.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.vision.crops import CARD_RANKS, EMBEDDING, GLYPHS, KINDS, SUITS

PIXEL_MEAN, PIXEL_SCALE = 128, 64
"""The networks take (byte - PIXEL_MEAN) / PIXEL_SCALE."""


def scaled(pixels: Tensor) -> Tensor:
    return ((pixels.float() - PIXEL_MEAN) / PIXEL_SCALE).contiguous().permute(0, 3, 1, 2)


def conv(before: int, after: int, stride: int = 1, size: int = 3, eps: float = 1e-3) -> nn.Module:
    """A convolution, a batch norm and a ReLU."""
    convolution = nn.Conv2d(before, after, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after, eps, momentum=0.03), nn.ReLU(inplace=True))


def _convs(before: int, *layers: tuple[int, int]) -> list[nn.Module]:
    """3×3 convolutions, each given by its width and stride."""
    widths = [before, *(width for width, _ in layers)]
    return [conv(before, width, stride) for before, (width, stride) in zip(widths, layers, strict=False)]


def doubled(features: Tensor) -> Tensor:
    with torch.autocast(features.device.type, enabled=False):
        return functional.interpolate(features, scale_factor=2)


def in_full_precision(layer: nn.Module, features: Tensor) -> Tensor:
    """The last layer works in full precision: corners need more steps than 16 bits have."""
    with torch.autocast(features.device.type, enabled=False):
        return layer(features.float())


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.detour = nn.Sequential(conv(width, width // 2), conv(width // 2, width))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.detour(features)


class Locator(nn.Module):
    """For each cell of 16 pixels: card, back, covered, hand, touched, aloft, and the four corners as offsets.

    A cell sees some 400 pixels around.
    """

    def __init__(self) -> None:
        super().__init__()
        early = _convs(3, (16, 2), (32, 2), (32, 1), (64, 2))
        self.fine = nn.Sequential(*early, _Residual(64), conv(64, 96, 2), _Residual(96), _Residual(96))
        self.coarse = nn.Sequential(conv(96, 128, 2), _Residual(128), _Residual(128))
        self.joined = nn.Sequential(conv(96 + 128, 96, size=1), _Residual(96), _Residual(96))
        self.last = nn.Conv2d(96, 14, 1)
        self.last.weight.data *= 0.1
        nn.init.constant_(self.last.bias[:6], -2)

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine(scaled(pixels))
        features = self.joined(torch.cat([doubled(self.coarse(fine)), fine], 1))
        return in_full_precision(self.last, features).permute(0, 2, 3, 1)


class _Classifier(nn.Module):
    def __init__(self, body: list[nn.Module], features: int, answers: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *body, nn.Flatten(), nn.Linear(features, EMBEDDING), nn.BatchNorm1d(EMBEDDING), nn.ReLU()
        )
        self.last = nn.Linear(EMBEDDING, answers)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        embedding = self.body(scaled(pixels))
        return in_full_precision(self.last, embedding), embedding


class CardNet(_Classifier):
    """A whole card: kind, rank, suit, covered, share under fingers, and a correction for each corner."""

    def __init__(self) -> None:
        body = _convs(3, (16, 2), (32, 1), (48, 2), (48, 1), (80, 2), (80, 1), (112, 2), (112, 1))
        super().__init__([*body, conv(112, 48, size=1)], 48 * 6 * 5, len(KINDS) + len(CARD_RANKS) + len(SUITS) + 10)


class IndexNet(_Classifier):
    """One corner: the glyph and the suit of its index."""

    def __init__(self) -> None:
        body = _convs(3, (16, 2), (32, 1), (48, 2), (48, 1), (80, 2), (80, 1), (128, 2))
        super().__init__([*body, nn.MaxPool2d((4, 3))], 128, len(GLYPHS) + len(SUITS))
