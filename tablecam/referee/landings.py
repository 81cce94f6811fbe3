"""A card shown at the centre, with all that the other measurements say about it."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tablecam.calls.schema import Verdict
from tablecam.measurements import Reading
from tablecam.referee import weights
from tablecam.referee.seating import Whose
from tablecam.rules.cards import Card

Kind: TypeAlias = Literal["nothing", "found", "play", "flip", "take_back"]
"""A card is `found` where nobody was seen to lay it: as a round opens, or when the picture comes back."""


@dataclass(frozen=True, slots=True)
class Touch:
    """A hand that came to a centre pile, and was not seen to bring a card."""

    t: float
    pile: int
    whose: Whose
    chance: float
    lingering: bool = False
    """It brought the last card, and only stayed."""


@dataclass(frozen=True, slots=True)
class Landing:
    key: str
    """Names its call."""
    t: float
    piles: tuple[tuple[int, float], ...]
    """The piles that it may be on, nearest first, each with its likelihood."""
    reading: Reading
    whose: Whose = field(default_factory=dict)
    resting: float = 1.0
    let_go: float = 1.0
    """The factor in the odds of `resting` that is only from how the card moved, and not from seeing it lie there."""
    follows: float = 0.0
    """When the card before showed at its pile, lying there or not, unless it looked the same as this one."""
    unwatched: float = 0.0
    """Seconds for which it may have lain there before it showed."""
    from_side: float = 1.0
    """How many times likelier the hands' movements are for a flip than for a play."""
    partnered: bool = True
    """Both side piles are there, so one flip should bring another."""
    unseen: Touch | None = None
    """The likeliest occasion for a card to have come or gone unseen since the one before."""
    blind: bool = False
    """The picture failed since the card before."""
    poor: bool = False
    slow: float = 1.0
    """The seconds of video that one second at the table may have taken."""
    slowest: float = 1.0
    """The same by the latest play alone. People slow down a finish, which must not wait for more cards to show that."""
    timed: bool = True
    """False where it could not be told whether the video is slowed."""
    carried: bool = True
    """It was seen to be brought, as a card that only shows again is not."""
    contested: float = 0.0
    """The chance, by how it came, that another card landed just under it."""
    lay_there: float = 1.0
    """How much less likely its coming is for a card that lay there already than for a new one."""
    top_stays: bool = False
    """Every hand that was there left the old top in its place."""
    lifted: frozenset[Card | None] = frozenset()
    """The cards that were seen in the air just then, away from its pile."""
    showed: float = 0.0
    """When it came into view, if a hand lay on it until then."""
    certain: Kind | None = None
    """What a person says that it was."""
    verdict: Verdict | None = None
    corrected: bool = False

    @property
    def resting_as_a_foul(self) -> float:
        """How it moved counts for less where that would accuse somebody."""
        discount: float = max(1.0, self.let_go) ** (1 - weights.ACCUSING)
        return self.resting / (self.resting + (1 - self.resting) * discount)


@dataclass(frozen=True, slots=True)
class Break:
    """The watcher has lost the piles and found them again. If they were `reshuffled`, they start from nothing."""

    key: str
    t: float
    reshuffled: bool
