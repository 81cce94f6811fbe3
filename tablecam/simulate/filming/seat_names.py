"""Players and piles are named for where they are in the picture, so their names depend on the camera."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from tablecam.picture import Array
from tablecam.rules.seats import Seat
from tablecam.simulate.script import Script, Spot
from tablecam.simulate.world.geometry import unit, vector
from tablecam.simulate.world.player import SeatedPlayer
from tablecam.simulate.world.viewpoint import Viewpoint

OUTWARD = {Seat.BOTTOM: (0, 1), Seat.TOP: (0, -1), Seat.LEFT: (-1, 0), Seat.RIGHT: (1, 0)}
ON_AXIS_COSINE = 0.76
"""The cosine of the greatest angle from an axis of the picture at which a name is beyond dispute."""
ELSEWHERE = 0.5
"""The cosine of the angle from their own edge past which a player's body seems to be at another."""
TO_THE_CHEST = 0.55
"""The slope from the piles up to a player."""


def _direction(view: Viewpoint, place: Array) -> Array:
    there, middle = view.project(np.array([place, vector(0, 0)]))
    return unit(there - middle)


def _towards(view: Viewpoint, players: Sequence[SeatedPlayer], rise: float = 0) -> Array:
    """By a place only part of the way to each, since a player can sit behind the camera."""
    return np.array([_direction(view, player.station.stepped(0, -20).at(20 * rise)) for player in players])


def piles_run_backwards(view: Viewpoint) -> bool:
    """Whether the row runs from right to left, or from bottom to top."""
    return bool(max(_direction(view, vector(5, 0)), key=abs) < 0)


def seats_in_picture(view: Viewpoint, players: Sequence[SeatedPlayer]) -> tuple[Seat, ...]:
    """Each gets the edge by which a line from the piles to them leaves the picture, and no two the same."""
    ways = unit(_towards(view, players) / view.size)
    return max(permutations(Seat, len(players)), key=lambda seats: (ways * [OUTWARD[seat] for seat in seats]).sum())


def names_are_plain(view: Viewpoint, players: Sequence[SeatedPlayer]) -> bool:
    """Not if somebody sits at a corner of the picture, or the row lies on a diagonal: then either name would do.
    Nor if a low camera shows a player's part of the table at one edge, and the player at another."""
    ways, outward = _towards(view, players), [OUTWARD[seat] for seat in seats_in_picture(view, players)]
    cosines = [*(ways * outward).sum(1), *(unit(ways / view.size) * outward).sum(1)]
    bodies = unit(_towards(view, players, TO_THE_CHEST) / view.size)
    there = (bodies * outward).sum(1).min() > ELSEWHERE
    return bool(there and min(*cosines, abs(_direction(view, vector(5, 0))).max()) > ON_AXIS_COSINE)


def renamed(script: Script, seats: tuple[Seat, ...]) -> Script:
    names = dict(zip(script.seats, seats, strict=True))

    def name(seat: Seat | None) -> Seat | None:
        return seat and names[seat]

    def spot(old: Spot) -> Spot:
        return old._replace(seat=name(old.seat))

    moves = tuple(replace(m, seat=names[m.seat], source=spot(m.source), target=spot(m.target)) for m in script.moves)
    calls = tuple(
        replace(
            call,
            player=name(call.player),
            taken_by=name(call.taken_by),
            cards_left={names[seat]: n for seat, n in call.cards_left.items()},
        )
        for call in script.calls
    )
    return replace(script, seats=seats, moves=moves, calls=calls)
