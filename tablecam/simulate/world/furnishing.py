"""Finds room on a table for clutter."""

import math
from collections.abc import Iterable

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.simulate.world.clutter import Thing
from tablecam.simulate.world.layout import Layout
from tablecam.simulate.world.space import transform, vector, yawed
from tablecam.simulate.world.viewpoint import Viewpoint

PILE_RADIUS = 6.0
TRIES = 40


def set_out(dice: Dice, things: Iterable[Thing], layout: Layout, piles: Array, view: Viewpoint) -> tuple[Thing, ...]:
    """In view if there is room, clear of the piles and each other, and never between a pile and the camera."""
    taken, placed = [(pile, PILE_RADIUS) for pile in piles], []
    for thing in things:
        half = np.maximum(np.array([layout.width, layout.depth]) / 2 - 0.7 * thing.radius - 0.3 * layout.corner, 1)
        places = np.column_stack([dice.arrays.uniform(-half, half, (TRIES, 2)), np.zeros(TRIES)])
        hidden = (places - view.position) * (1, 1, 0) * thing.top[0, 2] / max(view.position[2] - thing.top[0, 2], 1)
        free = np.ones(TRIES, bool)
        for middle, radius in taken:
            for part in (0, 0.5, 1):
                free &= np.linalg.norm(places + part * hidden - middle, axis=1) > radius + 0.85 * thing.radius
        if free.any():
            x, y, _ = places[free][np.maximum(abs(view.pinhole(places[free])).max(1), 0.85).argmin()]
            placed.append(thing.placed(transform(yawed(dice.uniform(0, math.tau)), vector(x, y, 0.02))))
            taken.append((vector(x, y), 0.85 * thing.radius))
    return tuple(placed)
