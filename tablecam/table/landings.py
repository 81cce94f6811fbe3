"""Cards that come to rest anywhere on the table, in any game or none: the watcher's tracks, each card told once."""

from dataclasses import dataclass, replace

from tablecam.capture.frame import Frame
from tablecam.measurements import TOWARDS, Framing, dot, unit
from tablecam.picture import Quad
from tablecam.rules.cards import JOKER, Card
from tablecam.rules.seats import Seat
from tablecam.table.arrival import BRINGING
from tablecam.table.track import STILL, Track
from tablecam.table.watcher import Watcher
from tablecam.vision import quads
from tablecam.vision.reader import Reader

REST = 0.2
HELD_DOWN = 1.5
"""Seconds after which a card that has not moved is told of, though fingers are still on it."""
UNREAD_AFTER = 1.0
"""Seconds after which a card in plain view is told of though it cannot be read."""
PUSHED = 3.0
"""Seconds within which a card that vanished and then shows elsewhere was only pushed."""
CARRIED = 1.5
"""Card heights from where it was only held, beyond which a card has been played and not pushed."""
SURE = 0.95
SOME_BEARING = 1.0
BY_ARM, PLAIN_ARM = 5.0, 0.4
"""The strength of a bearing from an arm, once that has been seen for so many lengths of the picture."""
REMEMBERED = 120


@dataclass(frozen=True, eq=False)
class Landing:
    t: float
    card: Card | None
    player: Seat | None
    quad: Quad
    """In the pixels of the frame with which it was told."""


class LandingWatcher:
    def __init__(self, reader: Reader, every_card: bool = False) -> None:
        """`every_card` is for learning a deck: it tells of backs too, and of no card while fingers are on it."""
        self._watcher, self._every_card = Watcher(reader), every_card
        self._told: list[Track] = []
        self._framing, self._arms = Framing(0.0), dict[Track, dict[float, complex]]()

    def watch(self, frame: Frame) -> list[Landing]:
        told = self._watcher.watch(replace(frame, may_repeat=True))  # a frozen picture shows its cards as well as any
        self._framing = next((each for each in told if isinstance(each, Framing)), self._framing)
        scene, landings = self._watcher.scene, []
        self._arms = {track: self._arms.get(track, {}) for track in scene.tracker.tracks if track not in self._told}
        for track, arms in self._arms.items():
            arms |= scene.hands.arms(track.quad, max(arms, default=track.since + BRINGING[0]), track.since + HELD_DOWN)
            if self._has_landed(track, frame.t):
                if not any(self._is_again(track, told) for told in self._told):
                    quad = self._watcher.pixels(track.quad)
                    landings.append(Landing(track.since, track.belief.card, self._player(track), quad))
                self._told = [*self._told[-REMEMBERED:], track]
        return landings

    def _player(self, track: Track) -> Seat | None:
        """Nobody's chair is known here, and a dealer's cards come from the side, so the arm counts beside the card."""
        arm = sum(self._arms[track].values(), 0j)
        arm = unit(-arm.conjugate() if self._watcher.scene.mirrored else arm) * BY_ARM * min(1, abs(arm) / PLAIN_ARM)
        way = arm + self._framing.edgewards(track.bearing) * abs(track.bearing)
        return max(TOWARDS, key=lambda seat: dot(TOWARDS[seat], way)) if abs(way) > SOME_BEARING else None

    def _has_landed(self, track: Track, t: float) -> bool:
        rested = track.seen - track.since
        if not (track.face_up or self._every_card) or track.seen < t:
            return False
        if track.belief.card == JOKER and track.face < SURE:
            return False  # any picture on white might be a joker
        if track.lying:
            free = not (self._every_card and track.held > 0.5)
            return free and rested > (REST if _legible(track) else UNREAD_AFTER)
        return rested > HELD_DOWN and _legible(track) and track.resting > 0.5 and not self._every_card

    def _is_again(self, track: Track, told: Track) -> bool:
        """Whether it is a card that was told of already, and has only been pushed or seen anew."""
        apart, same = quads.apart(track.quad, told.quad), told.belief.same(track.belief)
        if track.face_up != told.face_up:
            return False
        # A card that has gone out of focus looks like a joker, or like nothing.
        if apart < 2 * STILL and (
            same > 0.02 or not _legible(track) or (apart < STILL / 2 and track.belief.card == JOKER)
        ):
            return True
        if not told.lying and apart > CARRIED:
            return False
        there = told in self._watcher.scene.tracker.tracks and told.seen > track.since
        return (
            same > 0.3 and not there and (track.since - told.seen < PUSHED or quads.overlap(track.quad, told.quad) > 0)
        )


def _legible(track: Track) -> bool:
    """A card with a letter of two meanings stays unread, however plainly it shows."""
    return bool(track.belief.ranks.max() > SURE or track.belief.letter)
