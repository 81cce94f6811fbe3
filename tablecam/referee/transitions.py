"""What an event at the centre can mean, given the piles as one hypothesis has them, and how likely each meaning is."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecam.measurements import Reading
from tablecam.referee import priors
from tablecam.referee.observations import MoveType, Observation
from tablecam.referee.seating import Whose
from tablecam.rules.cards import Card, look_alike
from tablecam.rules.fit import fits, run_under
from tablecam.rules.house import HouseRules
from tablecam.rules.round import RACE


class Stack(NamedTuple):
    """The top of a pile, and through `beneath` the rest of it."""

    card: Card | None
    t: float
    misfit: bool
    beneath: "Stack | None"
    whose: Whose
    unseen: float
    """The odds that a card came unseen just before it."""
    cards: frozenset[Card | None]
    """All the cards in the pile."""


class PileState(NamedTuple):
    stacks: tuple[Stack | None, ...]
    last: float
    """When a card last came or went."""
    owed: int | None = None
    """The pile that still lacks its flip of the latest stall."""
    flipped: float = -1e9
    lost: frozenset[int] = frozenset()
    """The piles that have not been seen since the watcher lost them."""

    def key(self) -> object:
        """Hypotheses with equal keys weigh later events alike, or nearly, and so can be merged."""
        tops = [top and (top.card, top.misfit, top.beneath and top.beneath.card) for top in self.stacks]
        return *tops, self.owed, self.lost, self.last == self.flipped


class Ruling(NamedTuple):
    kind: MoveType
    pile: int
    card: Card | None = None
    fit: Literal["legal", "run", "beaten", "illegal", "unknown"] = "legal"
    unseen: MoveType | None = None
    """What happened to the pile just before, out of sight."""
    hidden: Card | None = None
    """The card that came unseen, if its rank can be inferred."""

    @property
    def misfit(self) -> bool:
        return self.fit in ("beaten", "illegal")


Transitions = Iterator[tuple[float, Ruling]]


def transitions(piles: PileState, observed: Observation, house: HouseRules) -> Transitions:
    if observed.certain:
        pile, card = observed.piles[0][0], observed.reading.card
        top = piles.stacks[pile]
        if observed.certain == "play":
            yield from _plays(observed, house, pile, card, top, 1)
        else:
            possible = observed.certain != "take_back" or (top and top.beneath)
            yield 1, Ruling(observed.certain if possible else "nothing", pile, card)
        return
    reading, turned = observed.reading, observed.flipped / (1 + observed.flipped)
    for pile, on_pile in observed.piles:
        top = piles.stacks[pile]
        yield on_pile * _unchanged(piles, observed, house, top), Ruling("nothing", pile)
        if top and top.beneath:
            shows = _likelihood_of(reading, top.beneath.card) + _sticks_out(piles, reading) / priors.TOP_AGAIN
            yield on_pile * shows * _going_back(observed, top), Ruling("take_back", pile, top.card)
        for card, likelihood in _candidates(reading, top):
            odds = on_pile * observed.laid * likelihood
            odds *= priors.SEEN_BEFORE if house.deck_count == 1 and _played(piles, card) else 1
            any_card = odds * (priors.ANY_RANK if reading.guesses else card is None)
            if top is None or pile in piles.lost:
                again = top and top.card and card and top.card.rank == card.rank
                yield any_card * (priors.SEEN_BEFORE if again else 1), Ruling("found", pile, card)
                continue
            yield any_card * turned * _flip_odds(piles, pile, observed.t), Ruling("flip", pile, card)
            yield any_card * priors.NONSENSE, Ruling("play", pile, card, "unknown")
            odds *= 1 - turned
            yield from _plays(observed, house, pile, card, top, odds * (priors.NO_PARTNER if piles.owed == pile else 1))
            if card and reading.guesses:
                yield from _after_unseen(piles, observed, house, pile, card, top, odds)


def after(piles: PileState, observed: Observation, ruling: Ruling) -> PileState:
    kind, pile, t = ruling.kind, ruling.pile, observed.t
    if kind == "nothing":
        return piles._replace(lost=piles.lost - {pile}) if pile in piles.lost and observed.reading.guesses else piles
    top, owed, flipped = piles.stacks[pile], None if piles.owed == pile else piles.owed, piles.flipped
    if top and "take_back" in (kind, ruling.unseen):
        top = top.beneath
    elif ruling.unseen:
        top = _stacked(top, ruling.hidden, observed.unseen_at, False, {}, 0)
    if kind != "take_back":
        whose = observed.whose if kind == "play" else {}
        top = _stacked(top, ruling.card, t, ruling.misfit, whose, 0 if ruling.unseen else observed.unseen)
    if kind == "flip":
        ends = {0: len(piles.stacks) - 1, len(piles.stacks) - 1: 0}
        first = observed.partnered and not (observed.certain or _is_second_flip(piles, pile, t))
        owed, flipped = ends.get(pile) if first else owed, t
    return PileState((*piles.stacks[:pile], top, *piles.stacks[pile + 1 :]), t, owed, flipped, piles.lost - {pile})


def _stacked(top: Stack | None, card: Card | None, t: float, misfit: bool, whose: Whose, unseen: float) -> Stack:
    return Stack(card, t, misfit, top, whose, unseen, top.cards | {card} if top else frozenset({card}))


def _going_back(observed: Observation, top: Stack) -> float:
    """The odds that the top was taken back."""
    reason = priors.GOING_BACK if top.misfit else priors.SECOND_THOUGHTS
    return observed.taken * reason * priors.BACK_AFTER(observed.t - top.t)


def _played(piles: PileState, card: Card | None) -> bool:
    """Whether this very card is in the piles already."""
    return bool(card and card.suit) and any(top and card in top.cards for top in piles.stacks)


def _unchanged(piles: PileState, observed: Observation, house: HouseRules, top: Stack | None) -> float:
    """The likelihood of the reading if no card came: it is of the top, of one that sticks out, or of one in the air."""
    if not (reading := observed.reading).guesses:
        return 1
    odds = priors.TOP_AGAIN * _likelihood_of(reading, top.card) if top else 0
    tops = [each.card for each in piles.stacks if each and each.card]
    # Whoever has just lost a race may still be holding out their card.
    tops += [top.beneath.card] if top and top.beneath and top.beneath.card and observed.t - top.t < RACE else []
    for card, likelihood in _likelihoods(reading):
        fitting = card and not observed.released and any(fits(card, each, house) for each in tops)
        odds += likelihood * (priors.POISED if fitting else priors.STRAY(observed.laid))
    return odds + _sticks_out(piles, reading)


def _sticks_out(piles: PileState, reading: Reading) -> float:
    """The likelihood of the reading if it is of a card that shows from lower in the piles."""
    lower = sum(likelihood for card, likelihood in _likelihoods(reading) if _played(piles, card))
    return lower * priors.PEEPING(reading.confidence)


def _plays(
    observed: Observation, house: HouseRules, pile: int, card: Card | None, top: Stack | None, odds: float
) -> Transitions:
    if card is None or top is None or top.card is None or (card.is_joker and not house.jokers):
        named = priors.ANY_RANK if card and not card.is_joker else priors.MISFIT
        unread = priors.UNREAD_MISFIT if top and top.card and not top.card.is_joker else 1
        yield odds * (named if observed.reading.guesses else unread), Ruling("play", pile, card, "unknown")
    elif fits(card, top.card, house):
        yield odds * (priors.ANY_RANK if top.card.is_joker else priors.FITTING), Ruling("play", pile, card)
    else:
        run = house.runs and run_under(card, top.card)
        if run:
            yield odds * priors.RUN * observed.bundle, Ruling("play", pile, card, "run")
        raced = _raced(card, top, observed, house)
        if raced > 0.5 or not (run and observed.certain):
            misfit = (priors.MISFIT + priors.BEATEN * raced) / (8 if run else 1)
            yield odds * misfit, Ruling("play", pile, card, "beaten" if raced else "illegal")


def _raced(card: Card, top: Stack | None, observed: Observation, house: HouseRules) -> float:
    """The chance that this card fitted until somebody else's got in first."""
    by_another = 1.0
    while top and top.beneath and observed.t - top.t < RACE:
        by_another *= 1 - sum(chance * observed.whose.get(seat, 0) for seat, chance in top.whose.items())
        top = top.beneath
        if top.card and fits(card, top.card, house):
            return by_another
    return 0


