"""One network in training, with the samples that it draws its batches from."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from tablecam.train import batches, losses, nets
from tablecam.train.optimiser import Optimiser
from tablecam.train.pile.losses import pile_loss, varied_pile_batch
from tablecam.train.pile.network import PileNet

FROZEN_LOCATOR_LAYERS = 4
"""They see the most pixels and have the least to learn. Leaving them saves a third of the time."""
GAME_SHARES = 0.75, 0.3
"""The share of a batch that is cut from games, where there are any: on a processor, and on a GPU, whose long runs
would learn a few games by heart."""


@dataclass(frozen=True)
class TrainingTask:
    net: Callable[[], nn.Module]
    batch: Callable[..., tuple[Any, Any]]
    """From stored samples to what the network is shown, and the truth."""
    loss: Callable[[Any, Any], dict[str, Tensor]]
    batch_sizes: tuple[int, int]
    """On a processor, and on a GPU."""
    memory: float
    """What it takes of the memory for samples, against the others in a run."""


TASKS = {
    "locator": TrainingTask(nets.Locator, batches.locator_batch, losses.locator_loss, (10, 50), 0.37),
    "card": TrainingTask(nets.CardNet, batches.card_batch, losses.card_loss, (48, 240), 0.2),
    "index": TrainingTask(nets.IndexNet, batches.index_batch, losses.index_loss, (56, 280), 0.1),
    "pile": TrainingTask(PileNet, varied_pile_batch, pile_loss, (4, 64), 1.0),
}


def load_net(name: str, weights: Path | None) -> nn.Module:
    net = TASKS[name].net()
    if weights:
        net.load_state_dict(torch.load(weights, "cpu"))
    return net


def save_net(net: nn.Module, weights: Path) -> None:
    """In 16 bits, which loses nothing that 8-bit models keep. Variances can be too large for that."""
    state = {
        key: value.cpu().half().contiguous() if value.ndim > 1 else value.cpu()
        for key, value in net.state_dict().items()
    }
    torch.save(state, partial := weights.with_suffix(".part"))
    partial.replace(weights)


def blend(new: Path, old: Path, share: float) -> None:
    """Move the `new` weights back towards the `old` ones, keeping this share of the change. A network that has learned
    from few scenes then does better on others."""
    weights, before = torch.load(new, "cpu"), torch.load(old, "cpu")
    torch.save(
        {key: torch.lerp(before[key].float(), each.float(), share).to(each) for key, each in weights.items()}, new
    )


class ReplayBuffer:
    """The newest samples, on the device. A GPU learns from samples much faster than they can be drawn."""

    def __init__(self, first: Sequence[Tensor], size: int, device: torch.device) -> None:
        """`first` gives the shapes, and `size` is in bytes."""
        self._capacity, self.added = size // sum(part[0].nbytes for part in first), 0
        self._parts = [torch.empty(self._capacity, *part.shape[1:], dtype=part.dtype, device=device) for part in first]
        self._filled = torch.zeros((), dtype=torch.long, device=device)

    def add(self, samples: Sequence[Tensor]) -> None:
        start = self.added % self._capacity
        count = min(len(samples[0]), self._capacity - start)
        for part, new in zip(self._parts, samples, strict=True):
            part[start : start + count].copy_(new[:count], non_blocking=True)
        self.added += count
        self._filled.fill_(min(self.added, self._capacity))

    def draw(self, count: int) -> list[Tensor]:
        rows = torch.randint(1 << 30, (count,), device=self._filled.device) % self._filled
        return [part[rows] for part in self._parts]


class Learner:
    """On a GPU its step is one CUDA graph on a stream of its own, as these networks are too small to fill it alone."""

    def __init__(self, name: str, weights: Path | None, pretrained: bool, device: torch.device, memory: int) -> None:
        """`weights` can also be a checkpoint of a run from nothing, which is not `pretrained`. `memory` is in bytes."""
        self._task, self._device, on_gpu = TASKS[name], device, device.type == "cuda"
        self.net = load_net(name, weights).to(device, memory_format=torch.channels_last)
        if pretrained and not on_gpu:
            self._freeze(name)
        self._memory = round(memory * self._task.memory)
        self._batch_size = self._task.batch_sizes[on_gpu]
        # Where bfloat16 is only emulated, it is slower.
        self._half = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
        self._optimiser = Optimiser(self.net, torch.bfloat16 if self._half else torch.float32)
        self._stream = torch.cuda.Stream() if on_gpu else None
        self._graph: torch.cuda.CUDAGraph | None = None
        self._buffer: ReplayBuffer | None = None
        self._games: ReplayBuffer | None = None
        self._game_share = GAME_SHARES[on_gpu]
        self._losses: dict[str, Tensor] = {}
        self._steps = 0

    def _freeze(self, name: str) -> None:
        """Keeps the batch norm statistics, since a processor gets through too few samples to learn them again."""
        for layer in self.net.modules():
            if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
                layer.eval()
        if name == "locator":
            self.net.fine[:FROZEN_LOCATOR_LAYERS].requires_grad_(False)

    @property
    def samples(self) -> int:
        return self._buffer.added if self._buffer else 0

    def _on_stream(self) -> AbstractContextManager[object]:
        return torch.cuda.stream(self._stream) if self._stream else nullcontext()

    def add(self, samples: Sequence[Tensor], games: Sequence[Tensor] = ()) -> None:
        """`games` are samples that were cut from games. They come either every time or never."""
        memory = self._memory // (2 if games else 1)
        with self._on_stream():
            self._buffer = self._buffer or ReplayBuffer(samples, memory, self._device)
            self._buffer.add(samples)
            if games:
                self._games = self._games or ReplayBuffer(games, memory, self._device)
                self._games.add(games)

    def step(self, rate: float) -> None:
        with self._on_stream():
            if self._stream and self._steps == 3:  # by now cuDNN has chosen its kernels
                self._graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                    self._learn()
            self._optimiser.rate.fill_(rate)
            (self._graph.replay if self._graph else self._learn)()
        self._steps += 1

    def _draw(self) -> list[Tensor]:
        assert self._buffer
        if not self._games:
            return self._buffer.draw(self._batch_size)
        played = round(self._batch_size * self._game_share)
        both = zip(self._buffer.draw(self._batch_size - played), self._games.draw(played), strict=True)
        return [torch.cat(parts) for parts in both]

    def _learn(self) -> None:
        shown, truth = self._task.batch(*self._draw())
        with torch.autocast(self._device.type, torch.bfloat16, self._half, cache_enabled=False):
            said = self.net(shown)
        parts = self._task.loss(said, truth)
        self.net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        for weight in self._optimiser.weights:  # one degenerate outline must not end a run
            weight.grad.nan_to_num_(0, 0, 0)
        self._optimiser.step()
        for part, loss in parts.items():
            self._losses.setdefault(part, loss.detach().clone()).lerp_(loss.detach().nan_to_num(0, 0, 0), 0.01)

    def report(self) -> str:
        return "  ".join(f"{part} {loss.item():.3f}" for part, loss in self._losses.items())
