"""What a card shown at the centre can mean, given the piles as one account has them, and how likely each meaning is."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecam.measurements import Reading
from tablecam.referee import weights
from tablecam.referee.landings import Kind, Landing
from tablecam.referee.seating import Whose
from tablecam.rules.cards import Card, look_alike
from tablecam.rules.fit import fits, run_under
from tablecam.rules.house import HouseRules
from tablecam.rules.round import RACE

SUREST = 0.9998
"""No card is surer than this to have been at rest, or to have been in the air."""
HELD = 0.8
"""A card with less `resting` than this may never have left the fingers."""


class Laid(NamedTuple):
    """The top of a pile, and through `beneath` the rest of it."""

    card: Card | None
    t: float
    misfit: bool
    beneath: "Laid | None"
    whose: Whose
    occasion: float
    """The chance that a card came unseen just before it."""
    height: int
    heights: Mapping[Card | None, int]
    """Of all the cards in the pile."""
    held: bool = False
    """It was never surely at rest."""


class State(NamedTuple):
    piles: tuple[Laid | None, ...]
    last: float
    """When a card last came or went."""
    owed: int | None = None
    """The pile that still lacks its flip of the latest stall."""
    flipped: float = -1e9
    lost: frozenset[int] = frozenset()
    """Piles that have not been seen since the watcher lost them."""

    def key(self) -> object:
        """Accounts with equal keys weigh the future alike, or nearly."""
        tops = [top and (top.card, top.misfit, top.beneath and top.beneath.card) for top in self.piles]
        return *tops, self.owed, self.lost, self.last == self.flipped


class Ruling(NamedTuple):
    kind: Kind
    pile: int
    card: Card | None = None
    fit: Literal["legal", "run", "beaten", "illegal", "unknown"] = "legal"
    unseen: Kind | None = None
    """What happened to the pile just before, out of sight."""
    hidden: Card | None = None
    """The card of that, where its rank follows."""

    @property
    def misfit(self) -> bool:
        return self.fit in ("beaten", "illegal")


def explanations(state: State, landing: Landing, house: HouseRules) -> Iterator[tuple[float, Ruling]]:
    if landing.certain:
        pile, card = landing.piles[0][0], landing.reading.card
        top = state.piles[pile]
        if landing.certain == "play":
            yield from _plays(state, landing, house, pile, card, top, 1.0)
        else:
            possible = landing.certain != "take_back" or (top and top.beneath)
            yield 1.0, Ruling(landing.certain if possible else "nothing", pile, card)
        return
    resting = _resting(landing, None, house)
    for pile, there in landing.piles:
        top = state.piles[pile]
        yield there * _unchanged(state, landing, house, top, _resting(landing, top, house)), Ruling("nothing", pile)
        if top and top.beneath:
            odds = there * resting * _is(landing.reading, top.beneath.card)
            yield odds * _going_back(landing, top) * _lifted(landing, top, house), Ruling("take_back", pile, top.card)
        for card, likelihood in _candidates(landing.reading, top, house):
            odds = there * resting * likelihood
            if _played(state, card):
                odds *= weights.SEEN_BEFORE if house.deck_count == 1 else weights.TWIN[landing.carried]
            if top is None or pile in state.lost:
                yield odds * weights.ANY_RANK, Ruling("found", pile, card)
                continue
            # A watcher that missed the hand at one side pile is apt to miss it at the other.
            from_side = max(landing.from_side, landing.from_side**0.5 * (state.owed == pile))
            # A glimpse may be of the flip on its way, so the hands say less for it.
            flip = _flip(state, landing, pile, landing.t) * min(from_side, from_side ** max(resting, 0.5))
            yield odds * flip * weights.ANY_RANK, Ruling("flip", pile, card)
            yield (
                odds * (weights.ANY_RANK / 4 if landing.blind else weights.NONSENSE),
                Ruling("play", pile, card, "unknown"),
            )
            played = odds * (weights.NO_PARTNER if state.owed == pile else 1)
            played *= 1 if landing.carried else weights.LAID_UNCARRIED
            yield from _plays(state, landing, house, pile, card, top, played)
            if card and landing.unseen:
                yield from _after_unseen(state, landing, house, pile, card, top, odds)


def after(state: State, landing: Landing, ruling: Ruling) -> State:
    kind, pile, t = ruling.kind, ruling.pile, landing.t
    if kind == "nothing":
        return state._replace(lost=state.lost - {pile}) if pile in state.lost and landing.resting > 0.5 else state
    top, owed, flipped = state.piles[pile], None if state.owed == pile else state.owed, state.flipped
    if top and "take_back" in (kind, ruling.unseen):
        top = top.beneath
    elif ruling.unseen and landing.unseen:
        top = _on(top, ruling.hidden, landing.unseen.t, False, landing.unseen.whose, 0.0)
    if kind != "take_back":
        occasion = max(landing.unseen.chance, landing.contested) if landing.unseen and not ruling.unseen else 0.0
        top = _on(top, ruling.card, t, ruling.misfit, landing.whose if kind == "play" else {}, occasion)
        top = top._replace(held=landing.resting < HELD)
    if kind == "flip":
        ends = {0: len(state.piles) - 1, len(state.piles) - 1: 0}
        first = not _partner(state, landing, pile, t)
        owed, flipped = ends.get(pile) if first and landing.partnered and not landing.certain else owed, t
    last = max(t, landing.showed) if kind == "play" else t
    return State((*state.piles[:pile], top, *state.piles[pile + 1 :]), last, owed, flipped, state.lost - {pile})


def _on(top: Laid | None, card: Card | None, t: float, misfit: bool, whose: Whose, occasion: float) -> Laid:
    height, heights = (top.height + 1, top.heights) if top else (1, {})
    return Laid(card, t, misfit, top, whose, occasion, height, {**heights, card: height})


def _resting(landing: Landing, top: Laid | None, house: HouseRules) -> float:
    """It takes more to believe this of a card that would be a foul on that top."""
    card = landing.reading.card
    misfit = card and top and top.card and not fits(card, top.card, house)
    return min(SUREST, max(1 - SUREST, landing.resting_as_a_foul if misfit else landing.resting))


def _going_back(landing: Landing, top: Laid) -> float:
    """The chance that the top was taken back, for the card beneath to show as it did."""
    odds = weights.GOING_BACK if top.misfit else weights.SECOND_THOUGHTS
    odds *= weights.UNDER_FINGERS if landing.resting < HELD and not top.misfit else 1
    odds *= weights.TOP_STAYS if landing.top_stays else 1
    odds *= weights.NEVER_LET_GO if top.held else 1
    return odds * weights.taken_back_after(landing.t - top.t)


def _lifted(landing: Landing, top: Laid, house: HouseRules) -> float:
    """The likelihood ratio for the top having gone back, by whether that very card was seen being carried off."""
    return weights.LIFTED if house.deck_count == 1 and top.card in landing.lifted else 1.0


def _played(state: State, card: Card | None) -> bool:
    """Whether this very card is in the piles already."""
    return bool(card and card.suit) and any(top and card in top.heights for top in state.piles)


def _unchanged(state: State, landing: Landing, house: HouseRules, top: Laid | None, resting: float) -> float:
    """The top again, an old card that sticks out, or one in the air."""
    reading = landing.reading
    interrupted = top and (top.t < landing.follows or landing.blind or state.lost or not reading.guesses)
    odds = (weights.TOP_AGAIN if interrupted else weights.TOP_MOVED) * _is(reading, top.card) if top else 0.0
    odds *= landing.lay_there if top and not top.held else 1
    for guess, chance in reading.guesses:
        if top and guess.suit and guess in top.heights:
            depth = 1 + top.height - top.heights[guess]
            odds += chance * weights.sticking_out(reading.confidence) * landing.lay_there / depth
    for card, likelihood in _likelihoods(reading):
        if _played(state, card):
            odds += weights.PEEPING * likelihood * (1 - resting) * weights.SAME_SUIT
        fitting = card and any(each and each.card and fits(card, each.card, house) for each in state.piles)
        fitting = fitting or top is None or (card and _fitted_lately(card, top, landing, house))
        odds += (1 - resting) * likelihood * (weights.HOVER_FITTING if fitting else weights.HOVER_MISFIT)
    return odds


def _fitted_lately(card: Card, top: Laid, landing: Landing, house: HouseRules) -> bool:
    before = top.beneath and top.beneath.card
    return before is not None and landing.t - top.t < RACE * landing.slow and fits(card, before, house)


def _plays(
    state: State, landing: Landing, house: HouseRules, pile: int, card: Card | None, top: Laid | None, odds: float
) -> Iterator[tuple[float, Ruling]]:
    if card is None or top is None or top.card is None or (card.is_joker and not house.jokers):
        yield (
            odds * (weights.ANY_RANK if card and not card.is_joker else weights.MISFIT),
            Ruling("play", pile, card, "unknown"),
        )
    elif fits(card, top.card, house):
        yield odds * (weights.ANY_RANK if top.card.is_joker else weights.FITTING), Ruling("play", pile, card)
    else:
        run = house.runs and run_under(card, top.card)
        if run:
            yield odds * weights.RUN, Ruling("play", pile, card, "run")
        raced = _raced(card, top, landing, house)
        if raced > 0.5 or not (run and landing.certain):
            misfit = weights.MISFIT * (0.1 if run else 1) + weights.BEATEN * raced * (0.3 if run else 1)
            yield odds * misfit, Ruling("play", pile, card, "beaten" if raced else "illegal")


def _raced(card: Card, top: Laid | None, landing: Landing, house: HouseRules) -> float:
    """The chance that this card fitted until somebody else's got in first."""
    anothers = 1.0
    while top and top.beneath and landing.t - top.t < RACE * landing.slow:
        anothers *= 1 - sum(chance * landing.whose.get(seat, 0) for seat, chance in top.whose.items())
        top = top.beneath
        if top.card and fits(card, top.card, house):
            return anothers
    return 0.0


