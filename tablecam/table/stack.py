"""The cards known to be on one pile, and what the referee is told of them.

A card is *held* from when it is first read until the fingers leave it. A held card may be hovering, so it can be
retracted; one that has been *released* can only be lifted.
"""

import math
from dataclasses import dataclass, replace

from tablecam.changes import Change, Landed, Retracted
from tablecam.picture import Picture, Quad
from tablecam.rules.cards import JOKER, look_alike
from tablecam.rules.fit import fits
from tablecam.rules.house import HouseRules
from tablecam.table.look import reading
from tablecam.table.search import FREE, Looks
from tablecam.vision import quads
from tablecam.vision.sighting import Sighting

STILL = 0.03
"""Card heights that the outline of a card at rest may wander as fingers move over it."""
SAME_PLACE = 0.055
REST = 0.06
"""Seconds of stillness that make a landing."""
AT_ONCE = 0.3
"""Seconds within which a card that vanishes under another was covered by it, not withdrawn."""
MOSTLY = 0.6
"""Of two outlines that share this much, one is no card: the locator finds only cards that mostly show."""
UNWATCHED = 1.0
"""Seconds after which a card that at last reads well may be another."""
SHOWING = 5
"""Cards from the top that may still show, or come to the top again."""
SURE, SUREST = 0.9, 0.97


@dataclass(eq=False)
class Laid:
    quad: Quad
    looks: Looks
    landing: Landed | None = None
    """None for a card that began the pile."""
    told: bool = False
    released: bool = True
    rested_at: float = 0
    seen_at: float = 0
    free_looks: int = 0
    """Looks running in which no finger was on it."""
    came_free: bool = False
    """No finger was on it when it was first read."""
    carried: bool = False
    """Fingers were seen to rest on it."""
    looked: Picture | None = None
    """The thumbnail from when it last lay on top in plain view."""
    contested: bool = False
    """Two players were at the pile as it landed, so another card may lie unseen beneath it."""
    flown: bool = False
    """It was seen on its way to the pile."""
    shifted: bool = False
    """It lay under a card that was pushed, so it may no longer be where it was."""

    @property
    def clear(self) -> bool:
        return self.looks.belief.confidence >= SUREST

    @property
    def smeared(self) -> bool:
        """Read once and unsurely, as a card is that has not yet stopped."""
        return not self.told and self.seen_at - self.rested_at < REST and not self.clear

    def resembles(self, seen: Sighting) -> float:
        return self.looks.belief.same(seen.belief)


