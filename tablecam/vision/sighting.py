"""What the reader finds at one outline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablecam.picture import Array, Quad
from tablecam.rules.cards import JOKER, Card
from tablecam.vision import quads
from tablecam.vision.crops import RANKS, SUITS

LEAST_PROBABILITY = 0.6
"""Below this probability a rank or a suit is unread, not guessed."""
EVEN = 0.35


@dataclass(frozen=True, eq=False)
class Belief:
    """Probabilities for each of `RANKS` and `SUITS`."""

    ranks: Array
    suits: Array

    def guess(self, rank: int) -> Card:
        if RANKS[rank] == "JOKER":
            return JOKER
        return Card(rank + 1, SUITS[self.suits.argmax()] if self.suits.max() >= LEAST_PROBABILITY else None)

    @cached_property
    def card(self) -> Card | None:
        return self.guess(int(self.ranks.argmax())) if self.ranks.max() >= LEAST_PROBABILITY else None

    @cached_property
    def confidence(self) -> float:
        """The probability that `card` is right, in its suit too if it names one."""
        card = self.card
        return float(self.ranks.max() * (self.suits.max() if card and card.suit else 1))

    @property
    def letter(self) -> str | None:
        """The letter that keeps a legible card unread: a V splits the probability evenly between jack and queen."""
        return "V" if all(self.ranks[RANKS.index(rank)] > EVEN for rank in "JQ") else None

    def legible(self, least: float) -> bool:
        """Whether a rank is more likely than that, or the card is unread only because its letter has two meanings."""
        return bool(self.ranks.max() > least or self.letter)

    def same(self, other: "Belief") -> float:
        """The probability that both are beliefs about the same card."""
        return float(self.ranks[:-1] @ other.ranks[:-1] * (self.suits @ other.suits) + self.ranks[-1] * other.ranks[-1])


UNIFORM = Belief(np.full(len(RANKS), 1 / len(RANKS)), np.full(len(SUITS), 1 / len(SUITS)))


def pooled(beliefs: list[Belief], weights: list[float]) -> Belief:
    """Pool several beliefs about one card. They share their errors, so the result is their mean and is no surer."""
    shares = np.array(weights) / sum(weights)
    ranks, suits = (
        np.exp(shares @ np.log(np.array(rows) + 1e-9))
        for rows in zip(*((b.ranks, b.suits) for b in beliefs), strict=True)
    )
    doubt = 0.02 * (1 - ranks.sum())  # beliefs that contradict each other sum to little, and must not end up sure
    return Belief((ranks + doubt / len(RANKS)) / (ranks.sum() + doubt), suits / suits.sum())


@dataclass(frozen=True, eq=False)
class Sighting:
    quad: Quad
    face: float
    back: float
    """Probabilities that it is a face-up card and a face-down one."""
    covered: float
    """The probability that another card lies over part of it."""
    fingers: float
    """The share of it that is under a hand."""
    belief: Belief = UNIFORM
    mirrored: float = 0
    """Evidence from -1 to 1 that the picture is a mirror image."""

    @cached_property
    def centre(self) -> Array:
        return quads.centre(self.quad)

    @cached_property
    def height(self) -> float:
        return quads.height(self.quad)

    @property
    def face_up(self) -> bool:
        return self.face > self.back

    @property
    def code(self) -> str | None:
        """The card's code, `BACK`, or None if it is unread."""
        card = self.belief.card
        return "BACK" if not self.face_up else card.code if card else None
