"""The pile network: a frame encoder that sums up one crop of a pile, and a temporal model over a window of those."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.train import nets
from tablecam.train.pile.dtypes import CELL_KINDS, WINDOW_STRIDE
from tablecam.vision.pile import CROP_SIDE, FEATURES, RADIUS, RATES, VISIBLE, WINDOW

HALF_RANGE = 127.5
"""Pixels are scaled from 0 to 255 to -1 to 1."""
MAX_LEAN = 3.0
"""The lean is the tangent of the camera's tilt. It is capped at this, which is about 72°."""
HEADS = 4

_conv = partial(nets.conv, eps=1e-5)


class _Block(nn.Module):
    """Two convolutions with a residual connection."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.detour = nn.Sequential(_conv(width, width), _conv(width, width))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.detour(features)


class FrameEncoder(nn.Module):
    """Takes rows of 8-bit pixels, each with a crop's BGR and then the previous crop's, and the camera's lean."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(8, 24, 2), _conv(24, 48, 2), _conv(48, 48), _conv(48, 80, 2), _Block(80))
        self.coarse = nn.Sequential(_conv(80, 112, 2), _Block(112))
        self.summary = nn.Sequential(
            _conv(112, 64, size=1), nn.Flatten(), nn.Linear(64 * (CROP_SIDE // 16) ** 2, FEATURES)
        )
        self.cells = nn.Conv2d(80 + 112, CELL_KINDS + 2, 1)
        self.register_buffer("radius", torch.from_numpy(RADIUS)[..., None], persistent=False)

    def _levels(self, pixels: Tensor, lean: Tensor) -> tuple[Tensor, Tensor]:
        now, before = (pixels.float() / HALF_RANGE - 1).split(3, 3)
        plane = torch.ones_like(now[..., :1])
        lean = lean.clamp(max=MAX_LEAN)[:, None, None, None] / 2
        fine = self.fine(torch.cat([now, now - before, plane * lean, plane * self.radius], 3).permute(0, 3, 1, 2))
        return fine, self.coarse(fine)

    def forward(self, pixels: Tensor, lean: Tensor) -> Tensor:
        return self.summary(self._levels(pixels, lean)[1])

    def with_cells(self, pixels: Tensor, lean: Tensor) -> tuple[Tensor, Tensor]:
        """Also what each cell of 8 pixels shows, and the way to its owner's chair. Those are asked only to teach it."""
        fine, coarse = self._levels(pixels, lean)
        cells = self.cells(torch.cat([fine, nets.doubled(coarse).to(fine.dtype)], 1))
        return self.summary(coarse), cells.flatten(2).mT


class _TemporalConv(nn.Module):
    """A residual block that mixes each frame with the two that are `dilation` frames before and after it."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(FEATURES)
        self.mix = nn.Linear(3 * FEATURES, FEATURES)
        self.out = nn.Linear(FEATURES, FEATURES)

    def forward(self, features: Tensor) -> Tensor:
        now = self.norm(features)
        padded = functional.pad(now, (0, 0, self.dilation, self.dilation))
        neighbours = torch.cat([padded[:, :WINDOW], now, padded[:, 2 * self.dilation :]], 2)
        return features + self.out(self.mix(neighbours).relu())


class _SelfAttention(nn.Module):
    """A residual block of attention over the window, with a learned bias for each head and each lag."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(FEATURES)
        self.project = nn.Linear(FEATURES, 3 * FEATURES)
        self.out = nn.Linear(FEATURES, FEATURES)
        # The heads start by looking a short or a long way, either back or ahead.
        lags = torch.arange(1 - WINDOW, WINDOW)
        starts = [-lags.abs() / reach - 3 * (lags * way < 0) for reach in (3, 12) for way in (1, -1)]
        self.lag_bias = nn.Parameter(torch.cat(starts))
        frames = torch.arange(WINDOW)
        self.register_buffer("lags", frames - frames[:, None] + WINDOW - 1, persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        parts = self.project(self.norm(features)).split(FEATURES, 2)
        queries, keys, values = (part.reshape(-1, WINDOW, HEADS, FEATURES // HEADS).transpose(1, 2) for part in parts)
        scores = queries @ keys.transpose(2, 3) * (FEATURES // HEADS) ** -0.5
        attention = (scores + self.lag_bias.view(HEADS, -1)[:, self.lags]).softmax(3)
        return features + self.out((attention @ values).transpose(1, 2).reshape(-1, WINDOW, FEATURES))


class TemporalModel(nn.Module):
    """For each frame of a window, the answers of `tablecam.vision.pile` as they seem from all of its frames."""

    def __init__(self) -> None:
        super().__init__()
        early = [_TemporalConv(1), _TemporalConv(2), _SelfAttention()]
        late = [_TemporalConv(1), _TemporalConv(3), _SelfAttention()]
        self.layers = nn.Sequential(*early, *late, _TemporalConv(1), nn.LayerNorm(FEATURES))
        self.last = nn.Linear(FEATURES, VISIBLE.stop)
        self.last.weight.data *= 0.1
        nn.init.constant_(self.last.bias[RATES], -4)  # few frames hold an event

    def forward(self, features: Tensor) -> Tensor:
        return nets.in_full_precision(self.last, self.layers(features))


def windows(values: Tensor) -> Tensor:
    """From values by film and frame to the same by window and frame, with each film's windows together."""
    return values.unfold(1, WINDOW, WINDOW_STRIDE).movedim(-1, 2).flatten(0, 1)


class PileNet(nn.Module):
    """Both parts, which learn together and are exported apart."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = FrameEncoder()
        self.temporal = TemporalModel()

    def forward(self, films: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        """From the encoder's inputs by film and frame, the answers for the films' `windows`, and each frame's cells."""
        pixels, lean = films
        features, cells = self.encoder.with_cells(pixels.flatten(0, 1), lean.flatten())
        return self.temporal(windows(features.float().unflatten(0, lean.shape))), cells