class Stack(list[Laid]):
    """The lowest card first. Held cards come last, as they may yet go back."""

    def __init__(self, cards: list[Laid], house: HouseRules) -> None:
        super().__init__(cards)
        self._house, self._twins = house, house.deck_count > 1
        """With two decks, only their place tells cards from their twins."""
        self.news: list[Change] = []
        self.hovered: Laid | None = None

    @property
    def top(self) -> Laid | None:
        """The highest card that has been released."""
        return next((card for card in reversed(self) if card.released), None)

    @property
    def held(self) -> list[Laid]:
        return [card for card in self[-SHOWING:] if not card.released]

    @property
    def landing(self) -> bool:
        """Whether a hand has plainly brought a card. What shows between the fingers of a slap can pass for one."""
        return any(card.clear for card in self.held)

    def fits(self, card: Laid, top: Laid) -> bool:
        mine, theirs = card.looks.belief.card, top.looks.belief.card
        return bool(mine and theirs and fits(mine, theirs, self._house))

    def above(self, card: Laid) -> list[Laid]:
        return self[self.index(card) + 1 :]

    def under(self, card: Laid) -> Laid | None:
        return self[place - 1] if (place := self.index(card)) else None

    def at(self, quad: Quad) -> Laid | None:
        """The highest card that lies at this outline."""
        return next(
            (card for card in reversed(self[-2 * SHOWING :]) if quads.apart(quad, card.quad) < SAME_PLACE), None
        )

    def settled_at(self, quad: Quad) -> bool:
        return (card := self.at(quad)) is not None and card.released

    def recognise(self, seen: Sighting, replaced: bool) -> Laid | None:
        """`replaced` says that the top, in plain view, no longer looks as it did."""
        top = self.top
        showing = [
            (card, quads.apart(seen.quad, card.quad), card.resembles(seen)) for card in self[: -SHOWING - 1 : -1]
        ]
        for card, distance, same in showing:
            next_up = top is not None and card is self.under(top)
            if card is top or not card.released:
                reach = math.inf
            elif self._twins or card.looks.belief.card == JOKER:
                reach = 1.3 * STILL * (next_up and seen.fingers < FREE)
            else:
                reach = math.inf if card.shifted and next_up else 0.25
            if same > 0.3 and distance < reach:
                return card
        # Where two readings of one place clash, a misread is likelier than so exact a play, unless both are sure.
        for card, distance, same in showing:
            mine, theirs = card.looks.belief, seen.belief
            certainty = min(mine.confidence, theirs.confidence)
            if mine.ranks.argmax() != theirs.ranks.argmax():
                certainty = min(mine.ranks.max(), theirs.ranks.max())
            another = same < 0.03 and certainty > (SURE if distance > STILL else SUREST)
            another |= (
                replaced and card is top and theirs.confidence > 0.8 and (mine.confidence > SURE or distance > STILL)
            )
            another |= replaced and card is top and same < 0.01
            # A card that has only been read under fingers shows what it is once they leave.
            guessed = card is self[-1] and card.told and card.looked is None and card.landing is not None
            guessed &= not card.clear or mine.ranks.argmax() == theirs.ranks.argmax()
            blurred = card is self[-1] is top and mine.card and theirs.card and look_alike(mine.card, theirs.card)
            another &= not (guessed or blurred)
            near = distance < (3 if guessed else 2.5 if same > 0.03 and not self._twins else 1) * SAME_PLACE
            if near and not another and (card is top or not card.released or certainty <= SURE):
                return card
        return None

    def tell(self, card: Laid) -> None:
        """Tell of a card, or of what has changed about it."""
        if card.landing is None:
            return
        was, now = card.landing, replace(card.landing, reading=reading(card.looks.belief), released=card.released)
        cleared_up = was.released and was.reading.confidence < SURE < now.reading.confidence
        ranks = {told.card.rank for told in (was.reading, now.reading) if told.card}
        if card.told and (len(ranks) > 1 or (cleared_up and card.seen_at - was.t > UNWATCHED)):
            now = replace(now, gap=True)  # it may be another card, laid just where the first was
        surer = now.released and abs(now.reading.confidence - was.reading.confidence) > 0.004
        if not card.told or surer or (now.released, now.reading.card) != (was.released, was.reading.card):
            card.landing, card.told = now, True
            self.news.append(now)

    def retract(self, cards: list[Laid], t: float) -> None:
        for card in cards:
            if not card.released:
                self.remove(card)
                self.hovered = card
                if card.told and card.landing:
                    self.news.append(Retracted(card.landing.id, t))

    def release(self, card: Laid, t: float) -> None:
        """Held cards under a released one were either laid just before it, or never laid."""
        for under in self.held:
            if card in self.above(under) and under.landing and card.landing:
                if under.landing.seat == card.landing.seat and card.rested_at - under.rested_at < AT_ONCE / 2:
                    self.retract([under], t)  # one hand lays one card: this was the same one, misread in its flight
                    continue
                outlived = under.seen_at > card.rested_at + REST and quads.overlap(under.quad, card.quad) < MOSTLY
                unseen_for = card.rested_at - under.seen_at
                earlier = under.landing.t + REST < card.rested_at
                certain = outlived or (earlier and unseen_for < AT_ONCE * (1 if under.free_looks else 0.5 * under.told))
                below = self.under(under)
                # Never seen free of fingers, fitting nothing, and played past as if it were not there: it hovered.
                hovered = (
                    below is not None
                    and not (under.free_looks or outlived or self.fits(under, below))
                    and self.fits(card, below)
                )
                # A card that shows with no hand on it, where one was held, was under that one until it went back.
                if card.came_free and not (under.free_looks or outlived):
                    hovered, card.landing = True, replace(card.landing, seat_sure=False)
                if (certain or (earlier and under.told)) and not hovered:
                    under.released, under.landing = True, replace(under.landing, gap=under.landing.gap or not certain)
                    self.tell(under)
                else:
                    self.retract([under], t)
                card.landing = replace(card.landing, gap=card.landing.gap or hovered or not certain)
        card.released = True
