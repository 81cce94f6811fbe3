"""What the table watcher measures, which is all that the referee knows of the table.

Times are seconds of video. A place or a direction is a complex number, in centimetres on the table: the real part runs
towards the right of the first picture, and the imaginary part towards its bottom.

A *look* is one crop of a pile in one frame, with the pile network's outputs for it. The network gives a rate in each
look, and the sum of a rate over some looks is a *mass*: the expected number of cards. A *bearing* is a vector that
points to where a hand came from, and is longer the surer the network is. *Odds* are p / (1 - p)."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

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
class Top:
    """A card that lies uppermost somewhere on the table. It is sent again under the same `id` if it is pushed, or read
    better. For a followed pile only the first face is sent, under the id of the `PileEvent` that brought it."""

    id: int
    at: complex
    since: float
    reading: Reading | None
    """None for a card that lies face down."""

    @property
    def face(self) -> Card | None:
        return self.reading.card if self.reading else None


@dataclass(frozen=True)
class Gone:
    """The `Top` with this `id` no longer lies uppermost."""

    id: int
    t: float
    bare: bool = False
    """No card at all is left in its place."""


@dataclass(frozen=True)
class PileEvent:
    """The top of a followed pile may have changed. The event is sent at once, and again under the same `id` as more is
    seen. Successive looks share their errors, so the latest version replaces the earlier ones."""

    id: int
    at: complex
    t: float
    reading: Reading | None
    """The top that showed next, or None if the pile was left bare or face down."""
    laid: float = 1.0
    taken: float = 0.0
    """The masses of cards laid and of cards taken away."""
    bearing: complex = 0j
    """Points to the chair of whoever laid the card. Its dot product with a chair's direction is a log likelihood."""
    flipped: float = 0.0
    bundle: float = -6.0
    """The log odds that the card came from a face-down pile, and that several cards came at once."""
    unseen: float = 0.0
    """The mass of other cards, which were laid with no event since the previous top was last read."""
    unwatched: float = 0.0
    """Seconds from that reading to this event."""
    speed: float | None = None
    """How fast hands and cards moved about the pile just then, in centimetres for each second of video."""
    released: bool = False
    """The new top has been read in plain view, with no finger on it."""

    @property
    def face(self) -> Card | None:
        return self.reading.card if self.reading else None


@dataclass(frozen=True)
class Slap:
    """A flat hand on a followed pile. Like a `PileEvent`, it can be sent again under the same `id`."""

    id: int
    at: complex
    t: float
    chance: float
    bearing: complex = 0j


@dataclass(frozen=True)
class Retracted:
    """The `PileEvent` or the `Slap` with this `id` did not happen after all."""

    id: int


@dataclass(frozen=True)
class Reach:
    """A hand has come over the followed piles, or the last one has left them."""

    t: float
    over: bool


@dataclass(frozen=True)
class Framing:
    """How the picture shows the table. One with a new `began` starts afresh: no earlier place or id holds."""

    began: float
    right: complex = 1 + 0j
    down: complex = 1j
    """A step on the table along each of its axes, as the picture shows it once any mirroring is undone."""
    piles: tuple[complex, ...] = ()
    seats: tuple[Seat, ...] = ()
    """The centre piles and the seats, where a person has marked them."""
    aspect: float = 1.0
    """The picture's width divided by its height."""
    lean: complex = 0j
    """Points from the cards to the camera. Its length is the tangent of the camera's angle from straight above."""

    def pictured(self, way: complex) -> complex:
        return way.real * self.right + way.imag * self.down

    @property
    def mirrored(self) -> bool:
        return dot(self.right * 1j, self.down) < 0

    def edgewards(self, way: complex) -> complex:
        """A direction whose larger part names the edge of the picture that it points at. Near a corner some would go by
        its angle, and some by where it leaves the picture. This is halfway between the two."""
        seen = self.pictured(way)
        return unit(complex(seen.real / math.sqrt(self.aspect), seen.imag))


class Trouble(StrEnum):
    LOST = "lost"
    FROZEN = "frozen"
    DARK = "dark"
    COVERED = "covered"
    POOR = "poor"
    """There is a picture, but past the limits within which the referee is reliable: nobody may be accused."""


@dataclass(frozen=True)
class Sight:
    """The camera's trouble has begun, or with None has ended."""

    t: float
    trouble: Trouble | None


@dataclass(frozen=True)
class Tick:
    """Ends every frame's measurements. The referee then rules on them, and sees time pass."""

    t: float


@dataclass(frozen=True)
class Reseat:
    """People enter this: before the round at `t` began, the players of `seats` moved to the seats of `moved_to`.

    It replaces any earlier `Reseat` for that round."""

    t: float
    seats: tuple[Seat, ...]
    moved_to: tuple[Seat, ...]
    afresh: bool = False
    """The whole deck was dealt evenly again, so Spit's players carry no cards over."""
    handicaps: tuple[tuple[Seat, int], ...] = ()
    """In Speed, the number of cards to shed for each player who has a handicap."""


Measurement: TypeAlias = Top | Gone | PileEvent | Slap | Retracted | Reach | Framing | Sight | Tick | Reseat


def dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


def unit(way: complex) -> complex:
    return way / abs(way) if way else 0j