def _after_unseen(
    piles: PileState, observed: Observation, house: HouseRules, pile: int, card: Card, top: Stack, odds: float
) -> Transitions:
    """The rulings in which the top changed unseen before this card was played on it."""
    unseen, owed = observed.unseen, piles.owed == pile
    flip = max(unseen * _flip_odds(piles, pile, observed.unseen_at), priors.UNSEEN_PARTNER * owed)
    yield odds * flip * priors.ANY_RANK, Ruling("play", pile, card, "unknown", "flip")
    odds *= priors.NO_PARTNER if owed else 1
    # After a gap in sight there may have been any number of cards.
    anything = min(1, observed.unwatched / 4) if observed.blind else priors.UNREAD_MISFIT
    yield odds * unseen * anything * priors.ANY_RANK, Ruling("play", pile, card, "unknown", "play")
    if top.beneath and top.beneath.card and fits(card, top.beneath.card, house):
        going = min(1, _going_back(observed, top) * priors.AND_LAID)
        yield odds * going * priors.FITTING, Ruling("play", pile, card, "legal", "take_back")
        if not top.misfit:  # this card came unseen, the top lost a race against it, and has now gone back
            uncovered = top.unseen * priors.BEATEN * observed.taken * priors.GOING_BACK / observed.laid
            yield odds * uncovered, Ruling("play", pile, card, "unknown", "take_back")
    if top.card and not top.card.is_joker and not fits(card, top.card, house):
        bridges = [each for each in _neighbours(top.card) if fits(card, each, house)]
        if bridges:
            hidden = bridges[0] if len(bridges) == 1 else None
            yield odds * unseen * len(bridges) * priors.FITTING**2, Ruling("play", pile, card, "legal", "play", hidden)