def _after_unseen(
    state: State, landing: Landing, house: HouseRules, pile: int, card: Card, top: Laid, odds: float
) -> Iterator[tuple[float, Ruling]]:
    assert landing.unseen
    chance, t = landing.unseen.chance, landing.unseen.t
    flip = max(
        chance * _flip(state, landing, pile, t),
        weights.UNSEEN_PARTNER * (state.owed == pile) * _time_for(landing, state.flipped),
    )
    yield odds * flip * weights.ANY_RANK, Ruling("play", pile, card, "unknown", "flip")
    odds *= weights.NO_PARTNER if state.owed == pile else 1
    yield odds * chance * weights.UNSEEN_MISFIT * weights.ANY_RANK, Ruling("play", pile, card, "unknown", "play")
    if top.beneath and top.beneath.card and top.misfit and fits(card, top.beneath.card, house):
        going = weights.GOING_BACK * max(chance, weights.UNSEEN_GOING_BACK * _time_for(landing, top.t))
        going *= _lifted(landing, top, house)
        yield odds * going * weights.FITTING, Ruling("play", pile, card, "legal", "take_back")
    elif top.beneath and top.beneath.card and fits(card, top.beneath.card, house):
        # This card came unseen, the top lost a race against it, and has now gone back.
        uncovered = top.occasion * weights.BEATEN * weights.GOING_BACK * weights.taken_back_after(landing.t - top.t)
        uncovered *= weights.SEEMS_CARRIED if landing.carried else 1
        yield odds * uncovered * _lifted(landing, top, house), Ruling("play", pile, card, "unknown", "take_back")
    if top.card and not top.card.is_joker and not fits(card, top.card, house):
        bridges = [each for each in _neighbours(top.card) if fits(card, each, house)]
        if bridges:
            hidden = bridges[0] if len(bridges) == 1 else None
            yield odds * chance * len(bridges) * weights.FITTING**2, Ruling("play", pile, card, "legal", "play", hidden)


