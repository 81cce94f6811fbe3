"""An endless supply of samples for every network. Scenes are drawn as they are needed, so none is ever stale."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import numpy as np

from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.train import samples
from tablecam.train.flat_scenes import flat_scenes
from tablecam.train.pile.games import game_films
from tablecam.train.pile.script import write_scripts
from tablecam.train.pile.textures import Textures
from tablecam.train.rendered_scenes import rendered_scenes
from tablecam.train.samples import TrainingSample
from tablecam.train.scene import LabelledScene

Chunk: TypeAlias = dict[str, TrainingSample]
"""For each network, some samples stacked. The pile network's that are cut from games come apart, under `GAMES`."""
GAMES = "games"
SCENES_A_CHUNK, FILMS_A_CHUNK, SCRIPTS_A_CHUNK = 12, 4, 32
GAME_FILMS_A_CHUNK = 8, 2
"""Beside films, and beside scripts, which are wanted far more often."""
SAMPLERS = {"locator": samples.locator_samples, "card": samples.card_samples, "index": samples.index_samples}
"""For each network that learns from still scenes, what cuts its samples from one."""
CUTS = 2
"""How often each scene is cut up, each time differently. A scene costs far more than a crop."""


@dataclass(frozen=True)
class DataSources:
    art: Art
    rendered: float
    """The share of still scenes that the simulator renders. The rest are flat."""
    textures: Textures | None = None
    """For the pile network's films. Without them its samples are only scripts, which a GPU is to render."""
    games: tuple[Path, ...] = ()
    """Videos of the simulator's games, from which more of its films are cut."""


def as_bytes(records: Array) -> Array:
    """A row for each, which PyTorch can hold as it cannot hold a record."""
    return records.view(np.uint8).reshape(len(records), -1)


def _pile_samples(rng: Rng, sources: DataSources) -> Iterator[TrainingSample]:
    while not sources.textures:
        yield (as_bytes(write_scripts(rng, SCRIPTS_A_CHUNK)),)
    from tablecam.train.pile.rendering import render  # here, as only films need Numba

    while True:
        yield (as_bytes(render(write_scripts(rng, FILMS_A_CHUNK), sources.textures)),)


def scenes(seed: int, sources: DataSources) -> Iterator[LabelledScene]:
    rng, flat, rendered = Rng(seed), flat_scenes(seed, sources.art), rendered_scenes(seed, sources.art)
    while True:
        yield next(rendered if rng.chance(sources.rendered) else flat)


def chunks(seed: int, sources: DataSources, names: Collection[str]) -> Iterator[Chunk]:
    rng, stills = Rng(seed), scenes(seed, sources)
    films, played = _pile_samples(rng, sources), game_films(rng, sources.games)
    samplers = {name: sampler for name, sampler in SAMPLERS.items() if name in names}
    while True:
        cut: dict[str, list[TrainingSample]] = defaultdict(list)
        for scene in islice(stills, SCENES_A_CHUNK if samplers else 0):
            for name, sampler in [*samplers.items()] * CUTS:
                cut[name] += sampler(rng, scene)
        chunk = {name: tuple(map(np.stack, zip(*found, strict=True))) for name, found in cut.items() if found}
        if "pile" in names:
            chunk["pile"] = next(films)
            if sources.games:
                count = GAME_FILMS_A_CHUNK[sources.textures is None]
                chunk[GAMES] = (as_bytes(np.concatenate(list(islice(played, count)))),)
        yield chunk
