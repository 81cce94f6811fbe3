"""Watching one centre pile: cards that land on it and leave it, and hands that come down on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tablecam.changes import Change, Cleared, Landed, Lifted, Retracted, Touched
from tablecam.picture import Quad
from tablecam.table.arms import Arms, Clues
from tablecam.table.look import Look, reading
from tablecam.table.motion import Motion, Patch
from tablecam.table.search import FREE, Looks, Resting
from tablecam.table.shot import Shot
from tablecam.table.stack import SAME_PLACE, SHOWING, STILL, Laid, Stack
from tablecam.table.touch import Touch
from tablecam.table.trail import Trail
from tablecam.vision import quads
from tablecam.vision.locator import Outline
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

FASTEST = 0.03
"""Seconds between looks at the least, so that a fast camera costs no more than an ordinary one."""
REST = 0.06
"""Seconds of stillness that make a landing. It may yet be retracted, until the fingers leave."""
ON_THE_PILE = 0.85
"""Card heights from a pile's centre within which a card belongs to it."""
MOSTLY = 0.6
"""Of two outlines that share this much, the fainter is no card: the locator finds only cards that mostly show."""
SQUARELY = 0.4
LIFTED = 1.05
"""A held card that is further than `SQUARELY` from the centre, or looks this much too large, may be hovering."""
READ_UNDER_FINGERS = 0.95
"""It takes an index to be this sure."""
ALONE = 0.3
"""Seconds for which to wait for a better look at a card."""
BESIDE = 0.9
"""Seconds at rest after which a card with no fingers on it is laid, though its player's hand is next to it."""
HELD_DOWN = 1.5
"""Seconds without moving after which a card counts as laid though fingers are still on it. Nobody hovers so still."""
OUT_OF_SIGHT = 1.0
"""Seconds for which a pile must be hidden before a card could have been laid and covered unseen."""
SHADOW = 0.15
WITHDRAWN = 0.12
"""Seconds for which a held card must be missing from its place, with nothing in the way."""
EMPTY = 0.45
"""Seconds for which a pile's place must be seen bare before it counts as gathered."""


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
        self.number, self._table = number, table
        self.centre, self.height, self.outline = first.sighting.centre, first.sighting.height, first.sighting.quad
        self.cards = Stack([Laid(first.sighting.quad, first.looks, seen_at=t)])
        self.missing_since: float | None = None
        self._hand = 0.0
        self._touch = Touch(table.motion, table.arms, t)
        self._looked_like, self._top_looked_like = Patch(0.012), Patch(0.03)
        self._trail = Trail()
        self._t = self._in_view = self._read = t
        self._again = True
        self._doubt = False
        self._unread: Quad | None = None
        self._hovered: list[Laid] = []
        self._changes: list[Change] = []

    @property
    def in_plain_view(self) -> bool:
        return bool(self.cards) and self._in_view == self._t and self._hand < FREE and not self.cards.held

    @property
    def _last_without(self) -> float:
        """The last time at which a new card was certainly not on the pile."""
        return max(self._in_view, top.rested_at + REST if (top := self.cards.top) else 0)

    def is_gone(self, t: float) -> bool:
        return self.missing_since is not None and t - self.missing_since > EMPTY

    def lose_sight(self) -> None:
        self._doubt, self._again, self.missing_since, self._trail = True, True, None, Trail()

    def move_to(self, quad: Quad) -> None:
        self.centre, self.height, self.outline = quads.centre(quad), quads.height(quad), quad
        self.missing_since, self._again, self.cards[-1].quad = None, True, quad
        for card in self.cards:
            card.shifted = True

    def clear(self) -> list[Change]:
        self.cards, self.missing_since, self._doubt = Stack(), None, False
        return [Cleared(self._touch.last, self.number, self._touch.seat)]

    def watch(self, shot: Shot) -> list[Change]:
        motion, before = self._table.motion, self._t
        if shot.t - before < FASTEST:
            return []
        self._t, self._changes = shot.t, []
        if not (self._again or self._looked_like.changed(motion)):
            self._in_view = shot.t if self._in_view == before else self._in_view
            return []
        self._again = False
        self._looked_like.remember(motion, motion.region(self.centre, 0.62 * self.height))
        look = Look.at(self._table.reader, shot, self.centre, self.height)
        self._hand = look.hand_on(self.outline)
        faces = self._faces(look)
        self._trail.add(
            shot.t,
            [
                outline.quad
                for outline in look.outlines
                if outline.back < 0.5 and outline.score > 0.5 and self._offset(outline.quad) < 1
            ],
        )
        for face, since in zip(faces, self._trail.rests(shot.t, [face.quad for face in faces]), strict=True):
            self._consider(look, face, since)
        self._follow_held(look, faces)
        self._notice_bare(look, faces)
        # Not every hand is known for one, so anything counts that hides the top card and is no card.
        newcomer = any(face.score > 0.7 and not self.cards.at(face.quad) for face in faces) or self.cards.held
        hidden = self._hand if newcomer else max(self._hand, motion.hidden(self.outline) - SHADOW)
        touched = self._touch.feel(hidden, self.outline, before, shot.t)
        if touched is not None and self.cards and not self.cards.held:
            self._changes.append(Touched(touched, self.number, self._touch.seat))
        self._again |= self._touch.undecided
        return self._changes

    def _faces(self, look: Look) -> list[Outline]:
        """The face-up cards that show on this pile, the lowest first."""
        faces: list[Outline] = []
        for outline in filter(self._is_mine, look.outlines):
            if all(quads.overlap(outline.quad, better.quad) < MOSTLY for better in faces):
                faces.append(outline)
        return sorted(faces, key=lambda face: -face.covered)

    def _is_mine(self, outline: Outline) -> bool:
        centre = quads.centre(outline.quad)
        nearest = min(self._table.piles, key=lambda pile: float(np.hypot(*(pile.centre - centre))))
        card_like = (
            outline.score > 0.25 and outline.back < 0.5 and 0.7 < quads.height(outline.quad) / self.height < 1.35
        )
        return nearest is self and card_like and self._offset(outline.quad) < ON_THE_PILE

    def _offset(self, quad: Quad) -> float:
        return float(np.hypot(*(self.centre - quads.centre(quad)))) / self.height

    def _consider(self, look: Look, outline: Outline, since: float) -> None:
        there, top, motion = self.cards.at(outline.quad), self.cards.top, self._table.motion
        gripped = look.hand_on(outline.quad) > 2 * FREE
        if there is top and top:
            if outline.covered > 0.5 or gripped or not self._top_looked_like.changed(motion):
                self._seen(top, outline.covered, self._top_looked_like.change(motion) < 0.1)
                if gripped and self._t - self._touch.last < 2.5 * REST and outline.covered < 0.4:
                    top.gripped_at = self._t
                if not gripped or outline.covered > 0.5 or self._t - self._read < 2 * REST:
                    return
        elif there and not there.released and gripped and there.told and self._t - self._read < 2 * REST:
            self._seen(there, outline.covered)
            return
        elif outline.covered > 0.6 and (there.released if there else not self._under_newcomer(look, outline)):
            return
        elif there is None and since == self._t and not self._trail.slow(outline.quad):
            self._again = True
            return
        self._read, seen = self._t, look.read(outline, self._table.mirrored)
        if self._hand < FREE and outline.covered < 0.5 and since < self._t and (seen is None or not _plain(seen)):
            seen = look.read_hard(outline, self._table.mirrored)
        if seen is None or not seen.face_up:
            return
        replaced = self._hand < FREE and self._top_looked_like.change(motion) > 0.08
        known = self.cards.recognise(seen, replaced)
        if known and (known is top or not known.released):
            self._still_there(look, known, seen, since)
        elif known:
            self._uncovered(look, known, seen, since)
        else:
            self._newcomer(look, outline, seen, since)

    def _newcomer(self, look: Look, outline: Outline, seen: Sighting, since: float) -> None:
        over = [other.quad for other in look.outlines if other.covered < outline.covered - 0.3]
        arrived = self._table.motion.arrival(seen.quad, self._last_without, over)
        if not self._is_news(look, outline, seen, arrived is not None):
            return
        rested = self._t - since
        alone = seen.fingers < FREE and seen.covered < 0.5 and outline.covered < 0.3 and rested > ALONE / 2
        if seen.belief.ranks.max() > READ_UNDER_FINGERS or alone:
            since, top = min(since, arrived or since), self.cards.top
            if top and top.landing and top.contested and since - top.gripped_at < ALONE and not self.cards.held:
                if seen.fingers > FREE and self._t - since < ALONE:
                    self._again = True
                    return
            if (
                top
                and top.landing
                and top.contested
                and since - top.gripped_at < ALONE
                and seen.fingers < FREE
                and not self.cards.held
            ):
                self._revealed(seen, top, top.landing)
            else:
                self._landed(look, seen, since)
        else:
            self._again = True
            if (
                rested > 2 * REST
                and seen.face > 0.95
                and seen.fingers < 0.4
                and seen.covered < 0.3
                and not self._may_hover(seen.quad)
            ):
                self._unread = seen.quad

    def _seen(self, card: Laid, covered: float, for_sure: bool = True) -> None:
        card.seen_at = self._t
        if for_sure and covered < 0.5 and (card.released or card.told):
            self._in_view, self._unread = self._t, None
        if covered < 0.35:
            self._retract(
                [
                    over
                    for over in self.cards.above(card)
                    if over.seen_at < self._t - FASTEST
                    and quads.overlap(over.quad, card.quad) > 0.15
                    and quads.apart(over.quad, card.quad) > 2 * SAME_PLACE
                ]
            )

    def _under_newcomer(self, look: Look, outline: Outline) -> bool:
        """Whether what covers it may have come after it: a held card, or one of the next pile."""
        return any(
            other is not outline and other.covered < outline.covered and quads.overlap(other.quad, outline.quad) > 0.01
            and not ((card := self.cards.at(other.quad)) and card.released)
            for other in look.outlines
        )  # fmt: skip

    def _neighbours(self) -> list[Laid]:
        return [card for pile in self._table.piles if pile is not self for card in pile.cards[-3:]]

    def _is_news(self, look: Look, outline: Outline, seen: Sighting, arrived: bool) -> bool:
        for card in self._neighbours():
            if quads.apart(seen.quad, card.quad) < (
                0.5 if card.released and card.resembles(seen) > 0.5 else SAME_PLACE
            ):
                return False
        if seen.covered < 0.5:
            return True
        buried = any(card.resembles(seen) > 0.1 for card in self.cards)
        return not buried and arrived and self._under_newcomer(look, outline)

    def _still_there(self, look: Look, card: Laid, seen: Sighting, since: float) -> None:
        if (distance := quads.apart(seen.quad, card.quad)) > STILL:
            if card.released and (self._t - since < REST or seen.fingers > FREE):
                self._again = True  # it may be on its way back to a hand
                return
            card.quad, card.free_looks = seen.quad, 0
            if card.released:
                self.outline, self.centre = seen.quad, (self.centre + seen.centre) / 2
                for each in self.cards:
                    each.shifted = True
            elif distance > SAME_PLACE and card.landing and seen.covered < 0.5:
                card.rested_at = since
                card.landing = replace(card.landing, t=since) if distance > 3 * SAME_PLACE else card.landing
        self._seen(card, seen.covered)
        if seen.fingers < FREE or (
            not card.released and (card.resembles(seen) > 0.05 or card.looks.belief.confidence < 0.9)
        ):
            card.looks.add(seen)
        card.free_looks = card.free_looks + 1 if seen.fingers < FREE else 0
        rested = self._t - card.rested_at
        alone = card.free_looks > 1
        if alone and not card.released and card.landing:
            # A card held by its very edge shows no fingers, but the hand that brought it is still beside it.
            alone = rested > BESIDE or not self._table.arms.beside(look, seen.quad, card.landing.seat)
        if not card.released and (alone or (rested > HELD_DOWN and not self._may_hover(seen.quad))):
            self._release(card)
        if alone and card is self.cards[-1]:
            self._table.motion.accept(seen.quad)
            self._top_looked_like.remember(
                self._table.motion, self._table.motion.region(seen.centre, 0.5 * self.height)
            )
        self._again |= card.free_looks == 1
        self._tell(card)

    def _may_hover(self, quad: Quad) -> bool:
        return self._offset(quad) > SQUARELY or quads.height(quad) > LIFTED * self.height

    def _release(self, card: Laid) -> None:
        """Held cards that it now covers were either laid just before it, or never laid."""
        for under in self.cards.held:
            if card in self.cards.above(under) and under.landing and card.landing:
                outlived = under.seen_at > card.rested_at + REST and quads.overlap(under.quad, card.quad) < MOSTLY
                if outlived or (
                    under.told and card.rested_at - under.seen_at < ALONE and card.rested_at - under.rested_at > REST
                ):
                    under.released, under.landing = (
                        True,
                        replace(under.landing, seat_sure=under.landing.seat_sure and under.free_looks > 0),
                    )
                    self._tell(under)
                else:
                    self._retract([under])
                card.landing = replace(card.landing, gap=card.landing.gap or not (under.released and under.free_looks))
        card.released, self._doubt = True, False
        self.outline, self.centre = card.quad, 0.8 * self.centre + 0.2 * quads.centre(card.quad)
        self.height += 0.3 * (quads.height(card.quad) - self.height)

    def _tell(self, card: Laid) -> None:
        if card.landing is None or not (
            card.told or card.released or (self._t - card.rested_at >= REST and not self._may_hover(card.quad))
        ):
            return
        was, now = card.landing, replace(card.landing, reading=reading(card.looks.belief), released=card.released)
        surer = now.released and abs(now.reading.confidence - was.reading.confidence) > 0.004
        if not card.told or surer or (now.released, now.reading.card) != (was.released, was.reading.card):
            card.landing, card.told = now, True
            self._changes.append(now)

    def _landed(self, look: Look, seen: Sighting, since: float) -> None:
        table = self._table
        t, origin = self._trail.flight(
            seen.quad, since, self._last_without, [card.quad for card in self.cards[-SHOWING:] + self._neighbours()]
        )
        points = quads.spots(seen.quad, 1.1)
        grip = look.hands_at(points) @ (points - seen.centre) / self.height / len(points) * (self._t - t < ALONE)
        hovering = [
            card.landing.seat
            for card in self._hovered + self.cards.held
            if card.landing and card.seen_at > self._last_without
        ]
        clues = Clues(min(t, self._last_without), t, origin, grip, hovering)
        arrival, side = table.arms.card(seen.quad, clues), table.from_side(self.number, t)
        passed_over = self._unread is not None and quads.apart(self._unread, seen.quad) > 0.3
        gap = self._doubt or passed_over or t - self._in_view > OUT_OF_SIGHT
        landing = Landed(
            next(table.numbers), t, self.number, reading(seen.belief), arrival.seat, arrival.sure, side, False, gap
        )
        card = Laid(seen.quad, Looks(seen), landing, released=False, rested_at=since, contested=arrival.contested)
        over = [held for held in self.cards.held if held.rested_at > since or seen.covered > 0.5]
        self.cards.insert(len(self.cards) - len(over), card)
        self._touch.card_landed()
        self._still_there(look, card, seen, since)

    def _revealed(self, seen: Sighting, top: Laid, over: Landed) -> None:
        """An empty hand has taken the top card, and under it lies one that was never seen: the two came at once."""
        seat = self._table.arms.opposite(over.seat)
        landing = Landed(
            next(self._table.numbers), over.t - REST, self.number, reading(seen.belief), seat, False, gap=True
        )
        self.cards[-1] = Laid(seen.quad, Looks(seen), landing, told=True, rested_at=self._t, seen_at=self._t)
        self.outline, self._in_view = seen.quad, self._t
        self._changes += [replace(over, gap=True), landing, Lifted(top.gripped_at, self.number, self._touch.seat)]

    def _retract(self, cards: list[Laid]) -> None:
        for card in cards:
            if not card.released:
                self.cards.remove(card)
                self._hovered = [card]
                if card.told and card.landing:
                    self._changes.append(Retracted(card.landing.id, self._t))

    def _follow_held(self, look: Look, faces: list[Outline]) -> None:
        for card in self.cards.held:
            self._again = True
            hidden = look.hand_on(card.quad) > 0.15 or any(
                quads.overlap(face.quad, card.quad) > 0.3 and not ((there := self.cards.at(face.quad)) and there.released) for face in faces
            )  # fmt: skip
            if self._t - card.seen_at > WITHDRAWN and not hidden and not self.cards.above(card):
                self._retract([card])

    def _uncovered(self, look: Look, card: Laid, seen: Sighting, since: float) -> None:
        """A card that was under others may show whole again."""
        above = [over for over in self.cards.above(card) if over.released]
        if card.resembles(seen) < 0.6 or seen.covered > 0.6 or self._top_looked_like.change(self._table.motion) < 0.03:
            return
        in_the_way = (
            any(self._t - held.seen_at < REST for held in self.cards.held) or look.hand_on(above[-1].quad) > 0.15
        )
        if self._t - since < REST or seen.fingers > 2 * FREE or in_the_way:
            self._again = True
            return
        # The card above may lie so far aside that it never covered much of this one.
        if (still := look.read(Outline(above[-1].quad, 1, 0, 0), self._table.mirrored)) and above[-1].resembles(
            still
        ) > 0.5:
            return
        # Cards go back one at a time, in a hand. Anything else is the pile being pushed, or a misread.
        if len(above) > 1 + (self._t - self._in_view > OUT_OF_SIGHT) or self._touch.last < self._in_view - OUT_OF_SIGHT:
            return
        self._retract(self.cards.held)
        for over in above:
            self.cards.remove(over)
            self._changes.append(
                Lifted(max(self._touch.last, self._t - OUT_OF_SIGHT / 2), self.number, self._touch.seat)
            )
        card.quad = self.outline = seen.quad
        self._still_there(look, card, seen, self._t)

    def _notice_bare(self, look: Look, faces: list[Outline]) -> None:
        motion = self._table.motion
        bare = self.cards.top and not faces and look.hand_on(self.outline, 1.1) < 0.15
        calm = bare and motion.stirred(motion.region(self.centre, 0.4 * self.height), self._t - 0.1) < 0.15
        # If the place looks as it did, it is only the locator that has lost the card.
        if calm and self._top_looked_like.change(motion) > 0.2:
            self.missing_since = self.missing_since or self._t
        else:
            self.missing_since = None
        self._again |= bool(bare) and (not calm or self.missing_since is not None)


def _plain(seen: Sighting) -> bool:
    """Whether a sighting is so clear that its outline must be right."""
    return seen.face > 0.95 and seen.covered < 0.4 and seen.belief.ranks.max() > 0.99
