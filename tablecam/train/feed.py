"""An endless supply of samples for every network. Scenes are drawn as they are needed, so none is ever stale."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import TypeAlias

import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.train import samples
from tablecam.train.clips import clip_samples
from tablecam.train.flat import flat_scenes
from tablecam.train.samples import Sample
from tablecam.train.scene import Scene
from tablecam.train.tables import Tables

Chunk: TypeAlias = dict[str, Sample]
"""For each network, some samples stacked."""
SCENES_A_CHUNK, SKETCHES_A_CHUNK = 12, 3
FLAT_PEOPLE = 0.1
"""The share of flat scenes that teach the people network. Their hands are crude, but their tables differ."""


def scenes(seed: int, art: Art, rendered: float) -> Iterator[tuple[Scene, bool]]:
    """Each scene, and whether it is rendered. `rendered` is the share of the time that goes to those."""
    sources, spent = {False: flat_scenes(seed, art)}, {False: 0.0, True: 0.0}
    if rendered:
        from tablecam.simulate.render.renderer import Renderer  # here, as only these scenes need OpenGL
        from tablecam.train.rendered import rendered_scenes

        sources[True] = rendered_scenes(seed, art, Renderer(supersample=1))
    while True:
        kind, start = spent[True] < rendered * sum(spent.values()), time.monotonic()
        yield next(sources[kind]), kind
        spent[kind] += time.monotonic() - start


def chunks(seed: int, art: Art, rendered: float, names: Collection[str]) -> Iterator[Chunk]:
    """Still scenes are cut up for all the networks that learn from them, if any of those is named."""
    dice, source = Dice(seed), scenes(seed, art, rendered)
    tables = Tables(dice, art)
    while True:
        cut: dict[str, list[Sample]] = defaultdict(list)
        for _ in range(SKETCHES_A_CHUNK * ("approach" in names)):
            cut["approach"] += clip_samples(dice)
        for _ in range(SCENES_A_CHUNK * any(name != "approach" for name in names)):
            scene, solid = next(source)
            for _ in range(4 if solid else 2):  # a scene costs far more than a crop
                cut["locator"] += samples.locator_samples(dice, scene)
            for _ in range(2):
                cut["card"] += samples.card_samples(dice, scene)
                cut["index"] += samples.index_samples(dice, scene)
            if solid or dice.chance(FLAT_PEOPLE):
                cut["people"] += samples.people_samples(dice, scene)
            if solid and dice.chance(0.7):
                cut["people"].append(samples.at_another_table(dice, cut["people"][-1], tables, art))
        yield {name: tuple(map(np.stack, zip(*found, strict=True))) for name, found in cut.items() if found}
