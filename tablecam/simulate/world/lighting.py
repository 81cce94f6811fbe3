"""The lamps of a room."""

import math
from dataclasses import dataclass

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.simulate.world.geometry import pitched, unit, vector, yawed

MOST_LAMPS = 3
LOWEST_LAMP = 85.0
"""Centimetres above the table, which keeps every lamp above every head."""


@dataclass(frozen=True, eq=False)
class Lamp:
    position: Array
    colour: Array
    """Blue, green and red, as linear light in the middle of the table. At 1, white is exposed as white."""
    size: float
    """Its radius in radians, seen from the table. A small lamp throws hard shadows."""


@dataclass(frozen=True, eq=False)
class Lighting:
    lamps: tuple[Lamp, ...]
    ambient: Array


def _tint(rng: Rng, spread: float) -> Array:
    warmth = rng.gauss(0, spread)
    return np.asarray(np.exp([-warmth, rng.gauss(0, spread / 5), warmth]) / np.exp(abs(warmth) / 2))


def draw_lighting(rng: Rng, exposure: float, lamps: int | None = None) -> Lighting:
    """The table's middle gets `exposure` in all."""
    count = lamps or rng.choice([1, 1, 2, 2, MOST_LAMPS])
    ambient = rng.uniform(0.08, 0.35) if count == 1 and rng.chance(0.5) else rng.uniform(0.25, 0.7)
    spread, drawn = rng.choice([0.05, 0.1, 0.3]), []
    for share in rng.arrays.dirichlet([3] * count) * (1 - ambient) * exposure:
        way = yawed(rng.uniform(0, math.tau)) @ pitched(rng.uniform(0.05, 1.05)) @ vector(0, 0, 1)
        position = way / way[2] * rng.log_uniform(LOWEST_LAMP, 200)
        drawn.append(Lamp(position, _tint(rng, spread) * share / unit(position)[2], rng.log_uniform(0.012, 0.25)))
    return Lighting(tuple(drawn), _tint(rng, spread) * ambient * exposure)
