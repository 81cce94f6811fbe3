"""Watching one centre pile: cards that land on it and leave it, and hands that come down on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tablecam.changes import Change, Cleared, Landed, Lifted, Retracted, Touched
from tablecam.picture import Quad
from tablecam.table.arms import Arms, Arrival
from tablecam.table.look import Look, reading
from tablecam.table.motion import Motion, Patch
from tablecam.table.search import FREE, Looks, Resting
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.locator import Outline
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

FASTEST = 0.03
"""Seconds between looks at the least, so that a fast camera costs no more than an ordinary one."""
STILL = 0.03
"""Card heights that the outline of a card at rest may wander as fingers move over it."""
REST = 0.06
"""Seconds of stillness that make a landing. It may yet be retracted, until the fingers leave."""
SAME_PLACE = 0.05
ON_THE_PILE = 0.85
"""Card heights from a pile's centre within which a card belongs to it."""
READ_UNDER_FINGERS = 0.8
UNREAD_AFTER = 0.3
"""Seconds in plain view after which a card that cannot be read is told of all the same."""
HELD_DOWN = 1.5
"""Seconds without moving after which a card counts as laid though fingers are still on it. Nobody hovers so still."""
OUT_OF_SIGHT = 1.0
"""Seconds for which a pile must be hidden before a card could have been laid and covered unseen."""
HAND_DOWN = 0.3
"""The share of the top card that a hand covers when it is on the pile."""
TOUCH = 0.1
"""Seconds for which a hand must stop on a pile. An arm that passes over does not stop."""
EMPTY = 0.45
"""Seconds for which a pile's place must be seen bare before it counts as gathered."""
REMEMBERED = 4
"""Cards from the top that may still show, or come to the top again."""


@dataclass(eq=False)
class Laid:
    quad: Quad
    looks: Looks
    told: Landed | None = None
    """None for a card that was there when the pile was found."""
    released: bool = True
    rested_at: float = 0
    seen_at: float = 0
    shifted: bool = False
    """It lay under a card that was pushed, so it may no longer be where it was."""


@dataclass(frozen=True)
class Surroundings:
    """What a pile needs to know of the rest of the table."""

    reader: Reader
    motion: Motion
    arms: Arms
    piles: list["Pile"]
    numbers: Iterator[int]
    from_side: Callable[[int, float], float]
    mirrored: bool


