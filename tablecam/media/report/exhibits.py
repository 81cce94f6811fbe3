"""The evidence for a call: its pile before and after, and a slow replay."""

import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.errors import BadInputError
from tablecam.media.evidence import kept_proof
from tablecam.media.exports.film import Film
from tablecam.media.moment import LEAD, RATE, SLOWER, TAIL
from tablecam.media.proof import LOOK, Proof, lies_in_the_stocks
from tablecam.media.strip import Clearness, at_most, jpeg
from tablecam.record.game import Game
from tablecam.table.view import Outline

WORTH_A_SEEK = 8.0
"""Seconds. A seek goes back to a key frame, which can be this far, so a shorter way is just decoded."""
STILL_SIDE, REPLAY_SIDE = 360, 480
"""Pixels along the longer side."""
PILE_MARGIN, TABLE_MARGIN = 0.3, 0.7
"""Card heights round one pile, and round them all. Little enough to keep out the cards that players hold."""
ROOMY = 16
"""Up to this many exhibits a minute fit a report at full quality, in under 5 MB. Beyond that, pictures shrink."""

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Exhibit:
    before: bytes | None = None
    after: bytes | None = None
    poster: bytes | None = None
    """These three are JPEG. Without a poster, phones show a replay as a black box."""
    replay: bytes | None = None
    """H.264 in MP4."""


def find_exhibits(
    game: Game, calls: Sequence[Call], replay: bool = True, done: Callable[[float], None] = lambda share: None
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

    def __init__(self, game: Game, call: Call, size: tuple[int, int], scale: float, replay: bool) -> None:
        self.call, self._game, self._scale, self._replay = call, game, scale, replay
        self._aim(size)

    def _aim(self, size: tuple[int, int]) -> None:
        game, call, scale, self._size = self._game, self.call, self._scale, size
        piles = game.view_at(call.called).piles
        proof, everything = Proof.of(call, game.calls), lies_in_the_stocks(call)
        own, covered = _own(piles, call), _own(piles, proof.last)
        self._wide = _box(() if everything else piles, TABLE_MARGIN, size)
        self._side = round(STILL_SIDE * scale * (2 if everything else 1))
        self._before = _Clearest(*proof.before, own, everything, size)
        self._after = _Clearest(*proof.after, covered, everything, size)
        self._shown: list[Frame] = []
        self.start, self.end = min(self._before.start, call.t - LOOK), call.t + LOOK

    def offer(self, frame: Frame) -> None:
        if frame.t > self.end:
            return  # Where the recording was off, the next frame shows another moment altogether.
        if frame.size != self._size:
            # The picture has turned. The piles are known only in the shape that it had at the call.
            if frame.t > self.call.t:
                return
            self._aim(frame.size)
        self._before.offer(frame)
        self._after.offer(frame)
        due = not self._shown or frame.t - self._shown[-1].t > 0.75 / RATE
        if self._replay and due and -LEAD <= frame.t - self.call.t <= TAIL:
            picture = at_most(frame.window(*self._wide), round(REPLAY_SIDE * self._scale))
            self._shown.append(Frame.of(frame.t, picture))

    def exhibit(self) -> Exhibit:
        stills = self._before.still(self._side), self._after.still(self._side)
        if not self._shown:
            return Exhibit(*stills)
        return Exhibit(*stills, self._after.still(self._side, self._wide), _replay(self._shown, self._scale))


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


class _Clearest:
    """The frame of a stretch in which the card is stillest and least covered; of an empty stretch, the next."""

    def __init__(self, start: float, end: float, piles: Sequence[Outline], whole: bool, size: tuple[int, int]) -> None:
        self.start, self.end = start, end
        self._card, self._close = _box(piles, -0.1, size), _box(() if whole else piles, PILE_MARGIN, size)
        self._best: tuple[float, Frame] | None = None
        self._clearness = Clearness()

    def offer(self, frame: Frame) -> None:
        if frame.t > self.end and self._best:
            return
        clearness = self._clearness(frame.window(*self._card))
        if frame.t >= self.start and (self._best is None or clearness > self._best[0]):
            self._best = clearness, frame

    def still(self, side: int, box: Box | None = None) -> bytes | None:
        return jpeg(at_most(self._best[1].window(*box or self._close), side)) if self._best else None


def _own(piles: tuple[Outline, ...], call: Call) -> tuple[Outline, ...]:
    """A call's pile, or all of them if it is about none."""
    return (piles[call.pile : call.pile + 1] if call.pile is not None else ()) or piles


def _box(outlines: Sequence[Outline], margin: float, size: tuple[int, int]) -> Box:
    """Even bounds round the outlines, or the whole picture if there are none. The margin is in card heights."""
    if not outlines:
        return 0, 0, *size
    corners = np.concatenate([np.array(outline) for outline in outlines]) * size
    card = np.ptp(np.array(outlines[0]) * size, axis=0).max()
    low, high = corners.min(axis=0), corners.max(axis=0)
    reach = (high - low) / 2 + margin * card
    if margin > 0 and len(outlines) == 1:
        reach[:] = reach.max()
    left, top = np.clip((low + high) / 2 - reach, 0, np.subtract(size, 2)).astype(int) // 2 * 2
    right, bottom = np.clip((low + high) / 2 + reach, (left + 2, top + 2), size).astype(int) // 2 * 2
    return int(left), int(top), int(right), int(bottom)


def _replay(frames: list[Frame], scale: float) -> bytes:
    file = io.BytesIO()
    # The cap on the rate bounds the size of a noisy video's replays.
    cap = max(10_000, round(70_000 * scale**2))
    quality = {"crf": "25", "maxrate": str(cap), "bufsize": str(2 * cap)}
    with Film(file, frames[0].size, RATE / SLOWER, quality) as film:
        for frame in frames:
            film.add(frame, (frame.t - frames[0].t) * SLOWER)
    return file.getvalue()
