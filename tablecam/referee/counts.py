"""How many cards a player has shed, as a probability for each number."""

from collections.abc import Sequence
from dataclasses import dataclass

MISSED = {0.002: 0.9, 0.05: 0.1}
"""How many of a player's cards are missed without a sign, and at what share of tables."""
ON_OCCASION = 0.05
"""The chance that a card which had its occasion to come unseen did, and left no trace in the ranks."""
INVENTED = 0.002
IN_A_GAP = (0.4, 0.25, 0.15, 0.1, 0.1)
"""The chances of no card, one card and so on, while nobody was watching."""
NEGLIGIBLE = 1e-9
PLAIN = 0.7
"""The share of the probability, slips apart, that the likeliest number must have to be shown as certain."""


@dataclass(frozen=True)
class Count:
    chances: Sequence[float]
    plainly: int | None
    """The number, if nothing that was measured puts it in doubt."""

    def exactly(self, cards: int) -> float:
        return self.chances[cards] if 0 <= cards < len(self.chances) else 0.0

    def fewer(self, cards: int) -> float:
        return sum(self.chances[: max(0, cards)])


def count(plays: Sequence[tuple[int, float]], occasions: float, gaps: int) -> Count:
    """From the size of each play on the piles and the probability that it is this player's, their `occasions`
    to lay a card unseen, and the `gaps` in which nobody was watching."""
    chances = [1.0]
    for size, chance in plays:
        if chance > INVENTED:
            chance *= 1 - INVENTED
            chances = _added(chances, [1 - chance, *[0.0] * (size - 1), chance])
    for _ in range(gaps):
        chances = _added(chances, IN_A_GAP)
    most = max(chances)
    seen = sum(chance for _, chance in plays)
    slips = [(rate * (seen + 1) + ON_OCCASION * occasions, share) for rate, share in MISSED.items()]
    missed = [sum(share * mean**n / (1 + mean) ** (n + 1) for mean, share in slips) for n in range(6)]
    return Count(_added(chances, missed), chances.index(most) if most > PLAIN else None)


def _added(one: Sequence[float], other: Sequence[float]) -> list[float]:
    total = [0.0] * (len(one) + len(other) - 1)
    for shift, chance in enumerate(other):
        for cards, each in enumerate(one, shift):
            total[cards] += chance * each
    while total[-1] < NEGLIGIBLE:
        total.pop()
    return total
