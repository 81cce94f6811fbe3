"""What the table watcher measures, and all that the referee is told.

Times are seconds of video. A place or a direction is a complex number, in centimetres on the table: the real part runs
towards the right of the first picture, and the imaginary part towards its bottom.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

LYING = 0.95
"""The `resting` from which a card counts as lying on the table."""
TOWARDS = {Seat.BOTTOM: 1j, Seat.TOP: -1j, Seat.RIGHT: 1 + 0j, Seat.LEFT: -1 + 0j}


@dataclass(frozen=True)
class Reading:
    """What a face-up card may be."""

    guesses: tuple[tuple[Card, float], ...] = ()
    """The likeliest ranks, best first, each with its probability. Empty for a card that could not be read."""

    @classmethod
    def of(cls, card: Card | None) -> "Reading":
        return cls(((card, 1.0),) if card else ())

    @property
    def card(self) -> Card | None:
        return self.guesses[0][0] if self.guesses else None

    @property
    def confidence(self) -> float:
        return self.guesses[0][1] if self.guesses else 0.0


@dataclass(frozen=True)
class Shown:
    """One card, still at one place. It is told at once, and again under the same `track` as more is seen."""

    track: int
    at: complex
    since: float
    reading: Reading | None
    """None for a back."""
    resting: float = 1.0
    """The probability that it lay on the table or on top of a pile, and was not held above it."""
    bearing: complex = 0j
    """Towards whoever brought it. Its length is the strength of the evidence, in natural units of log odds."""
    unwatched: float = 0.0
    """Seconds before `since` for which the card beneath had not been seen."""
    speed: float | None = None
    """How fast hands and cards moved as it came, in centimetres a second."""
    turned: float = 0.0
    """The log likelihood ratio for its having been turned over from a face-down pile nearby."""
    let_go: float = 0.0
    """The same for its having been let go, by how it and the hand at it moved. `resting` leaves this out."""

    @property
    def face(self) -> Card | None:
        return self.reading.card if self.reading else None


@dataclass(frozen=True)
class Gone:
    """The card of this `track` no longer lies uppermost."""

    track: int
    t: float
    bare: bool = False
    """No card at all is left in its place."""


@dataclass(frozen=True)
class Visit:
    """A hand at a pile. It is told at once, and again under the same `track` as more is seen."""

    track: int
    at: complex
    since: float
    until: float | None = None
    """None while the hand is there."""
    bearing: complex = 0j
    touching: float = 1.0
    """The probability that the hand came to this pile, and did not just pass over it."""
    idle: bool = False
    """The card that lay there before was seen again afterwards."""


@dataclass(frozen=True)
class Framing:
    """How the picture shows the table. One with a new `began` starts afresh: no earlier place or track holds."""

    began: float
    right: complex = 1 + 0j
    down: complex = 1j
    """A step on the table along each of its axes, as the picture shows it, or would without a mirror."""
    piles: tuple[complex, ...] = ()
    seats: tuple[Seat, ...] = ()
    """The centre piles and the seats, where a person has marked them."""
    aspect: float = 1.0
    """The picture's width against its height."""
    rim: tuple[float, ...] = ()
    """How much of the picture's rim people mostly take up, in equal sectors clockwise from the middle of its right."""

    def pictured(self, way: complex) -> complex:
        return way.real * self.right + way.imag * self.down

    @property
    def mirrored(self) -> bool:
        return dot(self.right * 1j, self.down) < 0

    @property
    def foreshortening(self) -> float:
        """What the camera's slant leaves of a length that runs away from it."""
        same, opposite = abs(self.right - 1j * self.down), abs(self.right + 1j * self.down)
        return abs(same - opposite) / (same + opposite)

    def edgewards(self, way: complex) -> complex:
        """The same in widths and heights of the picture: its larger part tells by which edge the way leaves."""
        seen = self.pictured(way)
        return unit(complex(seen.real / self.aspect, seen.imag))

    def on_table(self, edgewards: complex) -> complex:
        """The reverse of that."""
        seen = complex(edgewards.real * self.aspect, edgewards.imag)
        across = 1j * self.down, -1j * self.right
        return unit(complex(*(dot(seen, each) for each in across)) / dot(self.right, across[0]))


class Trouble(StrEnum):
    LOST = "lost"
    FROZEN = "frozen"
    DARK = "dark"
    COVERED = "covered"
    POOR = "poor"
    """There is a picture, but past the limits within which the referee is reliable: nobody may be accused."""


@dataclass(frozen=True)
class Sight:
    """The camera's trouble, or None once it is over."""

    t: float
    trouble: Trouble | None


@dataclass(frozen=True)
class Tick:
    """Ends every frame's measurements. The referee rules on them then, and sees time pass."""

    t: float


@dataclass(frozen=True)
class Reseat:
    """People tell this: before the round at `t` began, the players of `seats` moved to those `taken`.

    It replaces whatever was told of that round before.
    """

    t: float
    seats: tuple[Seat, ...]
    taken: tuple[Seat, ...]
    afresh: bool = False
    """The whole deck was dealt evenly again, so Spit's players carry no cards over."""


Measurement: TypeAlias = Shown | Gone | Visit | Framing | Sight | Tick | Reseat


def dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


def unit(way: complex) -> complex:
    return way / abs(way) if way else 0j
