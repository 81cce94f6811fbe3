"""The training loop. Other processes draw scenes while all networks learn, on a GPU if there is one."""

import atexit
import json
import os
import queue
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.utils import data

from tablecam.art.library import Art
from tablecam.train.feed import Chunk, chunks
from tablecam.train.learner import COURSES, Learner, save_net

RATE = 3e-3
WARM_UP = 100
"""Steps over which the rate rises, at the start and after an interruption."""
COOL_DOWN = 0.6
"""The last share of the run, over which the rate falls to nothing."""
CHECKPOINT_EVERY = 30.0
CPU_MEMORY = 6_000_000_000
CPU_STEPS_A_CHUNK = 7
"""Without a GPU, drawing and learning share the processor. This gives drawing about a third of it."""


@dataclass(frozen=True)
class Plan:
    steps: int
    seconds: float
    """The run is fitted into this time if its steps would take longer."""
    first_samples: int
    """What each network must have before learning starts."""
    rendered: float
    workers: int
    rate: float
    """For the networks that do not start from nothing."""


class _Feed(data.IterableDataset):  # type: ignore[misc]
    def __init__(self, art: Art, rendered: float, names: list[str]) -> None:
        self._art, self._rendered, self._names = art, rendered, names

    def __iter__(self) -> Iterator[Chunk]:
        cv2.setNumThreads(1)
        atexit.register(os._exit, 0)  # PyTorch aborts if Python winds down while a last chunk is being sent
        # A run that goes on must not see the same scenes again. Seeds under 2**16 are left to tests and the trial.
        return chunks(2**16 + int.from_bytes(os.urandom(3)), self._art, self._rendered, self._names)


class _Supply:
    """Takes chunks from the workers in a thread, so that learning never waits for them."""

    def __init__(self, art: Art, plan: Plan, names: list[str]) -> None:
        # A forked worker can hang on a lock that one of OpenCV's threads held.
        loader = data.DataLoader(
            _Feed(art, plan.rendered, names),
            None,
            num_workers=plan.workers,
            in_order=False,
            multiprocessing_context="spawn",
        )
        self._ready: queue.Queue[dict[str, list[Tensor]] | Exception] = queue.Queue(4 * plan.workers)
        self._open = True
        self._thread = threading.Thread(target=self._fetch, args=(iter(loader),), daemon=True)
        self._thread.start()

    def _fetch(self, source: Iterator[dict[str, list[Tensor]]]) -> None:
        try:
            while self._open:
                chunk = next(source)
                if torch.cuda.is_available():
                    chunk = {name: [part.pin_memory() for part in parts] for name, parts in chunk.items()}
                self._ready.put(chunk)
        except Exception as error:
            self._ready.put(error)

    @property
    def waiting(self) -> int:
        return self._ready.qsize()

    def deliver(self, learners: dict[str, Learner], count: int) -> None:
        for _ in range(count):
            if isinstance(chunk := self._ready.get(), Exception):
                raise chunk
            for name in chunk.keys() & learners.keys():
                learners[name].add(chunk[name])

    def close(self) -> None:
        self._open = False
        while self._thread.is_alive():
            self.deliver({}, self.waiting)
            self._thread.join(0.1)


def train(plan: Plan, art: Art, starts: dict[str, Path | None], folder: Path) -> None:
    """Leaves the weights of each network of `starts` in `folder`, and goes on from what is there.

    A network starts from float weights, from an 8-bit model or, with None, from nothing.
    """
    marker = folder / "progress.json"
    done = json.loads(marker.read_text())["done"] if marker.exists() else 0.0
    if done >= 1:
        return
    rates = {name: plan.rate if start and start.stem == name else RATE for name, start in starts.items()}
    starts = {name: saved if (saved := folder / f"{name}.pt").exists() else start for name, start in starts.items()}
    folder.mkdir(parents=True, exist_ok=True)
    supply = _Supply(art, plan, list(starts))
    try:
        learners = _learners(starts, supply, plan.first_samples)
        for share in _steps(plan, learners, rates, supply, done):
            for name, learner in learners.items():
                save_net(learner.net, folder / f"{name}.pt")
                print(f"  {name}, {learner.samples} samples: {learner.report()}", flush=True)
            marker.with_suffix(".part").write_text(json.dumps({"done": share}))
            marker.with_suffix(".part").replace(marker)
    finally:
        supply.close()


def _learners(starts: dict[str, Path | None], supply: _Supply, first_samples: int) -> dict[str, Learner]:
    on_gpu = torch.cuda.is_available()
    device, memory = ("cuda", round(0.75 * torch.cuda.mem_get_info()[0])) if on_gpu else ("cpu", CPU_MEMORY)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    memory = round(memory / sum(COURSES[name].memory for name in starts))
    floats = {name: start for name, start in starts.items() if start and start.suffix == ".pt"}
    learners = {name: Learner(name, floats.get(name), torch.device(device), memory) for name in starts}
    while min(learner.samples for learner in learners.values()) < first_samples:
        supply.deliver(learners, 1)
    for name, start in starts.items():
        print(f"Training {name} on the {'GPU' if on_gpu else 'CPU'}, from {start or 'nothing'}.", flush=True)
        if start and name not in floats:
            learners[name].recover(start)
    return learners


def _steps(
    plan: Plan, learners: dict[str, Learner], rates: dict[str, float], supply: _Supply, before: float
) -> Iterator[float]:
    """Learns, and yields the share that is done whenever a checkpoint is due."""
    done, step, began = before, 0, time.monotonic()
    saved = began
    while done < 1:
        step += 1
        for name, learner in learners.items():
            learner.step(rates[name] * min(1, step / WARM_UP) * min(1, (1 - done) / COOL_DOWN))
        if torch.cuda.is_available():
            supply.deliver(learners, supply.waiting)
            torch.cuda.synchronize()
        elif step % CPU_STEPS_A_CHUNK == 0:
            supply.deliver(learners, 1)
        now = time.monotonic()
        done = before + max(step / plan.steps, (now - began) / plan.seconds)
        if done >= 1 or now - saved > CHECKPOINT_EVERY:
            left = (now - began) * max(0, 1 - done) / (done - before) / 60
            print(f"{min(done, 1):.0%} done, {step} steps, {left:.0f} min left", flush=True)
            saved = now
            yield done
