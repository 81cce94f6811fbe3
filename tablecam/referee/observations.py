"""What happens at the centre piles, in the referee's terms: by pile and by seat, and as odds."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tablecam.calls.schema import Verdict
from tablecam.measurements import Reading
from tablecam.referee.seating import Whose
from tablecam.rules.seats import Seat

MoveType: TypeAlias = Literal["nothing", "found", "play", "flip", "take_back"]
"""A card is `found` where nobody was seen to lay it: as a round opens, or when the picture comes back."""


@dataclass(frozen=True, slots=True)
class SlapObservation:
    """A hand on a centre pile that may have been a slap."""

    t: float
    pile: int
    whose: Whose
    odds: float
    """The likelihood ratio that this is the slap that ends a round."""

    def is_by(self, seat: Seat) -> bool:
        return self.odds * self.whose.get(seat, 0) > max(1, self.odds / 2)


@dataclass(frozen=True, slots=True)
class Observation:
    """The top of a centre pile may have changed."""

    key: str
    """The key of the call that is made of it."""
    t: float
    piles: tuple[tuple[int, float], ...]
    """The piles that it may be on, nearest first, each with its likelihood."""
    reading: Reading
    whose: Whose = field(default_factory=dict)
    laid: float = 1
    taken: float = 0
    unseen: float = 0
    """The odds, by the pile network alone, that a card was laid; that one was taken; and that another came unseen."""
    flipped: float = 1
    bundle: float = 1
    """Its likelihood ratios for a flip, and for several cards at once."""
    unwatched: float = 0
    """Seconds since the previous top was last read."""
    partnered: bool = True
    """Both side piles are there, so one flip should bring another."""
    blind: bool = False
    """The picture failed in those seconds."""
    poor: bool = False
    released: bool = False
    """The card was seen lying with no finger on it, so nobody is only holding it out."""
    slowed: bool = False
    """The card came so slowly that the video may be slowed more than the clock assumes."""
    certain: MoveType | None = None
    """The kind of move, if a person's correction has settled it."""
    verdict: Verdict | None = None
    corrected: bool = False

    @property
    def chance_laid(self) -> float:
        return self.laid / (1 + self.laid)

    @property
    def unseen_at(self) -> float:
        """The time that is assumed for a card that came unseen before this one."""
        return self.t - min(self.unwatched, 1) / 2


@dataclass(frozen=True, slots=True)
class Interruption:
    """The watcher has lost the piles and found them again. If they were `reshuffled`, they start from nothing."""

    key: str
    t: float
    reshuffled: bool
