"""The training loop: on a CPU, with progress lines and checkpoints to go on from."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.utils.torch_utils import ModelEMA

from tablecam.art.dice import Dice
from tablecam.train import losses, nets, samples
from tablecam.train.samples import Sample
from tablecam.train.scenes import Scene
from tablecam.train.shards import read_shard

RATE = 2.5e-3
WARM_UP = 150
COOL_DOWN = 0.45
"""The last share of the steps, over which the learning rate falls to nothing."""
CHECKPOINT_EVERY = 500
HELD_OUT = "0000.npz"


@dataclass(frozen=True)
class Course:
    net: Callable[[], nn.Module]
    samples: Callable[[Dice, Scene], Iterator[Sample]]
    loss: Callable[[Any, Tensor], dict[str, Tensor]]
    batch: int
    steps: int


COURSES = {
    "locator": Course(nets.Locator, samples.locator_samples, losses.locator_loss, 32, 19_000),
    "card": Course(nets.CardNet, samples.card_samples, losses.card_loss, 64, 18_000),
    "index": Course(nets.IndexNet, samples.index_samples, losses.index_loss, 96, 9_000),
}


def stacked(batch: list[Sample]) -> tuple[Tensor, Tensor]:
    pictures, answers = zip(*batch, strict=True)
    return torch.from_numpy(np.stack(pictures)), torch.from_numpy(np.stack(answers))


def _batches(course: Course, folder: Path, dice: Dice) -> Iterator[tuple[Tensor, Tensor]]:
    waiting: list[Sample] = []
    while True:
        shards = [path for path in sorted(folder.glob("*.npz")) if path.name != HELD_OUT]
        scenes = [scene for path in dice.sample(shards, min(6, len(shards))) for scene in read_shard(path)]
        dice.shuffle(scenes)
        for scene in scenes:
            waiting += course.samples(dice, scene)
            if len(waiting) >= 4 * course.batch:
                dice.shuffle(waiting)
                yield stacked([waiting.pop() for _ in range(course.batch)])


class _Optimiser:
    """Muon for the hidden weights, which reaches a loss in fewer steps than AdamW, and AdamW for the rest."""

    def __init__(self, net: nn.Module) -> None:
        *self._hidden, _last = [weight for weight in net.parameters() if weight.ndim > 1][1:]
        self._matrices = [self._matrix(weight.data) for weight in self._hidden]
        rest = [weight for weight in net.parameters() if all(weight is not hidden for hidden in self._hidden)]
        self.parts = (
            torch.optim.Muon(self._matrices, weight_decay=0.06, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0, fused=True),
        )

    @staticmethod
    def _matrix(weight: Tensor) -> Tensor:
        return weight.permute(0, 2, 3, 1).flatten(1) if weight.ndim == 4 else weight

    def step(self, rate: float) -> None:
        for matrix, weight in zip(self._matrices, self._hidden, strict=True):
            matrix.grad = None if weight.grad is None else self._matrix(weight.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def fit(name: str, work: Path, steps: int) -> None:
    """Train until `steps` in all have been taken, going on from the checkpoint in `work` if there is one."""
    course, checkpoint = COURSES[name], work / f"{name}.pt"
    torch.manual_seed(0)
    net = course.net().to(memory_format=torch.channels_last)
    optimiser, average, done = _Optimiser(net), ModelEMA(net, decay=0.995, tau=200), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved["net"])
        average.ema.load_state_dict(saved["average"])
        for part, state in zip(optimiser.parts, saved["optimiser"], strict=True):
            part.load_state_dict(state)
        done = average.updates = saved["step"]
    half_precision = torch.cpu._is_avx512_bf16_supported()  # elsewhere it is emulated, and slower
    totals, start = Counter[str](), time.monotonic()
    for step, (pictures, answers) in zip(
        range(done + 1, steps + 1), _batches(course, work / "scenes", Dice(done)), strict=False
    ):
        with torch.autocast("cpu", torch.bfloat16, enabled=half_precision):
            said = net(pictures)
        parts = course.loss(said, answers)
        net.zero_grad()
        torch.autograd.backward(torch.stack(list(parts.values())).sum())
        optimiser.step(RATE * min(1, (step - done) / WARM_UP, (steps + 1 - step) / (COOL_DOWN * steps)))
        average.update(net)
        totals.update({part: value.item() for part, value in parts.items()}, steps=1)
        if step % CHECKPOINT_EVERY == 0 or step == steps:
            states = [part.state_dict() for part in optimiser.parts]
            partial = checkpoint.with_suffix(".part")
            torch.save(
                {"net": net.state_dict(), "average": average.ema.state_dict(), "optimiser": states, "step": step},
                partial,
            )
            partial.replace(checkpoint)
            count, left = totals.pop("steps"), (time.monotonic() - start) / (step - done) * (steps - step)
            report = "  ".join(f"{part} {total / count:.3f}" for part, total in totals.items())
            print(f"{name} {step}/{steps}, {left / 60:.0f} min left: {report}", flush=True)
            totals.clear()
