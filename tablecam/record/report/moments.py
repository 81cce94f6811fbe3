"""The evidence for a call: its pile before and after, and a slow replay."""

import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.errors import BadInputError
from tablecam.picture import Picture
from tablecam.record import evidence
from tablecam.record.exports.film import Film
from tablecam.record.game import Game
from tablecam.record.strip import at_most, jpeg
from tablecam.referee.calls import Call
from tablecam.table.view import Outline

LEAD, TAIL = 1.2, 0.8
"""Seconds replayed before and after a call: the reach, the landing, and the hand leaving."""
SLOWER = 4
LOOK = 2.0
"""Seconds each way in which to look for a clear view of the pile. Fingers stay on a card for up to 1.5 s."""
IN_FLIGHT = 0.3
"""A card is over its pile for about this long before it rests."""
WORTH_A_SEEK = 8.0
"""Seconds. A seek goes back to a key frame, which can be this far, so a shorter way is just decoded."""
REPLAY_RATE = 30
STILL_SIDE, REPLAY_SIDE = 360, 480
"""Pixels along the longer side."""
PILE_MARGIN, TABLE_MARGIN = 0.3, 0.7
"""Card heights round one pile, and round them all. Little enough to keep out the cards that players hold."""
ROOMY = 16
"""Up to this many moments a minute fit a report at full quality, in under 5 MB. Beyond that, pictures shrink."""

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Moment:
    before: bytes | None = None
    after: bytes | None = None
    poster: bytes | None = None
    """These three are JPEG. Without a poster, phones show a replay as a black box."""
    replay: bytes | None = None
    """H.264 in MP4."""


def find_moments(
    game: Game, calls: Sequence[Call], replay: bool = True, done: Callable[[float], None] = lambda share: None
) -> dict[int, Moment]:
    """By call id. They come from the video, or where that fails from the pictures that a live record keeps."""
    moments = {call.id: _kept(game, call) for call in calls}
    if not (calls and game.video):
        return moments
    scale = min(1.0, ROOMY * max(1.0, game.duration / 60) / len(calls)) ** 0.5
    # A game that was killed in its first second has a video file with nothing in it yet.
    with suppress(BadInputError), Video(game.video) as video:
        gatherers = (_Gatherer(game, call, video.size, scale, replay) for call in calls)
        for number, gatherer in enumerate(_gather(video, gatherers)):
            done(number / len(calls))
            if (filmed := gatherer.moment()).after:
                moments[gatherer.call.id] = filmed
    return moments


def _kept(game: Game, call: Call) -> Moment:
    before, after = evidence.pictures(game.folder, call.id) if game.folder else (None, None)
    return Moment(before.read_bytes() if before else None, after.read_bytes() if after else None)


class _Gatherer:
    """Takes what one call needs from the frames between `start` and `end`."""

    def __init__(self, game: Game, call: Call, size: tuple[int, int], scale: float, replay: bool) -> None:
        self.call, self._game, self._scale, self._replay = call, game, scale, replay
        self._aim(size)

    def _aim(self, size: tuple[int, int]) -> None:
        game, call, scale, self._size = self._game, self.call, self._scale, size
        piles = game.view_at(call.called).piles
        own = (piles[call.pile : call.pile + 1] if call.pile is not None else ()) or piles
        # A stock pile is the evidence for a foul in Spit, and it may lie anywhere.
        everything = call.type == "foul" and game.house_at(call.t).game == "spit"
        self._close = _box(() if everything else own, PILE_MARGIN, size)
        self._wide = _box(() if everything else piles, TABLE_MARGIN, size)
        self._side = round(STILL_SIDE * scale * (2 if everything else 1))
        card = _box(own, -0.1, size)
        earlier, later = _neighbours(game, call)
        self._before = _Clearest(earlier, call.t - IN_FLIGHT, card)
        if call.stalled_at is not None:
            self._before = _Clearest(call.stalled_at, call.stalled_at + LOOK, card)
        self._after = _Clearest(call.t, later - IN_FLIGHT, card)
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
        due = not self._shown or frame.t - self._shown[-1].t > 0.75 / REPLAY_RATE
        if self._replay and due and -LEAD <= frame.t - self.call.t <= TAIL:
            picture = at_most(frame.window(*self._wide), round(REPLAY_SIDE * self._scale))
            self._shown.append(Frame.of(frame.t, picture))

    def moment(self) -> Moment:
        stills = self._before.still(self._close, self._side), self._after.still(self._close, self._side)
        if not self._shown:
            return Moment(*stills)
        return Moment(*stills, self._after.still(self._wide, self._side), _replay(self._shown, self._scale))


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

    def __init__(self, start: float, end: float, card: Box) -> None:
        self.start, self.end = start, end
        self._card = card
        self._best: tuple[float, Frame] | None = None
        self._previous: Picture | None = None

    def offer(self, frame: Frame) -> None:
        if frame.t > self.end and self._best:
            return
        patch = cv2.resize(frame.window(*self._card), (24, 24), interpolation=cv2.INTER_AREA)
        motion = 0.0 if self._previous is None else float(cv2.absdiff(patch, self._previous).mean())
        self._previous = patch
        # Paper is bright in all three channels, as no hand, sleeve or shadow is.
        clearness = float(patch.min(axis=2).mean()) - 2 * motion
        if frame.t >= self.start and (self._best is None or clearness > self._best[0]):
            self._best = clearness, frame

    def still(self, box: Box, side: int) -> bytes | None:
        return jpeg(at_most(self._best[1].window(*box), side)) if self._best else None


def _neighbours(game: Game, call: Call) -> tuple[float, float]:
    """When the pile last changed before this call, and when it next did."""
    changes = [
        other.t
        for other in game.calls
        if other.type in ("round_start", "reshuffle") or (other.pile == call.pile and other.type != "foul")
    ]
    earlier = max((t for t in changes if t < call.t), default=0.0)
    later = min((t for t in changes if t > call.t), default=call.t + LOOK)
    return max(earlier, call.t - LOOK), later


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
    with Film(file, frames[0].size, REPLAY_RATE / SLOWER, quality) as film:
        for frame in frames:
            film.add(frame, (frame.t - frames[0].t) * SLOWER)
    return file.getvalue()