def _time_for(landing: Landing, since: float) -> float:
    """How far there has been time for a card to come or go before this one."""
    return min(1.0, (landing.t - since) / weights.TOGETHER)


def _flip(state: State, landing: Landing, pile: int, t: float) -> float:
    """The odds of a flip on this pile at that time, against a play."""
    if _partner(state, landing, pile, t):
        since = (t - state.flipped) / landing.slow
        return weights.partner_after(since) if since < weights.TOGETHER else weights.LATE_PARTNER
    chance = weights.flip_after((t - state.last) / landing.slow**0.5)
    return chance / (1 - chance)


def _partner(state: State, landing: Landing, pile: int, t: float) -> bool:
    """Whether a flip on this pile would belong to the same stall as the latest one."""
    top, since = state.piles[pile], (t - state.flipped) / landing.slow
    if state.owed == pile:
        return since < weights.LATEST_PARTNER
    return top is not None and since < weights.TOGETHER and state.last == state.flipped > top.t + weights.TOGETHER / 2


def _neighbours(card: Card) -> list[Card]:
    return [Card(card.rank % 13 + 1), Card((card.rank - 2) % 13 + 1)]


def _candidates(reading: Reading, top: Laid | None, house: HouseRules) -> list[tuple[Card | None, float]]:
    """An unread card is taken for each rank that would fit, so that the next card can tell which."""
    if reading.guesses:
        return _likelihoods(reading)
    fitting = _neighbours(top.card) if top and top.card and not top.card.is_joker else []
    return [*((card, weights.ANY_RANK / 4) for card in fitting), (None, 0.25)]


@lru_cache(256)
def _likelihoods(reading: Reading) -> list[tuple[Card | None, float]]:
    """None stands for all the ranks that were not named."""
    rest = max(0.0, 1 - sum(chance for _, chance in reading.guesses))
    sharp: list[tuple[Card | None, float]] = [(card, chance**weights.SHARPNESS) for card, chance in reading.guesses]
    sharp.append((None, 12 * (rest / 12) ** weights.SHARPNESS))
    total = sum(odds for _, odds in sharp)
    return [(card, odds / total) for card, odds in sharp if odds > weights.MISREAD * total]


def _is(reading: Reading, known: Card | None) -> float:
    """The likelihood of this reading, if it is of a card that is known already."""
    if known is None or not reading.guesses:
        return weights.ANY_RANK
    for card, likelihood in _likelihoods(reading):
        if card and card.rank == known.rank:
            if not (card.suit and known.suit):
                return likelihood
            suit = weights.LIKE_SUIT if look_alike(card, known) else weights.OTHER_SUIT
            return likelihood * (weights.SAME_SUIT if card == known else suit)
    return weights.MISREAD
