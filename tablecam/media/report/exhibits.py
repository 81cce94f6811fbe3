"""The evidence for a call: its pile before and after, and a slow replay."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.media.crop import Strip, at_most, jpeg
from tablecam.media.evidence import kept_proof
from tablecam.media.frames import AFTER_CALL, BEFORE_CALL, ClearestFrame, is_due, slow_motion
from tablecam.media.proof import SEARCH_SECONDS, Proof, lies_in_the_stocks
from tablecam.picture import Picture
from tablecam.record.game import RecordedGame
from tablecam.table.view import Polygon
from tablecam.words.errors import BadInputError

WORTH_A_SEEK = 8.0
"""Seconds. A seek goes back to a key frame, which can be this far, so a shorter way is just decoded."""
STILL_SIDE, REPLAY_SIDE = 360, 480
"""Pixels along the longer side."""
PILE_MARGIN, TABLE_MARGIN = 0.8, 0.9
"""Card heights from the centre of one pile, and of each. Little enough to keep out the cards that players hold."""
CARD_MIDDLE = 0.4
ROOMY = 16
"""Up to this many exhibits a minute fit a report at full quality, in under 5 MB. Beyond that, pictures shrink."""


@dataclass(frozen=True)
class Exhibit:
    before: bytes | None = None
    after: bytes | None = None
    poster: bytes | None = None
    """These three are JPEG. Without a poster, phones show a replay as a black box."""
    replay: bytes | None = None
    """H.264 in MP4."""


def find_exhibits(
    game: RecordedGame, calls: Sequence[Call], replay: bool = True, done: Callable[[float], None] = lambda share: None
) -> dict[int, Exhibit]:
    """By call id. They come from the video, or where that fails from the pictures that a live record keeps."""
    exhibits = {call.id: Exhibit(*kept_proof(game.folder, call, game.calls)) for call in calls}
    if not (calls and game.video):
        return exhibits
    scale = min(1.0, ROOMY * max(1.0, game.duration / 60) / len(calls)) ** 0.5
    # A game that was killed in its first second has a video file with nothing in it yet.
    with suppress(BadInputError), Video(game.video) as video:
        gatherers = (_Gatherer(game, call, video.size, scale, replay) for call in calls)
        for number, gatherer in enumerate(_gather(video, gatherers)):
            done(number / len(calls))
            if (filmed := gatherer.exhibit()).after:
                exhibits[gatherer.call.id] = filmed
    return exhibits


class _Gatherer:
    """Takes what one call needs from the frames between `start` and `end`."""

    def __init__(self, game: RecordedGame, call: Call, size: tuple[int, int], scale: float, replay: bool) -> None:
        self.call, self._game, self._scale, self._replay = call, game, scale, replay
        self._aim(size)

    def _aim(self, size: tuple[int, int]) -> None:
        game, call, self._size = self._game, self.call, size
        piles = () if lies_in_the_stocks(call) else game.view_at(call.called).piles
        proof = Proof.of(call, game.calls)
        self._wide = Strip.around(piles, size, TABLE_MARGIN) if piles else None
        self._close = [
            Strip.around(_own(piles, each), size, PILE_MARGIN) if piles else None for each in (call, proof.last)
        ]
        self._clearest = ClearestFrame[Frame](proof.before), ClearestFrame[Frame](proof.after)
        self._side = round(STILL_SIDE * self._scale * (1 if piles else 2))
        self._shown: list[Frame] = []
        self.start, self.end = min(proof.before[0], call.t - SEARCH_SECONDS), call.t + SEARCH_SECONDS

    def offer(self, frame: Frame) -> None:
        if frame.t > self.end:
            return  # Where the recording was off, the next frame shows another moment altogether.
        if frame.size != self._size:
            # The picture has turned. The piles are known only in the shape that it had at the call.
            if frame.t > self.call.t:
                return
            self._aim(frame.size)
        for clearest, strip in zip(self._clearest, self._close, strict=True):
            clearest.offer(frame, partial(_card, strip))
        if self._replay and is_due(frame, self._shown) and -BEFORE_CALL <= frame.t - self.call.t <= AFTER_CALL:
            self._shown.append(Frame.of(frame.t, _cut(self._wide, frame, round(REPLAY_SIDE * self._scale))))

    def exhibit(self) -> Exhibit:
        before, after = (each.best for each in self._clearest)
        stills = self._still(before, self._close[0]), self._still(after, self._close[1])
        if not self._shown:
            return Exhibit(*stills)
        # The cap on the rate bounds the size of a noisy video's replays.
        cap = max(10_000, round(70_000 * self._scale**2))
        replay = slow_motion(self._shown, {"crf": "25", "maxrate": str(cap), "bufsize": str(2 * cap)})
        return Exhibit(*stills, self._still(after, self._wide), replay)

    def _still(self, frame: Frame | None, strip: Strip | None) -> bytes | None:
        return jpeg(_cut(strip, frame, self._side)) if frame else None


def _gather(video: Video, gatherers: Iterable[_Gatherer]) -> Iterator[_Gatherer]:
    """Each as soon as it has had its frames. None is held after that, so memory does not grow with their number."""
    waiting = sorted(gatherers, key=lambda each: each.start, reverse=True)
    while waiting:
        active = [waiting.pop()]
        for frame in video.between(active[0].start, math.inf):
            while waiting and waiting[-1].start <= frame.t:
                active.append(waiting.pop())
            for gatherer in active:
                gatherer.offer(frame)
            yield from (each for each in active if each.end < frame.t)
            active = [each for each in active if each.end >= frame.t]
            if not active and (not waiting or waiting[-1].start - frame.t > WORTH_A_SEEK):
                break
        yield from active


def _cut(strip: Strip | None, frame: Frame, side: int) -> Picture:
    return at_most(strip.cut(frame) if strip else frame.picture, side)


def _card(strip: Strip | None, frame: Frame) -> Picture:
    """What tells how clear a frame is."""
    return replace(strip, margin=CARD_MIDDLE).cut(frame) if strip else frame.picture


def _own(piles: tuple[Polygon, ...], call: Call) -> tuple[Polygon, ...]:
    """A call's pile, or all of them if it is about none."""
    return (piles[call.pile : call.pile + 1] if call.pile is not None else ()) or piles
