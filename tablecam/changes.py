"""What the table watcher tells the referee. Times are seconds of video, and say when a thing happened."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat


@dataclass(frozen=True)
class Reading:
    """What a face-up card may be."""

    guesses: tuple[tuple[Card, float], ...] = ()
    """The likeliest ranks, best first, each with its probability. Empty for a card that could not be read."""

    @classmethod
    def of(cls, card: Card) -> "Reading":
        return cls(((card, 1.0),))

    @property
    def card(self) -> Card | None:
        return self.guesses[0][0] if self.guesses else None

    @property
    def confidence(self) -> float:
        return self.guesses[0][1] if self.guesses else 0.0


@dataclass(frozen=True)
class Opened:
    """The centre piles have come face up: at the start of a round, after a reshuffle, or as the recording begins."""

    t: float
    tops: tuple[Reading, ...]
    seats: tuple[Seat, ...]
    """Where the players seem to sit. With three players a `Landed` may yet show another seat."""
    fresh: bool = True
    """False if the piles were in play when first seen, so that nobody's count is known."""
    dealt: bool = False
    """They were seen to lie face down between the side piles first, as they never do after a reshuffle."""


@dataclass(frozen=True)
class Landed:
    """A face-up card has come to rest on a centre pile. It is told again, under the same id, as more is seen."""

    id: int
    t: float
    pile: int
    reading: Reading
    seat: Seat | None
    seat_sure: bool = True
    from_side: float = 0.0
    """Evidence that it came from a side or spit pile: 0 nobody was near one, 0.5 cannot tell, 1 seen to."""
    released: bool = True
    """The fingers have left it, so it is no hovering card, and it has been read in full view."""
    gap: bool = False
    """The pile was out of sight for long enough that another card may lie unseen beneath this one."""
    bundle: bool = False
    """More than one card was seen to land in this motion."""
    or_pile: int | None = None
    """It lies between its pile and this one, and may have been meant for either."""


@dataclass(frozen=True)
class Retracted:
    """The `Landed` with this id never happened: the card only hovered."""

    id: int
    t: float


@dataclass(frozen=True)
class Lifted:
    """The top card has left a pile, and the one beneath shows again."""

    t: float
    pile: int
    seat: Seat | None


@dataclass(frozen=True)
class Touched:
    """A hand has come down on a centre pile and brought no card: a slap, if somebody is out."""

    t: float
    pile: int
    seat: Seat | None


@dataclass(frozen=True)
class Cleared:
    """A whole centre pile has gone. Once all have, the next change to the piles is `Opened`."""

    t: float
    pile: int
    seat: Seat | None


@dataclass(frozen=True)
class Reaching:
    """Whether any hand is over or on its way to the centre piles. Told when that changes."""

    t: float
    anyone: bool


@dataclass(frozen=True)
class FaceDown:
    """Whether the face-down piles are there. Told when that changes; None is a pile that was never in view."""

    t: float
    sides: tuple[bool | None, bool | None]
    """The side or spit piles, beside the first and the last centre pile."""
    draws: tuple[tuple[Seat, bool | None], ...] = ()


@dataclass(frozen=True)
class Stocks:
    """One Spit player's stock piles, told when they have changed and lie in plain view."""

    t: float
    seat: Seat
    tops: tuple[Reading, ...]
    face_down: int = 0
    """How many more stock piles have a face-down top."""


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
    """Ends every frame's changes, so that the referee sees time pass."""

    t: float


Change: TypeAlias = (
    Opened | Landed | Retracted | Lifted | Touched | Cleared | Reaching | FaceDown | Stocks | Sight | Tick
)
