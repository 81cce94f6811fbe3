"""Watching one centre pile: cards that land on it and leave it, and hands that come down on it."""

from dataclasses import replace

import numpy as np

from tablecam.changes import Change, Cleared, Lifted, Touched
from tablecam.picture import Quad
from tablecam.table import dead_heat
from tablecam.table.look import Look
from tablecam.table.motion import Patch
from tablecam.table.newcomer import OUT_OF_SIGHT, Newcomers, Surroundings
from tablecam.table.search import FREE
from tablecam.table.shot import Shot
from tablecam.table.stack import MOSTLY, REST, SAME_PLACE, STILL, Laid, Stack
from tablecam.table.touch import SHADOW, Touch
from tablecam.table.trail import Trail
from tablecam.vision import quads
from tablecam.vision.locator import Outline
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

FASTEST = 0.03
"""Seconds between looks at the least, so that a fast camera costs no more than an ordinary one."""
LEISURELY = 0.06
"""The same while no card is on its way."""
REREAD = 0.12
"""Seconds between readings of a known card that a hand is on."""
ON_THE_PILE = 0.85
"""Card heights from a pile's centre within which a card belongs to it."""
BETWEEN = 1.7
"""A card is between two piles unless the other is this many times as far from it."""
SQUARELY, LIFTED = 0.4, 1.05
"""A held card that is further from the centre than this, or looks this much too large, may well be hovering."""
BESIDE = 0.9
"""Seconds at rest after which a card with no fingers on it is laid, though its player's hand is next to it."""
HELD_DOWN = 1.5
"""Seconds without moving after which a card counts as laid though fingers are still on it. Nobody hovers so still."""
WITHDRAWN = 0.12
"""Seconds for which a held card must be missing from its place, with nothing in the way."""
STUBBORN = 0.8
"""Seconds after which a buried card that lies on top in plain view is the top, however it got there."""
EMPTY = 0.45
"""Seconds for which a pile's place must be seen bare before it counts as gathered."""
HAND = 0.12
"""The share of a card under a hand that holds it."""


