"""A card that is new to a pile: whether it is really new, when it came, and from whom."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tablecam.changes import Landed
from tablecam.picture import Quad
from tablecam.rules.seats import Seat
from tablecam.table.arms import Arms, Arrival, Clues
from tablecam.table.look import Look, reading
from tablecam.table.motion import Motion
from tablecam.table.search import FREE, Looks
from tablecam.table.stack import AT_ONCE, REST, SAME_PLACE, SHOWING, Laid, Stack
from tablecam.table.touch import Touch
from tablecam.table.trail import FLIGHT, NEARLY, Trail
from tablecam.vision import quads
from tablecam.vision.locator import Outline
from tablecam.vision.sighting import Sighting

READ_UNDER_FINGERS = 0.95
"""It takes an index to be this sure."""
UNREAD_AFTER = 0.15
"""Seconds in plain view after which a card that cannot be read counts all the same."""
HOVER = 0.55
"""Seconds for which another player's card may hide one that has just landed."""
OUT_OF_SIGHT = 1.0
"""Seconds for which a pile must be hidden before a card could have been laid and covered unseen."""
QUICKEST = 0.35
"""Seconds between two cards from one hand."""
STOPPING = 0.2
"""Seconds from a card's landing until the hand on it is seen to have stopped."""


@dataclass(frozen=True)
class Surroundings:
    """What a pile needs to know of the rest of the table."""

    motion: Motion
    arms: Arms
    stacks: list[Stack]
    numbers: Iterator[int]
    from_side: Callable[[int, float], float]
    mirrored: bool


class Newcomers:
    def __init__(self, pile: int, cards: Stack, table: Surroundings, t: float) -> None:
        self._pile, self._cards, self._table = pile, cards, table
        self.trail = Trail()
        self.in_view = t
        """When the top was last seen with nothing on it."""
        self.doubt = False
        """The pile may have changed unseen since its top was released."""
        self.unread: Quad | None = None

    @property
    def _last_without(self) -> float:
        """The last time at which a new card was certainly not on the pile."""
        return max(self.in_view, top.rested_at + REST if (top := self._cards.top) else 0)

    def _neighbours(self) -> list[Laid]:
        return [card for stack in self._table.stacks if stack is not self._cards for card in stack[-3:]]

    def under_newer(self, look: Look, outline: Outline) -> bool:
        """Whether what covers an outline may have come after it: a held card, or one of the next pile."""
        return any(
            other.covered < outline.covered
            and quads.overlap(other.quad, outline.quad) > 0.01
            and not self._cards.settled_at(other.quad)
            for other in look.outlines
        )

    def arrived(self, look: Look, outline: Outline, seen: Sighting, since: float) -> float | None:
        """Since when an unknown card has lain there; None if it is only an old one, or the next pile's."""
        for card in self._neighbours():
            reach = 0.5 if card.released and card.resembles(seen) > 0.5 else SAME_PLACE
            if quads.apart(seen.quad, card.quad) < reach:
                return None
        over = [other.quad for other in look.outlines if other.covered < outline.covered - 0.3]
        arrived = self._table.motion.arrival(seen.quad, self._last_without, over)
        if seen.covered >= 0.5:
            buried = any(card.resembles(seen) > 0.1 for card in self._cards)
            if buried or arrived is None or not self.under_newer(look, outline):
                return None
        return since if arrived is None or arrived < since - HOVER else min(since, arrived)

    @staticmethod
    def convincing(outline: Outline, seen: Sighting, rested: float) -> bool:
        alone = seen.fingers < FREE and seen.covered < 0.5 and outline.covered < 0.3 and rested > UNREAD_AFTER
        if seen.covered >= 0.5:  # its crop shows two cards, so it must be beyond doubt
            return outline.score > 0.6 and seen.belief.confidence > 0.98
        jack_or_queen = seen.belief.ranks[10:12].sum()  # as sure as a V can be, in a deck that has not been learned
        return alone or max(seen.belief.ranks.max(), jack_or_queen) > READ_UNDER_FINGERS

    def admit(self, look: Look, seen: Sighting, since: float, now: float, touch: Touch, or_pile: int | None) -> Laid:
        """Put the card on the stack, as held."""
        table, cards, after = self._table, self._cards, self._last_without
        for held in cards.held:
            if held.smeared and now - held.seen_at < FLIGHT:
                cards.remove(held)  # it was this card, misread in its flight
        lying = [card.quad for card in cards[-SHOWING:] + self._neighbours()]
        t, origin = self.trail.flight(seen.quad, since, max(after, now - 2 * HOVER, since - HOVER), lying)
        points = quads.spots(seen.quad, 1.1)
        grip = look.hands_at(points) @ (points - seen.centre) / seen.height / len(points) * (now - t < AT_ONCE)
        free = seen.fingers < FREE
        # With no finger on it, a card may have lain under a held one all along.
        over_it = [card for card in cards.held if free and not card.free_looks and now - card.seen_at < AT_ONCE]
        lately = [card for card in (cards.hovered, *cards.held) if card and (card.seen_at > after or card in over_it)]
        rivals = [card.landing.seat for card in lately if card.landing]
        hidden_since = min(t, after, *(card.rested_at for card in over_it))
        arrival = table.arms.card(seen.quad, Clues(hidden_since, t, origin, grip, rivals, free))
        passed_over = self.unread is not None and quads.apart(self.unread, seen.quad) > 0.3
        hidden = t - self.in_view > OUT_OF_SIGHT
        # A card that is first read long after it came, or after another player's hand, may be a later one in its place.
        replaced = now - t > OUT_OF_SIGHT or (touch.last > t + AT_ONCE and touch.seat != arrival.seat)
        gap = self.doubt or passed_over or hidden or replaced
        if hidden and math.hypot(*origin) < SAME_PLACE and (rest := self._hand_that_stayed(touch)):
            t, arrival = max(after + REST, rest[0] - STOPPING), Arrival(rest[1], False)
        if cards and (last := cards[-1].landing) and last.seat == arrival.seat and t - last.t < QUICKEST:
            arrival = replace(arrival, sure=False)  # the clues may be those of the card before
        side = table.from_side(self._pile, t)
        landing = Landed(
            next(table.numbers), t, self._pile, reading(seen.belief), arrival.seat, arrival.sure, side,
            released=False, gap=gap, or_pile=or_pile,
        )  # fmt: skip
        card = Laid(
            seen.quad,
            Looks(seen),
            landing,
            released=False,
            rested_at=since,
            came_free=free,
            contested=arrival.contested,
            flown=math.hypot(*origin) > NEARLY,
        )
        over = [held for held in cards.held if held.rested_at > since or seen.covered > 0.5]
        cards.insert(len(cards) - len(over), card)
        return card

    def _hand_that_stayed(self, touch: Touch) -> tuple[float, Seat | None] | None:
        """A card that nobody was seen to bring came with the first hand to rest on the pile, after the top's own."""
        known = [card.rested_at + STOPPING for card in self._cards[-SHOWING:] if card.released or card.clear]
        since = max([self.in_view - AT_ONCE, *known])
        return next((rest for rest in touch.rests if rest[0] > since), None)
