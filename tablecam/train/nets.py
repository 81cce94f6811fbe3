"""The five networks. Each takes rows of 8-bit pixels, as OpenCV holds them.

They are plain convolutions and sums, which is what ONNX Runtime runs quickest in 8 bits.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.train.shortcut import MIDDLE, SPREAD
from tablecam.vision.crops import CARD_RANKS, EMBEDDING, GLYPHS, KINDS, SUITS


def scaled(pixels: Tensor) -> Tensor:
    return ((pixels.float() - MIDDLE) / SPREAD).contiguous().permute(0, 3, 1, 2)


def _centred(pixels: Tensor) -> Tensor:
    """Quicker than `scaled`, and as good where a batch norm comes before any bias."""
    return pixels.to(torch.bfloat16 if torch.is_autocast_enabled(pixels.device.type) else torch.float32) - MIDDLE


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


class _Trunk(nn.Module):
    """Features for each cell of 16 pixels, which see some 400 pixels around."""

    def __init__(self) -> None:
        super().__init__()
        early = _convs(3, (16, 2), (32, 2), (32, 1), (64, 2))
        self.fine = nn.Sequential(*early, _Residual(64), conv(64, 96, 2), _Residual(96), _Residual(96))
        self.coarse = nn.Sequential(conv(96, 128, 2), _Residual(128), _Residual(128))
        self.joined = nn.Sequential(conv(96 + 128, 96, size=1), _Residual(96), _Residual(96))

    def levels(self, pixels: Tensor) -> list[Tensor]:
        """At a quarter, an eighth and a sixteenth of the size."""
        quarter = self.fine[:3](scaled(pixels))
        eighth = self.fine[3:5](quarter)
        fine = self.fine[5:](eighth)
        return [quarter, eighth, self.joined(torch.cat([doubled(self.coarse(fine)), fine], 1))]


class Locator(_Trunk):
    """For each cell: card, back, covered, hand, touched, aloft, and the four corners as offsets."""

    def __init__(self) -> None:
        super().__init__()
        self.last = nn.Conv2d(96, 14, 1)
        self.last.weight.data *= 0.1
        nn.init.constant_(self.last.bias[:6], -2)

    def forward(self, pixels: Tensor) -> Tensor:
        return in_full_precision(self.last, self.levels(pixels)[-1]).permute(0, 2, 3, 1)


class PeopleNet(_Trunk):
    """For each cell: person, hand, and the way to the chest. It shares the locator's shape, so it can start as one."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.ModuleList([conv(96, 32, size=1), conv(32, 16, size=1)])
        self.across = nn.ModuleList([conv(64, 32, size=1), conv(32, 16, size=1)])
        self.up = nn.ModuleList([conv(32, 32), conv(16, 16)])
        self.last = nn.Conv2d(16, 4, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        *levels, features = self.levels(pixels)
        for narrow, across, up in zip(self.narrow, self.across, self.up, strict=True):
            features = up(doubled(narrow(features)) + across(levels.pop()))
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


class ApproachNet(nn.Module):
    """A clip: the bearing, whether the card was turned, and whether it is down. When it came, and its path, are asked
    only to teach it.

    Each pair of frames is looked at beside the card in question. The pairs are then compared, to find the one in which
    that card came, and the answers are mostly that pair's.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first, self.question = (nn.Conv2d(8, 24, 3, 2, 1, bias=False) for _ in range(2))
        self.each = nn.Sequential(nn.BatchNorm2d(24), nn.ReLU(inplace=True), *_convs(24, (32, 2), (32, 1), (48, 2)))
        self.moving = nn.Sequential(*_convs(96, (64, 1), (64, 2)))
        self.whole = conv(64 * 3 * 3, 128, size=1)
        self.compare = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(128, 128, (1, 3), 1, (0, gap), gap, bias=False), nn.BatchNorm2d(128), nn.ReLU(inplace=True)
            )
            for gap in (1, 2, 4, 1)
        )
        self.last = nn.Conv2d(128, 10, 1)
        self.last.weight.data *= 0.1

    def forward(self, pixels: Tensor) -> Tensor:
        pairs = pixels.shape[1] - 1
        features = self.first(_centred(pixels[:, :-1]).flatten(0, 1).permute(0, 3, 1, 2)).unflatten(0, (-1, pairs))
        question = self.question(_centred(pixels[:, -1]).permute(0, 3, 1, 2))
        features = self.each((features + question[:, None]).flatten(0, 1))
        features = features.permute(0, 2, 3, 1).unflatten(0, (-1, pairs))
        earlier = torch.cat([features[:, :1], features[:, :-1]], 1)
        features = self.moving(torch.cat([earlier, features], 4).flatten(0, 1).permute(0, 3, 1, 2))
        features = self.whole(features.permute(0, 2, 3, 1).reshape(-1, 1, pairs, 64 * 3 * 3).permute(0, 3, 1, 2))
        for layer in self.compare:
            features = features + layer(features)
        parts = in_full_precision(self.last, features)[:, :, 0].split([1, 3, 1, 2, 2, 1], 1)
        attention, answers, before, came, path, down = parts
        answers = (attention.softmax(2) * answers).sum(2)
        return torch.cat([answers, down[..., -1], before.mean(2), came.transpose(1, 2).flatten(1), path.flatten(1)], 1)
