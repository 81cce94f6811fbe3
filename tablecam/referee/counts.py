"""How many cards the players have shed, as a probability for each number."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from tablecam.referee import priors
from tablecam.rules.seats import Seat

NEGLIGIBLE = 1e-9
CERTAIN_SHARE = 0.7
"""The probability that the likeliest count needs to be shown as certain, leaving aside cards missed without a sign."""


class CountedPlay(NamedTuple):
    """A play that still lies on the piles."""

    size: int
    theirs: float
    """The probability that it is this player's, if it was a play at all."""
    doubt: float
    """The odds that it was no play."""


@dataclass(frozen=True)
class CardCount:
    plays: Sequence[CountedPlay]
    unseen: float
    """The number of cards that the pile network expects to have come unseen, from anybody."""
    gaps: int
    """The number of gaps in sight, in which cards may have been played."""

    @cached_property
    def sure_count(self) -> int | None:
        """The count, or None if the measurements leave it in doubt."""
        most = max(self._seen)
        return self._seen.index(most) if most > CERTAIN_SHARE else None

    def exactly(self, cards: int) -> float:
        return self._chances[cards] if 0 <= cards < len(self._chances) else 0.0

    def fewer(self, cards: int) -> float:
        return sum(self._chances[: max(0, cards)])

    def likelihood(self, left: int, out: bool) -> float:
        """The likelihood that a player who has `left` cards by the `split` is out, or is not."""
        exactly, fewer = self.errors.get(left, 0.0), sum(chance for more, chance in self.errors.items() if more < left)
        return (exactly if out else fewer) + priors.OVERRUN * max(0.0, 1 - exactly - fewer)

    @cached_property
    def split(self) -> list[float]:
        """For each number, the probability that this many of the plays that were seen are this player's."""
        plain, muddled = (
            _with_plays([(size, theirs + swapped * (1 - 2 * theirs)) for size, theirs, _ in self.plays], [1.0])
            for swapped in (0, priors.SWAPPED)
        )
        return [
            (1 - priors.MUDDLED) * one + priors.MUDDLED * other
            for one, other in zip_longest(plain, muddled, fillvalue=0.0)
        ]

    @cached_property
    def errors(self) -> dict[int, float]:
        """For each n, the probability that the player has shed n more cards than `split` gives them."""
        false = _with_plays([(size, theirs * (1 - _chance_real(doubt))) for size, theirs, doubt in self.plays], [1.0])
        more = _convolved(_convolved(false[::-1], self._unwatched), self._missed)
        return dict(enumerate(more, 1 - len(false)))

    @cached_property
    def _seen(self) -> list[float]:
        return _with_plays(
            [(size, theirs * _chance_real(doubt)) for size, theirs, doubt in self.plays], self._unwatched
        )

    @cached_property
    def _chances(self) -> list[float]:
        return _convolved(self._seen, self._missed)

    @cached_property
    def _unwatched(self) -> list[float]:
        chances = [1.0]
        for _ in range(self.gaps):
            chances = _convolved(chances, priors.IN_A_GAP)
        return chances

    @cached_property
    def _missed(self) -> list[float]:
        seen = sum(theirs * _chance_real(doubt) for _, theirs, doubt in self.plays)
        means = [(rate * (seen + 1) + priors.ON_OCCASION * self.unseen, share) for rate, share in priors.MISSED.items()]
        return [sum(share * mean**n / (1 + mean) ** (n + 1) for mean, share in means) for n in range(6)]


def only_out(counts: Mapping[Seat, CardCount], dealt: Mapping[Seat, int], out: Collection[Seat]) -> float:
    """The likelihood that these players have shed all that they were dealt, and no other has.

    A card that is not one player's is another's: 39 cards on the piles put one of two players out, however unsure it is
    who. So only the splits that add up are weighed. The last player's split follows from the others', so together they
    weigh as one fewer than there are. For two players that is exact, and for more it is so in the Gaussian limit."""
    fitting = every = [1.0]
    for seat, count in counts.items():
        weights = [chance ** (1 - 1 / len(counts)) for chance in count.split]
        own = [weight * count.likelihood(dealt[seat] - cards, seat in out) for cards, weight in enumerate(weights)]
        fitting, every = _convolved(fitting, own), _convolved(every, weights)
    total = sum(play.size for play in count.plays)
    return fitting[total] / every[total] if total < len(fitting) else 0.0


def _chance_real(doubt: float) -> float:
    return (1 - priors.INVENTED) / (1 + doubt)


def _with_plays(cards: Sequence[tuple[int, float]], chances: list[float]) -> list[float]:
    """Add to a distribution of counts some plays, each given as its size and the probability that it counts."""
    for size, chance in cards:
        if chance > NEGLIGIBLE:
            chances = _convolved(chances, [1 - chance, *[0.0] * (size - 1), chance])
    return chances


def _convolved(one: Sequence[float], other: Sequence[float]) -> list[float]:
    total = [0.0] * (len(one) + len(other) - 1)
    for shift, chance in enumerate(other):
        for cards, each in enumerate(one, shift):
            total[cards] += chance * each
    while total[1:] and total[-1] < NEGLIGIBLE:
        total.pop()
    return total
