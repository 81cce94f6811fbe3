"""Exporting newly trained networks, and trying them beside the shipped ones on held-out scenes and films."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture
from tablecam.train import dataset, metrics
from tablecam.train.export import export
from tablecam.train.learner import load_net
from tablecam.train.metrics import PassRates
from tablecam.train.pile.export import FILES, export_pile
from tablecam.train.pile.games import game_films
from tablecam.train.pile.losses import answer_losses, pile_batch
from tablecam.train.pile.metrics import answers_for, pairs, pile_checks
from tablecam.train.pile.rendering import render
from tablecam.train.pile.script import write_scripts
from tablecam.train.pile.textures import Textures
from tablecam.train.scene import LabelledScene
from tablecam.vision.networks import Networks

TRIAL_SEED, RANGE_SEED = 1, 2
RANGE_FILMS_A_CHUNK, RANGE_FRAME_STEP = 4, 6
STILL_TRIALS = {
    ("locator",): (metrics.locator_checks, (metrics.TOPS_FOUND, metrics.OUTLINES_RIGHT)),
    ("card", "index"): (metrics.classifier_checks, (metrics.READ_RIGHT, metrics.SURE_AND_RIGHT)),
}
"""The networks that are tried and replaced together, with their checks, and those of them that decide."""


@dataclass(frozen=True)
class TrialScore:
    rates: PassRates
    merits: dict[str, float]
    """The figures that decide. Higher is better."""

    def beats(self, other: "TrialScore") -> bool:
        return self.merits != other.merits and all(self.merits[name] >= other.merits[name] for name in self.merits)


@dataclass(frozen=True)
class Comparison:
    names: list[str]
    new: TrialScore
    old: TrialScore

    def lines(self) -> Iterator[str]:
        new, old = self.new, self.old
        yield f"{' and '.join(self.names)}, new (and old): {'better' if new.beats(old) else 'no better'}"
        for name in new.rates.names:
            yield f"  {name}: {new.rates.share(name):.1%} of {new.rates.made(name)} ({old.rates.share(name):.1%})"
        for name in new.merits.keys() - new.rates.names:
            yield f"  {name}: {new.merits[name]:.3f} ({old.merits[name]:.3f})"


def model_files(name: str) -> tuple[str, ...]:
    return FILES if name == "pile" else (f"{name}.onnx",)


def _films(seed: int, textures: Textures, count: int, threads: int) -> Array:
    first, *rest = np.split(write_scripts(Rng(seed), count), count)
    films = [render(first, textures)]  # before the threads start, so that it is compiled only once
    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate([*films, *pool.map(partial(render, textures=textures), rest)])


def export_all(names: Collection[str], sources: dataset.DataSources, run: Path, chunks: int, threads: int) -> None:
    """From the weights in `run` to ONNX files beside them. The quantiser is shown so many chunks of samples."""
    pictures: dict[str, list[Picture]] = defaultdict(list)
    for chunk in islice(dataset.chunks(RANGE_SEED, sources, dataset.SAMPLERS.keys() & names), chunks):
        for name, (stacked, *_) in chunk.items():
            pictures[name] += list(stacked)
    for name, samples in pictures.items():
        export(load_net(name, run / f"{name}.pt"), np.array(samples), run / f"{name}.onnx")
    if sources.textures and "pile" in names:
        films = _films(RANGE_SEED, sources.textures, chunks * RANGE_FILMS_A_CHUNK, threads)
        inputs = (np.concatenate(part)[::RANGE_FRAME_STEP] for part in zip(*map(pairs, films), strict=True))
        pixels, lean = map(torch.from_numpy, inputs)
        export_pile(load_net("pile", run / "pile.pt"), pixels, lean, run)


def _still_score(group: tuple[str, ...], scenes: list[LabelledScene], networks: Networks) -> TrialScore:
    checks, deciding = STILL_TRIALS[group]
    rates = PassRates(check for scene in scenes for check in checks(networks, scene))
    return TrialScore(rates, {name: rates.share(name) for name in deciding})


def _pile_score(films: Array, networks: Networks) -> TrialScore:
    """The loss decides, as it weighs every answer and is far steadier than a count."""
    answers = answers_for(networks, films)
    _, truth = pile_batch(torch.from_numpy(dataset.as_bytes(films)))
    loss = sum(answer_losses(torch.from_numpy(answers).flatten(0, 1), truth).values())
    rates = PassRates(check for said, film in zip(answers, films, strict=True) for check in pile_checks(said, film))
    return TrialScore(rates, {"the loss, negated": -float(loss)})


def _compare(names: list[str], score: Callable[[Networks], TrialScore], run: Path, models: Path) -> Comparison:
    with tempfile.TemporaryDirectory() as folder:
        for path in (*models.glob("*.onnx"), *(run / file for name in names for file in model_files(name))):
            shutil.copy(path, folder)
        return Comparison(names, score(Networks(Path(folder))), score(Networks(models)))


def compare_all(
    names: Collection[str],
    held_out: dataset.DataSources,
    run: Path,
    models: Path,
    scenes: int,
    films: int,
    threads: int,
) -> Iterator[Comparison]:
    """The ONNX files in `run` against those in `models`, on so many scenes and films."""
    stills = list(islice(dataset.scenes(TRIAL_SEED, held_out), scenes if dataset.SAMPLERS.keys() & names else 0))
    for group in STILL_TRIALS:
        if trained := [name for name in group if name in names]:
            yield _compare(trained, partial(_still_score, group, stills), run, models)
    if held_out.textures and "pile" in names:
        cut = islice(game_films(Rng(TRIAL_SEED), held_out.games), 2 * films)
        score = partial(_pile_score, np.concatenate([_films(TRIAL_SEED, held_out.textures, films, threads), *cut]))
        yield _compare(["pile"], score, run, models)
