"""An endless supply of samples for every network. Scenes are drawn as they are needed, so none is ever stale."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.picture import Array
from tablecam.train import samples
from tablecam.train.flat import flat_scenes
from tablecam.train.pile.script import write_scripts
from tablecam.train.pile.textures import Textures
from tablecam.train.rendered import rendered_scenes
from tablecam.train.samples import Sample
from tablecam.train.scene import LabelledScene

Chunk: TypeAlias = dict[str, Sample]
"""For each network, some samples stacked."""
SCENES_A_CHUNK, FILMS_A_CHUNK, SCRIPTS_A_CHUNK = 12, 4, 32
CUTTERS = {"locator": samples.locator_samples, "card": samples.card_samples, "index": samples.index_samples}
"""For each network that learns from still scenes, what cuts its samples from one."""
CUTS = 2
"""How often each scene is cut up, each time differently. A scene costs far more than a crop."""


@dataclass(frozen=True)
class Sources:
    art: Art
    rendered: float
    """The share of still scenes that the simulator renders. The rest are flat."""
    textures: Textures | None = None
    """For the pile network's films. Without them its samples are only scripts, which a GPU is to render."""


def as_bytes(records: Array) -> Array:
    """A row for each, which PyTorch can hold as it cannot hold a record."""
    return records.view(np.uint8).reshape(len(records), -1)


def _pile_samples(dice: Dice, textures: Textures | None) -> Sample:
    if not textures:
        return (as_bytes(write_scripts(dice, SCRIPTS_A_CHUNK)),)
    from tablecam.train.pile.rendering import render  # here, as only films need Numba

    return (as_bytes(render(write_scripts(dice, FILMS_A_CHUNK), textures)),)


def scenes(seed: int, sources: Sources) -> Iterator[LabelledScene]:
    dice, flat, rendered = Dice(seed), flat_scenes(seed, sources.art), rendered_scenes(seed, sources.art)
    while True:
        yield next(rendered if dice.chance(sources.rendered) else flat)


def chunks(seed: int, sources: Sources, names: Collection[str]) -> Iterator[Chunk]:
    dice, stills = Dice(seed), scenes(seed, sources)
    cutters = {name: cutter for name, cutter in CUTTERS.items() if name in names}
    while True:
        cut: dict[str, list[Sample]] = defaultdict(list)
        for scene in islice(stills, SCENES_A_CHUNK if cutters else 0):
            for name, cutter in [*cutters.items()] * CUTS:
                cut[name] += cutter(dice, scene)
        chunk = {name: tuple(map(np.stack, zip(*found, strict=True))) for name, found in cut.items() if found}
        yield chunk | ({"pile": _pile_samples(dice, sources.textures)} if "pile" in names else {})
