"""A round of either game, as a stack of moves on the centre piles. A card or seat of None is not known."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TypeAlias

from tablecam.rules.cards import Card
from tablecam.rules.deal import Deal
from tablecam.rules.fit import fits
from tablecam.rules.house import HouseRules, halves
from tablecam.rules.seats import Seat

RACE = 1.0
"""Seconds after another card has landed in which one that fitted before it is beaten, and no foul."""


@dataclass(frozen=True, slots=True)
class Move:
    t: float
    pile: int
    card: Card | None = None
    ref: int = 0
    """The caller's own number for the move."""


@dataclass(frozen=True, slots=True)
class Play(Move):
    """One motion, legal or not."""

    seat: Seat | None = None
    under: tuple[Card, ...] = ()
    """The rest of a run."""
    illegal: bool = False
    beaten: bool = False

    @property
    def size(self) -> int:
        return 1 + len(self.under)


@dataclass(frozen=True, slots=True)
class Flip(Move):
    """It needs to fit nothing, and counts for nobody."""


@dataclass(frozen=True, slots=True)
class Found(Move):
    """A top that nobody was seen to lay: the first of a round, or one that lay there when the camera came back."""


@dataclass(frozen=True, slots=True)
class TakeBack(Move):
    """The top card, with the rest of its run, goes back where it came from."""


@dataclass(frozen=True, slots=True)
class Reshuffle(Move):
    """All the centre piles become two new side piles."""


Laid: TypeAlias = Play | Flip | Found


class NothingToTakeError(Exception):
    """The pile has no card that could go back."""


@dataclass(frozen=True, slots=True)
class Position:
    piles: tuple[tuple[Laid, ...], ...]
    shed: Mapping[Seat | None, int]
    sides: tuple[int, int]
    """Cards in Speed's side piles."""

    @property
    def tops(self) -> tuple[Card | None, ...]:
        return tuple(pile[-1].card if pile else None for pile in self.piles)

    @property
    def cards(self) -> set[Card | None]:
        return {laid.card for pile in self.piles for laid in pile}

    def size(self, pile: int) -> int:
        return sum(laid.size if isinstance(laid, Play) else 1 for laid in self.piles[pile])

    def fitted_by(self, card: Card, house: HouseRules) -> Card | None:
        """A top that this card could go on."""
        return next((top for top in self.tops if top and fits(card, top, house)), None)


class RoundHistory:
    def __init__(self, deal: Deal, tops: Sequence[Card | None], t: float = 0.0) -> None:
        self.deal, self.house = deal, deal.house
        self.moves: list[Move] = []
        piles = tuple((Found(t, pile, top),) for pile, top in enumerate(tops))
        self.positions = [Position(piles, {}, deal.side_piles)]
        """The position before each move, and then the present one."""

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def push(self, move: Move) -> None:
        now = self.position
        piles, shed, sides = list(now.piles), now.shed, now.sides
        if isinstance(move, Reshuffle):
            piles, sides = [()] * len(piles), halves(sum(sides) + sum(map(now.size, range(len(piles)))))
        elif isinstance(move, Laid):
            piles[move.pile] += (move,)
            if isinstance(move, Play):
                shed = {**shed, move.seat: shed.get(move.seat, 0) + move.size}
            elif isinstance(move, Flip):
                sides = self._sides_after(move.pile, -1)
        elif len(piles[move.pile]) < 2:
            raise NothingToTakeError(f"pile {move.pile} has no card on top of another")
        else:
            top, piles[move.pile] = piles[move.pile][-1], piles[move.pile][:-1]
            if isinstance(top, Play):
                shed = {**shed, top.seat: shed[top.seat] - top.size}
            elif isinstance(top, Flip):
                sides = self._sides_after(move.pile, 1)
        self.moves.append(move)
        self.positions.append(Position(tuple(piles), shed, sides))

    def until(self, moves: int) -> "RoundHistory":
        """The round as it stood after so many moves."""
        earlier = copy(self)
        earlier.moves, earlier.positions = self.moves[:moves], self.positions[: moves + 1]
        return earlier

    def _sides_after(self, pile: int, change: int) -> tuple[int, int]:
        """An end pile is fed by the side pile beside it while that lasts, and any other by the larger one."""
        first, second = self.position.sides
        if pile == 0 and (first or change > 0):
            from_first = True
        elif pile == len(self.position.piles) - 1 and (second or change > 0):
            from_first = False
        else:
            from_first = first > second
        return (max(0, first + change), second) if from_first else (first, max(0, second + change))

    def beaten_by(self, card: Card, pile: int, seat: Seat | None, t: float, race: float = RACE) -> Laid | None:
        """The card that got in first, if this one fitted the pile until then."""
        cards = self.position.piles[pile]
        for depth in range(len(cards) - 1, 0, -1):
            first, before = cards[depth], cards[depth - 1].card
            if t - first.t >= race or (isinstance(first, Play) and seat is not None and first.seat == seat):
                break
            if before and fits(card, before, self.house):
                return first
        return None

    def standing(self) -> list[Play]:
        """The plays that did not go back, in order."""
        ends = [self.positions[i] for i, move in enumerate(self.moves) if isinstance(move, Reshuffle)]
        cards = [laid for end in (*ends, self.position) for pile in end.piles for laid in pile]
        return sorted((laid for laid in cards if isinstance(laid, Play)), key=lambda play: play.t)

    def fouls_standing(self, over: bool = False) -> list[tuple[Play, Laid | None]]:
        """Each foul that play has gone on over, with the card that covered it. Once the round is `over`, every foul."""
        fouls = [
            (laid, pile[depth + 1] if depth + 1 < len(pile) else None)
            for pile in self.position.piles
            for depth, laid in enumerate(pile if over else pile[:-1])
            if isinstance(laid, Play) and laid.illegal and not laid.beaten
        ]
        return sorted(fouls, key=lambda foul: (foul[1] or foul[0]).t)
