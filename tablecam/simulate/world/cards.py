"""Cards in the room: lying, in the air, or fanned."""

import math
from dataclasses import dataclass

import numpy as np

from tablecam.art.decks import ART_HEIGHT, DrawnDeck
from tablecam.picture import Array
from tablecam.simulate.world.geometry import moved, rolled, transform, vector, yawed

BACK_CODE = "BACK"
LENGTH = 8.9
THICKNESS = 0.032
"""A poker card's sizes, in centimetres."""
TURNED_OVER = rolled(math.pi)


def width_of(deck: DrawnDeck) -> float:
    return LENGTH * deck.width / ART_HEIGHT


@dataclass(frozen=True, eq=False)
class PlacedCard:
    deck: DrawnDeck
    code: str
    pose: Array
    """From the card's middle, with x to the right of its print, y to the top of it, and z out of its face."""
    bow: tuple[float, float] = (0.0, 0.0)
    """How far its long edges, and its short edges, curl towards its face."""
    gap: float = 0.0
    """The air between its middle and what it would lie on."""
    touched: bool = False
    in_fan: bool = False

    @property
    def lying(self) -> bool:
        return self.gap <= 0

    def points(self, places: Array) -> Array:
        """In the room, for places from -1 to 1 across and up its face."""
        flat = places * (width_of(self.deck) / 2, LENGTH / 2)
        return moved(self.pose, np.column_stack([flat, places**2 @ self.bow]))


def flat_pose(x: float, y: float, z: float, yaw: float, face_up: bool, bow: tuple[float, float]) -> Array:
    """Of a card whose lowest point is at this height."""
    sag = sum(max(0, -curl if face_up else curl) for curl in bow)
    return transform(yawed(yaw) if face_up else yawed(yaw) @ TURNED_OVER, vector(x, y, z + sag))


def fan_pose(fan: Array, place: float, count: float, spread: float) -> Array:
    """Of one card in a fan, whose transform has the thumb at its origin. The cards lie beneath the thumb."""
    turn = yawed((count / 2 - 0.5 - place) * spread)
    middle = turn @ vector(0, 0.62 * LENGTH, 0) + vector(0, -0.36 * LENGTH, (place - count + 1) * 2 * THICKNESS)
    return np.asarray(fan @ transform(turn, middle))
