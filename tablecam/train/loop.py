"""The training loop. Other processes draw scenes while all networks learn, on a GPU if there is one."""

import atexit
import json
import os
import queue
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import torch
from torch import Tensor
from torch.utils import data

from tablecam.train.dataset import GAMES, SCRIPTS_A_CHUNK, Chunk, DataSources, chunks
from tablecam.train.learner import TASKS, Learner, blend, save_net
from tablecam.train.pile.dtypes import SCRIPT_DTYPE
from tablecam.train.pile.rendering import CudaRenderer

LEARNING_RATE = 3e-3
GENTLE_RATE = 2e-4
"""The learning rate for a trained network on a processor. At a higher one it forgets faster than it learns."""
WARM_UP = 100
"""Steps over which the rate rises, at the start and after an interruption."""
COOL_DOWN = 0.6
"""The last share of the run, over which the rate falls to nothing."""
CHECKPOINT_EVERY = 30.0
"""Seconds."""
CPU_MEMORY = 6_000_000_000
"""Bytes for the samples of all networks together."""
CPU_STEPS_A_CHUNK = 7
"""Without a GPU, drawing and learning share the processor. This gives drawing about a third of it."""
GPU_CHUNKS_A_STEP = 2
"""Scripts come faster than they are needed, and rendering them takes the GPU's time. This is one batch of films."""


@dataclass(frozen=True)
class TrainingPlan:
    steps: int
    seconds: float
    """The run is fitted into this time if its steps would take longer."""
    first_chunks: int
    """Those that are drawn before learning starts."""
    workers: int
    rate: float | None
    """For the networks that do not start from nothing, in place of the usual one."""
    keep: float = 1
    """The share of what those networks learn that is kept at the end."""


class _ChunkDataset(data.IterableDataset):  # type: ignore[misc]
    def __init__(self, sources: DataSources, names: list[str]) -> None:
        self._sources, self._names = sources, names

    def __iter__(self) -> Iterator[Chunk]:
        cv2.setNumThreads(1)
        atexit.register(os._exit, 0)  # PyTorch aborts if Python winds down while a last chunk is being sent
        # A run that goes on must not see the same scenes again. Seeds under 2**16 are left to tests and the trial.
        return chunks(2**16 + int.from_bytes(os.urandom(3)), self._sources, self._names)


class _Prefetcher:
    """Takes chunks from the workers in a thread, so that learning never waits for them."""

    def __init__(self, sources: DataSources, plan: TrainingPlan, names: list[str]) -> None:
        self._renderer: CudaRenderer | None = None
        if sources.textures and torch.cuda.is_available():
            self._renderer, sources = CudaRenderer(sources.textures, SCRIPTS_A_CHUNK), replace(sources, textures=None)
        # A forked worker can hang on a lock that one of OpenCV's threads held.
        loader = data.DataLoader(
            _ChunkDataset(sources, names),
            None,
            num_workers=plan.workers,
            pin_memory=torch.cuda.is_available(),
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
                self._ready.put(next(source))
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
                if name == "pile":
                    learners[name].add(self._filmed(chunk[name]), chunk.get(GAMES, ()))
                else:
                    learners[name].add(chunk[name])

    def _filmed(self, samples: list[Tensor]) -> list[Tensor]:
        if not self._renderer:
            return samples
        films = self._renderer.render(samples[0].numpy().view(SCRIPT_DTYPE)[:, 0])
        return [torch.as_tensor(films, device="cuda").view(SCRIPTS_A_CHUNK, -1)]

    def close(self) -> None:
        self._open = False
        while self._thread.is_alive():
            self.deliver({}, self.waiting)
            self._thread.join(0.1)


def train(plan: TrainingPlan, sources: DataSources, trained: dict[str, Path | None], folder: Path) -> None:
    """Leaves the weights of each network of `trained` in `folder`, and goes on from what is there.

    A network starts from its float weights or, with None, from nothing.
    """
    marker = folder / "progress.json"
    progress: dict[str, Any] = {"networks": sorted(trained), "done": 0}
    if marker.exists():
        progress = json.loads(marker.read_text())
    if progress["networks"] != sorted(trained):
        raise FileExistsError(f"{folder} holds a run of {', '.join(progress['networks'])}. Delete it, or give --out.")
    done, began = progress["done"], time.monotonic()
    if done >= 1:
        return
    rate = plan.rate or (LEARNING_RATE if torch.cuda.is_available() else GENTLE_RATE)
    rates = {name: rate if weights else LEARNING_RATE for name, weights in trained.items()}
    folder.mkdir(parents=True, exist_ok=True)
    supply = _Prefetcher(sources, plan, list(trained))
    try:
        learners = _learners(trained, folder if done else None)
        supply.deliver(learners, plan.first_chunks)
        while not all(learner.samples for learner in learners.values()):
            supply.deliver(learners, 1)
        for share in _steps(plan, learners, rates, supply, done, began):
            for name, learner in learners.items():
                save_net(learner.net, folder / f"{name}.pt")
                if share >= 1 and (start := trained[name]):
                    blend(folder / f"{name}.pt", start, plan.keep)
                print(f"  {name}, {learner.samples} samples: {learner.report()}", flush=True)
            marker.with_suffix(".part").write_text(json.dumps(progress | {"done": min(share, 1)}))
            marker.with_suffix(".part").replace(marker)
    finally:
        supply.close()


def _learners(trained: dict[str, Path | None], checkpoints: Path | None) -> dict[str, Learner]:
    on_gpu = torch.cuda.is_available()
    device = torch.device("cuda" if on_gpu else "cpu")
    memory = 0.75 * torch.cuda.mem_get_info()[0] if on_gpu else CPU_MEMORY
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    memory, learners = round(memory / sum(TASKS[name].memory for name in trained)), {}
    for name, weights in trained.items():
        start = checkpoints / f"{name}.pt" if checkpoints else weights
        learners[name] = Learner(name, start, bool(weights), device, memory)
        print(f"Training {name} on the {'GPU' if on_gpu else 'CPU'}, from {start or 'nothing'}.", flush=True)
    return learners


def _steps(
    plan: TrainingPlan,
    learners: dict[str, Learner],
    rates: dict[str, float],
    supply: _Prefetcher,
    before: float,
    began: float,
) -> Iterator[float]:
    """Learns, and yields the share that is done whenever a checkpoint is due."""
    done, step, saved = before, 0, time.monotonic()
    while done < 1:
        step += 1
        for name, learner in learners.items():
            learner.step(rates[name] * min(1, step / WARM_UP) * min(1, (1 - done) / COOL_DOWN))
        if torch.cuda.is_available():
            supply.deliver(learners, min(supply.waiting, GPU_CHUNKS_A_STEP))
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