def _flip_odds(piles: PileState, pile: int, t: float) -> float:
    """The odds of a flip on this pile at that time, against a play."""
    if _is_second_flip(piles, pile, t):
        return priors.PARTNER_AFTER(t - piles.flipped)
    return priors.FLIP_AFTER(t - piles.last) * (1 if piles.owed is None else priors.NO_PARTNER)


def _is_second_flip(piles: PileState, pile: int, t: float) -> bool:
    """Whether a flip on this pile would belong to the same stall as the latest one."""
    top, since = piles.stacks[pile], t - piles.flipped
    if piles.owed == pile:
        return since < priors.LATEST_PARTNER
    return (
        top is not None
        and since < priors.PARTNER_WITHIN
        and piles.last == piles.flipped > top.t + priors.PARTNER_WITHIN / 2
    )


def _neighbours(card: Card) -> list[Card]:
    return [Card(card.rank % 13 + 1), Card((card.rank - 2) % 13 + 1)]


def _candidates(reading: Reading, top: Stack | None) -> list[tuple[Card | None, float]]:
    """The cards that a reading may be. An unread card is tried as each rank that fits, so the next card can decide."""
    if reading.guesses:
        return _likelihoods(reading)
    fitting = _neighbours(top.card) if top and top.card and not top.card.is_joker else []
    return [(card, 1) for card in (*fitting, None)]


@lru_cache(256)
def _likelihoods(reading: Reading) -> list[tuple[Card | None, float]]:
    """The reading's sharpened probabilities. None stands for all the ranks that it does not name."""
    rest = max(0, 1 - sum(chance for _, chance in reading.guesses))
    sharp: list[tuple[Card | None, float]] = [(card, chance**priors.SHARPNESS) for card, chance in reading.guesses]
    sharp.append((None, 12 * (rest / 12) ** priors.UNNAMED_SHARPNESS))
    total = sum(odds for _, odds in sharp)
    return [(card, odds / total) for card, odds in sharp if odds > priors.MISREAD * total]


def _likelihood_of(reading: Reading, known: Card | None) -> float:
    """The likelihood of this reading, if it is of a card that is known already."""
    if not reading.guesses:
        return 1
    if known is None:
        return priors.ANY_RANK
    for card, likelihood in _likelihoods(reading):
        if card and card.rank == known.rank:
            if not (card.suit and known.suit):
                return likelihood
            suit = priors.LIKE_SUIT if look_alike(card, known) else priors.OTHER_SUIT
            return likelihood * (priors.SAME_SUIT if card == known else suit)
    return priors.MISREAD
