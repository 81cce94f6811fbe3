"""Follows every card that is uppermost anywhere on the table, for games, `read` and calibration alike."""

import math
from collections.abc import Iterator

import numpy as np

from tablecam.measurements import Gone
from tablecam.table.arrival import Arrivals
from tablecam.table.hands import Hands
from tablecam.table.look import Look, Seen
from tablecam.table.plane import HEIGHT, WIDTH, card_at
from tablecam.table.track import CERTAIN, GLIMPSED, IN_PLACE, MIXED_PRINT, OTHER_PRINT, SAME_PRINT, STILL, Track, middle
from tablecam.table.visits import FREE, LEAVES
from tablecam.vision import quads
from tablecam.vision.locator import Outline
from tablecam.vision.sighting import Sighting

OVER = 0.25
"""The share of a card that another must cover to be on the same pile."""
BURIED = 0.75
"""Outlines that the locator takes for covered more surely than this are not read, if it found what covers them."""
UPPERMOST, PLAINLY_UPPERMOST = 0.5, 0.1
NEWER, LEGIBLE = 0.4, 0.95
PUSHED = 0.9
"""Card heights by which a card can move between two looks and still be followed."""
FORGOTTEN = 0.4
"""Seconds after which a card that never lay still is no longer waited for, if no hand hides its place."""
OUT_OF_SIGHT = 1.5
"""Seconds for which a card that was lost, and not covered, can still turn out never to have left."""
GONE_AFTER = 0.4, 2.0
"""Seconds for which a lying card's place must be in plain view without it; and where an arm may half be seen there."""
PLAINLY_A_HAND = 0.75
"""On a veined table the locator can take half of a bare place for a hand."""
WENT_BACK = -3.0
"""The log odds of rest for a card that was never let go, once the one beneath it shows again."""
ESCORTED = 1.0
"""Seconds after a landing for which anything new at a card is taken for the hand that brought it."""
GRIPPING = 0.15
"""Seconds after a landing for which the fingers at a card are those that brought it."""
TRY_AGAIN = 0.25
"""Seconds between harder looks at an outline that seems wrong."""
BUSY = 4
"""With so many piles on the table, a card that is held far from all of them is in a fan."""
OUTSIDE = 0.12
"""The share of a card and its surroundings that is room enough for fingers."""
SLIGHT = 0.1
REMEMBERED = 30