class Pile:
    def __init__(self, number: int, first: Resting, table: Surroundings, t: float) -> None:
        self.number, self.table = number, table
        self.centre, self.height = first.sighting.centre, first.sighting.height
        self.outline = first.sighting.quad
        self.cards = [Laid(first.sighting.quad, first.looks, seen_at=t)]
        self.hand = 0.0
        self.missing_since: float | None = None
        self._patch, self._plain = Patch(0.012), Patch(0.03)
        self._still: list[tuple[Quad, float]] = []
        self._looked = self._in_view = t
        self._again = True
        self._doubt = False
        self._least_hand = 1.0
        self._hand_since: float | None = None
        self._touched = False
        self._last_hand = Arrival(None, False)
        self._last_hand_at = t

    @property
    def in_plain_view(self) -> bool:
        return bool(self.cards) and self._in_view == self._looked and self.hand < FREE and self.cards[-1].released

    def lose_sight(self) -> None:
        self._doubt, self._again, self.missing_since, self._still = True, True, None, []

    def move_to(self, quad: Quad) -> None:
        self.centre, self.height, self.outline = quads.centre(quad), quads.height(quad), quad
        self.missing_since, self._again = None, True
        for card in self.cards:
            card.shifted = True
        if self.cards:
            self.cards[-1].quad = quad

    def watch(self, shot: Shot) -> list[Change]:
        t, motion = shot.t, self.table.motion
        if t - self._looked < FASTEST:
            return []
        if not (self._again or self._patch.changed(motion)):
            if self._in_view == self._looked:
                self._in_view = t
            self._looked = t
            return []
        before, self._looked, self._again = self._looked, t, False
        self._patch.remember(motion, motion.region(self.centre, 0.62 * self.height))
        look = Look.at(self.table.reader, shot, self.centre, self.height)
        self.hand = look.hand_on(self.outline)
        near = [outline for outline in look.outlines if self._is_mine(outline)]
        self._still = [(outline.quad, t) if (was := self._rest_of(outline)) is None else was for outline in near]
        changes: list[Change] = []
        for outline, (_, since) in zip(near, self._still, strict=True):
            if outline.back < 0.5 and (found := self._consider(look, outline, since, t)) is not None:
                changes, self._in_view, self.missing_since = found, t, None
                break
        else:
            changes = self._nothing_on_top(look, near, t)
        return changes + self._feel(t, before)

    def _is_mine(self, outline: Outline) -> bool:
        centre = quads.centre(outline.quad)
        nearest = min(self.table.piles, key=lambda pile: float(np.hypot(*(pile.centre - centre))))
        fits = 0.7 < quads.height(outline.quad) / self.height < 1.35
        return (
            nearest is self
            and fits
            and outline.score > 0.25
            and np.hypot(*(self.centre - centre)) < ON_THE_PILE * self.height
        )

    def _rest_of(self, outline: Outline) -> tuple[Quad, float] | None:
        return next((still for still in self._still if quads.apart(outline.quad, still[0]) < STILL), None)

    def _consider(self, look: Look, outline: Outline, since: float, t: float) -> list[Change] | None:
        """What an outline says has happened, or None if it is not the top card at rest."""
        top = self.cards[-1] if self.cards else None
        if top and quads.apart(outline.quad, top.quad) < SAME_PLACE:
            if top.released and (self.hand > 0.1 or not self._plain.changed(self.table.motion)):
                top.seen_at = t
                return []
        elif outline.covered > 0.75 and not self._under_neighbour(outline.quad):
            return None
        elif t - since < REST:
            self._again = True
            return None
        seen = look.read(outline, self.table.mirrored)
        if seen is None or not seen.face_up:
            return None
        known = self._recognise(seen)
        if known is top and top:
            return self._still_there(look, top, seen, t)
        if (seen.covered > 0.5 and not self._under_neighbour(seen.quad)) or self._is_neighbours(seen):
            return None
        if known:
            return self._uncovered(look, known, seen, t)
        if seen.belief.confidence > READ_UNDER_FINGERS or (seen.fingers < FREE and t - since > UNREAD_AFTER):
            return self._landed(look, seen, since, t)
        self._again = True
        self._doubt |= t - since > 2 * REST and seen.fingers < 0.5 and seen.covered < 0.2
        return None

    def _neighbours(self) -> list[Laid]:
        return [card for pile in self.table.piles if pile is not self for card in pile.cards[-2:]]

    def _under_neighbour(self, quad: Quad) -> bool:
        top = self.cards[-1] if self.cards else None
        buried = any(quads.apart(quad, card.quad) < 2 * SAME_PLACE for card in self.cards[-8:] if card is not top)
        return not buried and any(quads.overlap(quad, card.quad) > 0.01 for card in self._neighbours())

    def _is_neighbours(self, seen: Sighting) -> bool:
        return any(
            quads.apart(seen.quad, card.quad)
            < (0.5 if card.looks.belief.same(seen.belief) > 0.5 and card.released else SAME_PLACE)
            for card in self._neighbours()
        )

    def _recognise(self, seen: Sighting) -> Laid | None:
        for depth, card in enumerate(reversed(self.cards[-REMEMBERED:])):
            distance, same = quads.apart(seen.quad, card.quad), card.looks.belief.same(seen.belief)
            if distance < SAME_PLACE:
                # Where two readings of one place clash, a misread is likelier than a card laid so exactly,
                # unless both readings are sure and this one is of the whole card.
                sure = min(seen.belief.confidence, card.looks.belief.confidence) > 0.9 and card.released
                if same > 0.01 or not (sure and (seen.fingers < FREE or distance > STILL)):
                    return card
            elif (same > 0.3 and (depth == 0 or (depth == 1 and (card.shifted or distance < 0.25)))) or (
                depth == 0 and distance < 2.5 * SAME_PLACE and same > 0.03
            ):
                return card
        return None

    def _still_there(self, look: Look, top: Laid, seen: Sighting, t: float) -> list[Change]:
        if quads.apart(seen.quad, top.quad) > STILL:
            top.quad = self.outline = seen.quad
            top.rested_at = t
            if top.released:
                self.centre = (self.centre + seen.centre) / 2
                for card in self.cards:
                    card.shifted = True
        top.seen_at = t
        top.looks.add(seen)
        if seen.fingers < FREE and (look.hand_on(seen.quad, 1.2) < FREE or t - top.rested_at > UNREAD_AFTER):
            top.released = True
            self.table.motion.accept(seen.quad)
            self._plain.remember(self.table.motion, self.table.motion.region(seen.centre, 0.5 * self.height))
        top.released |= t - top.rested_at > HELD_DOWN
        self._again = not top.released
        if top.told is None:
            return []
        now = replace(top.told, reading=reading(top.looks.belief), released=top.released)
        was, top.told = top.told, now
        news = (now.released, now.reading.card) != (was.released, was.reading.card)
        if news or (now.released and abs(now.reading.confidence - was.reading.confidence) > 0.004):
            return [now]
        top.told = was
        return []

    def _landed(self, look: Look, seen: Sighting, since: float, t: float) -> list[Change]:
        changes: list[Change] = []
        gap = self._doubt or since - self._in_view > OUT_OF_SIGHT
        if self.cards and not (under := self.cards[-1]).released and under.told:
            gap = True
            if under.seen_at - under.rested_at < 2 * REST:
                changes.append(Retracted(self.cards.pop().told.id, t))  # type: ignore[union-attr]
            else:
                under.released = True
                changes.append(replace(under.told, reading=reading(under.looks.belief), released=True, seat_sure=False))
        lying = [card.quad for card in self.cards[-REMEMBERED:] + self._neighbours()]
        arrival = self.table.arms.card(look, seen.quad, since, lying)
        side = self.table.from_side(self.number, since)
        told = Landed(
            next(self.table.numbers),
            since,
            self.number,
            reading(seen.belief),
            arrival.seat,
            arrival.sure,
            side,
            False,
            gap,
        )
        self.cards = [*self.cards[-2 * REMEMBERED :], Laid(seen.quad, Looks(seen), told, False, since, t)]
        self.outline, self.centre = seen.quad, 0.75 * self.centre + 0.25 * seen.centre
        self._doubt, self._least_hand, self._hand_since = False, 1.0, None
        self.hand = look.hand_on(seen.quad)
        return changes + (self._still_there(look, self.cards[-1], seen, t) or [told])

    def _uncovered(self, look: Look, card: Laid, seen: Sighting, t: float) -> list[Change] | None:
        """A card that was under others shows whole again."""
        above = self.cards[self.cards.index(card) + 1 :]
        if card.looks.belief.same(seen.belief) < 0.3 or seen.covered > 0.3:
            return None
        if any(over.released for over in above):
            # The card above may only be hidden by the hand, or lie so far aside that it never covered this one.
            if seen.fingers > 0.2 or look.hand_on(above[-1].quad) > 0.25:
                self._again = True
                return None
            if any(
                quads.apart(outline.quad, above[-1].quad) < SAME_PLACE < quads.apart(outline.quad, seen.quad)
                for outline in look.outlines
            ):
                return None
        changes: list[Change] = []
        for over in reversed(above):
            self.cards.pop()
            if over.released or over.told is None:
                changes.append(Lifted(min(t, self._last_hand_at), self.number, self._last_hand.seat))
            else:
                changes.append(Retracted(over.told.id, t))
        self.outline = card.quad
        return changes + self._still_there(look, card, seen, t)

    def _nothing_on_top(self, look: Look, near: list[Outline], t: float) -> list[Change]:
        motion = self.table.motion
        bare = (
            all(outline.back > 0.5 or outline.score < 0.3 for outline in near)
            and look.hand_on(self.outline, 1.1) < 0.15
        )
        if not (self.cards and bare and motion.stirred(motion.region(self.centre, 0.4 * self.height), t - 0.1) < 0.15):
            self.missing_since = None
            return []
        if self._plain.change(motion) < 0.3:  # it looks as it did, so it is the locator that has lost it
            return []
        self.missing_since, self._again = self.missing_since or t, True
        return []

    def is_gone(self, t: float) -> bool:
        return self.missing_since is not None and t - self.missing_since > EMPTY

    def clear(self) -> list[Change]:
        changes: list[Change] = [
            Retracted(card.told.id, self._looked) for card in self.cards if card.told and not card.released
        ]
        self.cards, self.missing_since, self._doubt = [], None, False
        return [*changes, Cleared(self._last_hand_at, self.number, self._last_hand.seat)]

    def _feel(self, t: float, before: float) -> list[Change]:
        """Notice a hand that comes down and stops. The one that has just laid a card must leave first."""
        motion = self.table.motion
        self._least_hand = min(self._least_hand, self.hand)
        if self.hand < HAND_DOWN / 2:
            self._touched = False
        if self.hand < HAND_DOWN / 2 or motion.stirred(motion.region(self.centre, 0.5 * self.height), before) > 0.35:
            self._hand_since = None
            return []
        if self._hand_since is None:
            self._hand_since = before
            self._last_hand = self.table.arms.hand(self.outline, before, t)
        self._last_hand_at = t
        if self._touched or self.hand - self._least_hand < HAND_DOWN * 0.8 or not self.cards:
            return []
        self._again = True
        if t - self._hand_since < TOUCH or self._unknown_card():
            return []
        self._touched, self._least_hand = True, self.hand
        return [Touched(self._hand_since, self.number, self._last_hand.seat)]

    def _unknown_card(self) -> bool:
        return any(all(quads.apart(quad, card.quad) > 2 * SAME_PLACE for card in self.cards) for quad, _ in self._still)