class Pile:
    def __init__(self, number: int, reader: Reader, table: Surroundings, quad: Quad, t: float) -> None:
        self.number, self._reader, self._table, self._motion = number, reader, table, table.motion
        self.cards: Stack = table.stacks[number]
        self.centre, self.height, self.outline = quads.centre(quad), quads.height(quad), quad
        self.others: list[Pile] = []
        self.missing_since: float | None = None
        self._new = Newcomers(number, self.cards, table, t)
        self._touch = Touch(table.motion, table.arms, t)
        self._looked_like, self._top_looked_like = Patch(0.012), Patch(0.03)
        self._t = self._read = t
        self._hand = 0.0
        self.busy = False
        """A card is landing, or seems to be."""
        self._again = True
        """Whether to look at the next frame even if nothing changes."""

    @property
    def in_plain_view(self) -> bool:
        return bool(self.cards) and self._new.in_view == self._t and self._hand < FREE and not self.cards.held

    @property
    def under_a_hand(self) -> bool:
        """A hand that rests on a pile may be hiding a card."""
        return self._hand > 3 * HAND and self._t - self._new.in_view > REREAD

    def is_gone(self, t: float) -> bool:
        return self.missing_since is not None and t - self.missing_since > EMPTY

    def lose_sight(self) -> None:
        self._new.doubt, self._new.trail, self._again, self.missing_since = True, Trail(), True, None

    def move_to(self, quad: Quad) -> None:
        self.centre, self.height, self.outline = quads.centre(quad), quads.height(quad), quad
        self.missing_since, self._again, self.cards[-1].quad = None, True, quad
        for card in self.cards:
            card.shifted = True

    def clear(self) -> list[Change]:
        self.cards.clear()
        self.missing_since = None
        return [Cleared(self._touch.last, self.number, self._touch.seat)]

    def watch(self, shot: Shot) -> list[Change]:
        before = self._t
        if shot.t - before < (FASTEST if self.busy or self._again else LEISURELY):
            return []
        self._t, self.cards.news = shot.t, []
        if not (self._again or self._looked_like.changed(self._motion)):
            self._new.in_view = shot.t if self._new.in_view == before else self._new.in_view
            if self.in_plain_view:
                self.cards[-1].looked = self._motion.picture
            elif self._hand > HAND:
                self._feel(before)  # a hand that has stopped dead changes nothing either
            return self.cards.news
        self._again = False
        self._looked_like.remember(self._motion, self._motion.region(self.centre, 0.62 * self.height))
        look = Look.at(self._reader, shot, self.centre, self.height)
        self._hand = look.hand_on(self.outline)
        faces, trail = self._faces(look), self._new.trail
        trail.add(
            shot.t,
            [each.quad for each in look.outlines if each.back < 0.5 < each.score and self._offset(each.quad) < 1],
        )
        for face, since in zip(faces, trail.rests(shot.t, [face.quad for face in faces]), strict=True):
            if self._worth_reading(look, face, since):
                self._read_face(look, face, since)
        self._follow_held(look, faces)
        self._notice_bare(look, faces)
        self._notice_strange(before)
        self.busy = bool(self.cards.held) or any(face.score > 0.7 and not self.cards.at(face.quad) for face in faces)
        self._feel(before)
        return self.cards.news

    def _offset(self, quad: Quad) -> float:
        return float(np.hypot(*(self.centre - quads.centre(quad)))) / self.height

    def _shared_with(self, quad: Quad) -> int | None:
        """The next pile, if a card lies so far towards it that it may have been meant for either."""
        return next((pile.number for pile in self.others if pile._offset(quad) < BETWEEN * self._offset(quad)), None)

    def _may_hover(self, quad: Quad) -> bool:
        return self._offset(quad) > SQUARELY or quads.height(quad) > LIFTED * self.height

    def _faces(self, look: Look) -> list[Outline]:
        """The face-up cards that show on this pile, the lowest first."""
        faces: list[Outline] = []
        for outline in look.outlines:
            mine = self._offset(outline.quad) < min(
                [ON_THE_PILE, *(pile._offset(outline.quad) for pile in self.others)]
            )
            card_like = (
                outline.score > 0.25 and outline.back < 0.5 and 0.7 < quads.height(outline.quad) / self.height < 1.35
            )
            if mine and card_like and all(quads.overlap(outline.quad, better.quad) < MOSTLY for better in faces):
                faces.append(outline)
        return sorted(faces, key=lambda face: -face.covered)

    def _worth_reading(self, look: Look, outline: Outline, since: float) -> bool:
        there, lately = self.cards.at(outline.quad), self._t - self._read < REREAD
        gripped = look.hand_on(outline.quad) > HAND
        if there and there is self.cards.top:
            change = self._top_looked_like.change(self._motion)
            if outline.covered > 0.5 or gripped or change < 0.03:
                self._seen(there, outline.covered * (change >= 0.03 or bool(self.cards.held)), for_sure=change < 0.1)
                return gripped and outline.covered <= 0.5 and not lately
            if lately and change < 0.1 and there.free_looks > 1:
                self._again = True
                return False
        elif there and not there.released and gripped and lately and (there.told or self._may_hover(there.quad)):
            self._seen(there, outline.covered)
            return False
        elif outline.covered > 0.6 and (there.released if there else not self._new.under_newer(look, outline)):
            return False
        elif (there is None and lately and look.hand_on(outline.quad) > 4 * HAND) or (
            there is None and since == self._t and not self._new.trail.slow(outline.quad)
        ):
            self._again = True
            return False
        return True

    def _read_face(self, look: Look, outline: Outline, since: float) -> None:
        self._read, seen = self._t, look.read(outline, self._table.mirrored)
        plain = seen and seen.face > 0.95 and seen.covered < 0.4 and seen.belief.ranks.max() > 0.99
        if not plain and self._hand < FREE and outline.covered < 0.5 and since < self._t:
            seen = look.read_hard(outline, self._table.mirrored)
        if seen is None or not seen.face_up:
            return
        known = self.cards.recognise(seen, self._hand < FREE and self._top_looked_like.change(self._motion) > 0.08)
        if known and (known is self.cards.top or not known.released):
            self._still_there(look, known, seen, since)
        elif known:
            self._uncovered(look, known, seen, since)
        elif (arrived := self._new.arrived(look, outline, seen, since)) is None:
            return
        elif self._new.convincing(outline, seen, self._t - since):
            card = self._new.admit(look, seen, arrived, self._t, self._touch, self._shared_with(seen.quad))
            self._still_there(look, card, seen, arrived)
        else:
            self._again = True
            card_like = seen.face > 0.95 and seen.fingers < 0.4 and seen.covered < 0.3
            if card_like and self._t - since > 2 * REST and not self._may_hover(seen.quad):
                self._new.unread = seen.quad

    def _seen(self, card: Laid, covered: float, for_sure: bool = True) -> None:
        card.seen_at = self._t
        if for_sure and covered < 0.5 and (card.released or card.told):
            self._new.in_view, self._new.unread = self._t, None
        if for_sure and covered < 0.35:
            missing = [over for over in self.cards.above(card) if over.seen_at < self._t - FASTEST]
            gone = [
                over
                for over in missing
                if quads.overlap(over.quad, card.quad) > 0.15 and quads.apart(over.quad, card.quad) > 2 * SAME_PLACE
            ]
            self.cards.retract(gone, self._t)

    def _still_there(self, look: Look, card: Laid, seen: Sighting, since: float) -> None:
        if quads.apart(seen.quad, card.quad) > STILL and not self._moved(card, seen, since):
            return
        self._seen(card, seen.covered)
        same, in_full_view = card.resembles(seen), seen.fingers < FREE and seen.covered < 0.5
        if in_full_view or (not card.released and (same > 0.3 or card.looks.belief.confidence < 0.9)):
            card.looks.add(seen)
        card.free_looks = card.free_looks + 1 if seen.fingers < FREE else 0
        if not card.released and (card.clear or card.free_looks):
            self._touch.card_landed()
        rested, alone = self._t - card.rested_at, card.free_looks > 1
        card.carried |= rested > REST and seen.fingers > HAND
        if alone and not card.released and card.landing:
            # A card held by its very edge shows no fingers, but the hand that brought it is still beside it.
            alone = rested > BESIDE or not self._table.arms.beside(look, seen.quad, card.landing.seat)
        if not card.released and (alone or (rested > HELD_DOWN and not self._may_hover(seen.quad))):
            self.cards.release(card, self._t)
            self._new.doubt = False
            dead_heat.reconsider(card, self.number, self._table, self._touch)
            self.outline, self.centre = card.quad, 0.8 * self.centre + 0.2 * seen.centre
            self.height += 0.3 * (seen.height - self.height)
        if alone and card is self.cards[-1]:
            card.looked = self._motion.picture
            self._motion.accept(seen.quad)
            self._top_looked_like.remember(self._motion, self._motion.region(seen.centre, 0.5 * self.height))
        self._again |= card.free_looks == 1
        if card.told or card.released or (rested >= REST and not self._may_hover(card.quad)):
            self.cards.tell(card)

    def _moved(self, card: Laid, seen: Sighting, since: float) -> bool:
        """Follow a known card to a new place, unless it may be on its way back to a hand."""
        distance = quads.apart(seen.quad, card.quad)
        if card.released:
            if self._t - since < REST or seen.fingers > FREE:
                self._again = True
                return False
            self.outline, self.centre = seen.quad, (self.centre + seen.centre) / 2
            for each in self.cards:
                each.shifted = True
        elif distance > SAME_PLACE and card.landing and seen.covered < 0.5:
            card.rested_at = since
            if distance > 3 * SAME_PLACE and not card.told:
                card.landing = replace(card.landing, t=since)
        card.quad, card.free_looks = seen.quad, 0
        return True

    def _uncovered(self, look: Look, card: Laid, seen: Sighting, since: float) -> None:
        """A card that was under others may show whole again."""
        above = [over for over in self.cards.above(card) if over.released]
        unread = (
            card.looks.belief.confidence < 0.9 and seen.belief.confidence > 0.9 and card is self.cards.under(above[0])
        )
        if (
            not (unread or card.resembles(seen) > 0.6)
            or seen.covered > 0.6
            or not self._top_looked_like.changed(self._motion)
        ):
            return
        in_the_way = (
            any(self._t - held.seen_at < REST for held in self.cards.held) or look.hand_on(above[-1].quad) > HAND
        )
        if self._t - since < REST or seen.fingers > 2 * FREE or in_the_way:
            self._again = True
            return
        # The card above may lie so far aside that it never covered much of this one.
        still = look.read(Outline(above[-1].quad, 1, 0, 0), self._table.mirrored)
        if still and above[-1].resembles(still) > 0.5:
            return
        # Cards go back one at a time, in a hand. Anything else is the pile being pushed, or a miss of ours.
        if len(above) > 1 or self._touch.last < self._new.in_view - OUT_OF_SIGHT:
            self._again = True
            if self._t - since > STUBBORN:
                self.cards.remove(card)
                self._new.doubt = True
            return
        self.cards.retract(self.cards.held, self._t)
        self.cards.remove(above[0])
        self.cards.news.append(Lifted(max(self._touch.last, self._t - OUT_OF_SIGHT / 2), self.number, self._touch.seat))
        card.quad = self.outline = seen.quad
        self._still_there(look, card, seen, self._t)

    def _follow_held(self, look: Look, faces: list[Outline]) -> None:
        for card in self.cards.held:
            self._again = True
            if self._t - card.seen_at > WITHDRAWN and look.hand_on(card.quad) < HAND and not self.cards.above(card):
                newer = [face for face in faces if not self.cards.settled_at(face.quad)]
                if all(quads.overlap(face.quad, card.quad) < 0.3 for face in newer):
                    self.cards.retract([card], self._t)

    def _notice_bare(self, look: Look, faces: list[Outline]) -> None:
        motion = self._motion
        bare = self.cards.top is not None and not faces and look.hand_on(self.outline, 1.1) < HAND
        calm = bare and motion.stirred(motion.region(self.centre, 0.4 * self.height), self._t - 0.1) < 0.15
        # If the place looks as it did, it is only the locator that has lost the card.
        missing = calm and self._top_looked_like.change(motion) > 0.2
        self.missing_since = (self.missing_since or self._t) if missing else None
        self._again |= missing or (bare and not calm)

    def _notice_strange(self, before: float) -> None:
        """A pile that lies still in plain view, and looks different, has a card on it that was not found."""
        motion, unexplained = self._motion, self._new.in_view < before and not self.cards.held and self._hand < FREE / 2
        if unexplained and self.cards and self._top_looked_like.change(motion) > 0.1:
            calm = motion.stirred(motion.region(self.centre, 0.5 * self.height), self._t - REREAD) < 0.05
            self._new.doubt |= calm
            self._again |= not calm

    def _feel(self, before: float) -> None:
        # Not every hand is known for one, so anything counts that hides the top card and is no card.
        hidden = self._hand if self.busy else max(self._hand, self._motion.hidden(self.outline) - SHADOW)
        touched = self._touch.feel(hidden, self.outline, before, self._t)
        if touched is not None and self.cards and not self.cards.landing:
            self.cards.news.append(Touched(touched, self.number, self._touch.seat))
        self._again |= self._touch.undecided