class Tracker:
    def __init__(self, numbers: Iterator[int], hands: Hands, arrivals: Arrivals) -> None:
        self._numbers, self._hands, self._arrivals = numbers, hands, arrivals
        self._tried_again = -math.inf
        self.tracks: list[Track] = []
        self.hidden: list[Track] = []
        """Cards that have been covered or lost, and may show again."""
        self.ended: list[tuple[Track, Gone]] = []
        """Since they were last taken from here."""

    @property
    def lying(self) -> list[Track]:
        return [track for track in self.tracks if track.lying]

    def see(self, look: Look, t: float) -> None:
        self.hidden = [track for track in self.hidden if t < track.forgotten]
        wanted = [each for each in look.outlines if not (_buried(each, look.outlines) or self._known(each, t))]
        sightings = [seen for each in wanted for seen in self._read(look, each, t)]
        taken: list[Sighting] = []
        for seen in sorted(sightings, key=lambda seen: self._depth(seen.card, t)) if len(sightings) > 1 else sightings:
            free = all(quads.overlap(seen.card.quad, other.quad) < OVER for other in taken)
            if free and (track := self._track_of(seen, t)):
                self._update(track, seen, t)
                taken.append(seen.card)
        for track in list(self.tracks):
            if track.seen < t and not track.settled and look.shows(track.quad):
                self._miss(track, look, t)

    def bury(self) -> None:
        """End the tracks that a later card has come to lie on."""
        for top in self.lying:
            for track in self._overlapping(top) if top in self.tracks else ():
                if track.since < top.since and track.seen < top.seen:
                    self._end(track, top.since, covered=top.new)

    def _depth(self, seen: Sighting, t: float) -> float:
        """Of two cards that overlap, the one that is new is more likely on top than one that lay there before."""
        older = self._match(seen, self.tracks, t) or self._match(seen, self.hidden, t)
        covered = older is not None and any(other.since > older.since for other in self._overlapping(older))
        return seen.covered - max(seen.face, seen.back) + NEWER * (covered - (older is None and _legible(seen)))

    def _known(self, outline: Outline, t: float) -> bool:
        """Whether it is of a card that need not be read again. A back has nothing to read."""
        for track in self._near(middle(outline.quad), self.tracks):
            if quads.apart(outline.quad, track.quad) < 1.5 * STILL:
                if track.lying and not track.face_up and outline.back > 0.8 and len(self._overlapping(track)) == 0:
                    track.seen, track.settled, track.missing_since = t, True, None
                if track.settled or track.read_at == t:
                    return True
        return False

    def _read(self, look: Look, outline: Outline, t: float) -> list[Seen]:
        if self._can_wait(look, outline):
            return []
        seen = look.read(outline, [each.best for each in self._near(middle(outline.quad), self.tracks) if each.best])
        if seen and seen.too_large and (beside := self._beside(look, outline, seen)):
            return [beside]
        doubtful = seen and seen.held < 0.5 and seen.card.face_up and (seen.too_large or not _legible(seen.card))
        if doubtful and outline.covered < UPPERMOST and t - self._tried_again > TRY_AGAIN:
            self._tried_again = t
            if better := [each for each in look.read_again(outline) if _legible(each.card)]:
                return better
        return [seen] if seen else []

    def _beside(self, look: Look, outline: Outline, both: Seen) -> Seen | None:
        """White on white, a card that lands a little off the last is outlined with it, and read by the old index.
        The middle of both then lies halfway between theirs."""
        seen = both.card
        for old in self._overlapping(seen, 1 - OVER):
            shift = seen.centre - old.centre
            # In a hand, a card that reads well may seem large because it is in the air.
            misread = both.held < 0.5 or not _legible(seen) or old.agrees(seen) > SAME_PRINT
            if old.lying and old.face_up and misread and math.hypot(*shift) > STILL * HEIGHT / 3:
                axes = quads.axes(seen.quad)
                new = look.read(outline.at(card_at(seen.centre + shift, axes / np.linalg.norm(axes, axis=1)[:, None])))
                known = new and any(each.agrees(new.card) > SAME_PRINT for each in (old, *self.hidden))
                return new if new and _legible(new.card) and not known else None
        return None

    def _can_wait(self, look: Look, outline: Outline) -> bool:
        """Whether it is under fingers, and either a card in a hand or most likely one that has been read already."""
        lying = self.lying
        near = self._near(middle(outline.quad), lying, 1.2 * HEIGHT)
        if near and not any(quads.apart(outline.quad, track.quad) < STILL / 3 for track in near):
            return False
        return (bool(near) or len(lying) >= BUSY) and look.hidden(outline.quad) > OVER / 3

    def _track_of(self, sighted: Seen, t: float) -> Track | None:
        """The track that a sighting goes on or begins. None if it is of no uppermost card."""
        seen, under = sighted.card, self._overlapping(sighted.card)
        track = self._match(seen, self.tracks, t) or self._match(seen, self.hidden, t)
        if track and track.lying and any(other.since > track.since for other in under):
            track = self._flown_in(seen, t) or track
        if track is None:
            doubted = not _legible(seen) and any(other.settled and other.lying for other in under)
            return None if doubted else self._begin(seen, t, under)
        if (
            track.lying
            and track.face_up
            and (sighted.too_large or track.agrees(seen) < SAME_PRINT < track.belief.confidence)
        ):
            return None  # another card may lie there too
        under = [other for other in under if other is not track]
        over = [other for other in under if other.since > track.since]
        lain_on = any(other.lying for other in over)
        if not track.lying and (track.stopped or lain_on) and track.left_for(seen):
            laid = self._begin(seen, t, under)  # it was held ready, and now comes down
            if track.agrees(seen) > LEGIBLE and abs(laid.at - track.at) > IN_PLACE:
                laid.path, laid.waited = [(t - FORGOTTEN / 4, track.at)], track.bearing
                laid.after = max(laid.after, track.seen)
            return laid
        stuck_out = all(not other.new and other.first < track.first and other.seen < t for other in over)
        if over and stuck_out and seen.covered < UPPERMOST:
            self._never_left(track, over, t)
        elif lain_on or (track.lying and track not in self.tracks):
            shows = seen.covered <= UPPERMOST and not any(other.settled for other in over)
            return self._show_again(track, t, over) if shows else None
        elif seen.covered > UPPERMOST and (over or track.lying) and not self._has_a_neighbour(track):
            if track.outlasts(t, seen) and track not in self.tracks:
                self.ended.append((track, Gone(track.number, round(track.seen, 3))))
            return None
        else:
            surer = [other for other in over if other.seen < t and (track.lying or track.odds > other.odds)]
            self._never_left(track, surer, t)
        return track

    def _flown_in(self, seen: Sighting, t: float) -> Track | None:
        """With two decks, a card can land where its twin lies covered. It is known by having been seen to come."""
        at = middle(seen.quad)
        flying = [each for each in self.tracks if each.new and not each.lying and t - each.seen < FORGOTTEN]
        coming = [each for each in self._near(at, flying, 1.5 * HEIGHT) if abs(each.path[0][1] - at) > WIDTH / 2]
        return next((each for each in coming if seen.face_up and each.agrees(seen) > SAME_PRINT), None)

    def _update(self, track: Track, sighted: Seen, t: float) -> None:
        seen, arriving = sighted.card, track.new and not track.lying
        held = max(sighted.held, arriving and self._reaches_in(sighted))
        escortable = held < 1 and track.odds < CERTAIN and track.face_up and t < track.since + ESCORTED
        if escortable:
            near = self._near(track.at, [*self.tracks, *self.hidden], 1.5 * HEIGHT)
            lately = [other for other in near if len(other.path) > 1 and other.since > track.since - OUT_OF_SIGHT]
            held = max(held, self._arrivals.escorted(track, [other for other in lately if other is not track]))
        odds, twice = track.odds, t - track.read_at < FORGOTTEN / 2
        moved = track.see(t, seen, held, sighted.aloft)
        track.held, track.cut = sighted.held, sighted.cut
        if track.lying and held < FREE and seen.covered < PLAINLY_UPPERMOST:
            # What was only held over it has gone, and if that comes back it comes anew.
            over = self._near(track.at, self.hidden, WIDTH / 2)
            self.hidden = [each for each in self.hidden if each.lying or each not in over]
        if arriving and moved and track.after > -math.inf:  # it may have been first seen over another pile
            track.after = max([track.after, *(each.seen for each in self._overlapping(track) if each.lying)])
        if arriving and (moved or track.lying or len(track.path) == 1):
            self._arrivals.date(track)
        if arriving and t < track.since + GRIPPING:
            track.grip += sighted.grip
        # More looks at an unchanged picture are of use only while they add to the odds.
        confirmed = twice or not track.face_up or (track.lying and seen.covered < PLAINLY_UPPERMOST)
        steady = len(track.path) > 1 and not (moved or escortable) and abs(track.odds - odds) < SLIGHT
        track.settled = confirmed and steady

    def _reaches_in(self, sighted: Seen) -> bool:
        """Whether it is further out of the picture than the piles by it, so that a hand may hold it from out there."""
        near = self._near(middle(sighted.card.quad), self.lying, 1.2 * HEIGHT) if sighted.cut > OUTSIDE else []
        cuts = [each.cut for each in near if each.face_up]
        return sighted.card.face_up and bool(cuts) and sighted.cut > max(cuts) + OUTSIDE

    def _never_left(self, track: Track, over: list[Track], t: float) -> None:
        """A card is just where it was, so what showed over it was only held there, or stuck out from beneath it."""
        if track not in self.tracks:
            self.hidden.remove(track)
            self.tracks.append(track)
        for other in over:
            other.odds = min(other.odds, WENT_BACK)
            self._end(other, t)

    def _begin(self, seen: Sighting, t: float, under: list[Track]) -> Track:
        track = Track(next(self._numbers), seen.quad, t, t, seen.face_up)
        track.after = max((other.seen for other in under), default=-math.inf)
        self._arrivals.begin(track)
        self.tracks.append(track)
        return track

    def _show_again(self, earlier: Track, t: float, over: list[Track]) -> Track:
        """A card that another had come to lie on is uppermost, where it was before."""
        if earlier in self.tracks:
            self._end(earlier, min(other.since for other in over))
        self.hidden.remove(earlier)
        again = earlier.again(next(self._numbers), t)
        again.after = max((other.seen for other in over), default=t)
        self.tracks.append(again)
        return again

    def _match(self, seen: Sighting, tracks: list[Track], t: float) -> Track | None:
        def fit(track: Track) -> float:
            apart = quads.apart(seen.quad, track.quad)
            if apart < 1.5 * STILL and abs(track.at - track.rest) < 3 * STILL * HEIGHT:
                agrees = track.agrees(seen)
                # What sticks out of a covered card is read along with part of the one on it.
                covered = SAME_PRINT if _legible(seen) else MIXED_PRINT
                # Two plain readings that differ are of two cards, however like their suits are.
                doubtful = tracks is self.tracks and not (track.lying and _plain(seen) and _plain(track.best))
                return agrees + 1 if agrees > (OTHER_PRINT if doubtful else covered) else 0.0
            followed = tracks is self.tracks and not track.settled and (track.lying or t - track.seen < FORGOTTEN)
            reach = PUSHED if followed and track.face_up and not track.lying else 3 * STILL
            if track.lying and abs(middle(seen.quad) - track.rest) > 3 * STILL * HEIGHT:
                return 0.0
            # A card in flight is blurred, and its first reading may well be wrong.
            enough = OTHER_PRINT * 5 if followed and track.odds <= GLIMPSED and apart < PUSHED / 1.5 else SAME_PRINT
            return agrees if apart < reach and (agrees := track.agrees(seen)) > enough else 0.0

        fits = [(fit(track), track) for track in reversed(self._near(middle(seen.quad), tracks))]
        best, track = max(fits, key=lambda pair: pair[0], default=(0.0, None))
        return track if best else None

    @staticmethod
    def _near(place: complex, tracks: list[Track], reach: float = HEIGHT) -> list[Track]:
        return [track for track in tracks if abs(track.at - place) < reach]

    def _overlapping(self, card: Track | Sighting, least: float = OVER) -> list[Track]:
        near = self._near(card.at if isinstance(card, Track) else middle(card.quad), self.tracks)
        return [other for other in near if other is not card and quads.overlap(card.quad, other.quad) > least]

    def _has_a_neighbour(self, track: Track) -> bool:
        """Whether a card that is known, and is on another pile, lies over an edge of this one."""
        newer = [other for other in self._overlapping(track, 0.02) if other.since > track.since - FORGOTTEN]
        return bool(newer) and not any(quads.overlap(track.quad, other.quad) > OVER for other in newer)

    def _miss(self, track: Track, look: Look, t: float) -> None:
        person, hand = self._hands.over(track.quad), look.hidden(track.quad)
        if not track.lying:
            if t - track.seen > FORGOTTEN * (1 + 3 * (max(person, hand) > OVER)):
                self._end(track, track.seen)
        elif (
            person > OVER
            or hand > PLAINLY_A_HAND
            or any(quads.overlap(each.quad, track.quad) > OVER for each in look.outlines)
        ):
            track.missing_since = None
        elif track.missing_since is None:
            track.missing_since = t
        elif t - track.missing_since > GONE_AFTER[person > LEAVES or hand > OVER]:
            self._end(track, track.seen, bare=True)
            self.hidden = [each for each in self.hidden if abs(each.at - track.at) > HEIGHT / 2]

    def _end(self, track: Track, t: float, bare: bool = False, covered: bool = False) -> None:
        self.tracks.remove(track)
        self.ended.append((track, Gone(track.number, round(t, 3), bare)))
        track.settled, track.forgotten = False, math.inf if covered and track.lying else track.seen + OUT_OF_SIGHT
        self.hidden = [*self.hidden[-REMEMBERED:], track]


def _buried(outline: Outline, outlines: list[Outline]) -> bool:
    return outline.covered > BURIED and (
        outline.score < BURIED
        or any(each.covered < outline.covered and quads.overlap(each.quad, outline.quad) > OVER for each in outlines)
    )


def _legible(seen: Sighting) -> bool:
    return seen.face_up and seen.belief.confidence > LEGIBLE and seen.covered < BURIED


def _plain(seen: Sighting | None) -> bool:
    return seen is not None and max(seen.fingers, seen.covered, 1 - seen.belief.same(seen.belief)) < PLAINLY_UPPERMOST
