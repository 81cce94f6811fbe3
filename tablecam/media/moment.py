"""One call as something to send: a slow video or a picture of the piles, with captions. A win's is the photo finish."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import Names, clock, name_of, written
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.errors import BadInputError
from tablecam.language import _, isolate, listed, ngettext
from tablecam.media.exports.film import Film
from tablecam.media.exports.lettering import COLOURS, INK, SOFT, Line, band, wrapped
from tablecam.media.proof import Proof, Stretch, lies_in_the_stocks
from tablecam.media.strip import Clearness, Strip, at_most, jpeg
from tablecam.picture import Picture
from tablecam.record.rounds import Round, rounds
from tablecam.table.view import TableView

LEAD, TAIL = 1.2, 0.8
"""Seconds shown before and after a call: the reach, the landing, and the hand leaving."""
LONGEST_FINISH = 5.0
"""Seconds before its end at which a finish begins at the latest. A slap may come long after the last card."""
SLOWER = 4
RATE = 30
"""The most frames that are shown of each second of the game."""
WIDTH, LETTER = 640, 24
"""Pixels."""
QUALITY = {"crf": "24", "maxrate": "500k", "bufsize": "1M"}
"""The cap keeps the longest finish under 2 MB, however noisy the picture."""
ROUNDING = 0.002
"""Seconds by which a call's time and its frame's may differ."""


@dataclass(frozen=True)
class Caption:
    t: float
    words: str


@dataclass(frozen=True)
class Moment:
    call: Call
    title: str
    captions: tuple[Caption, ...]
    stretches: tuple[Stretch, ...]
    """What the video shows, in turn."""
    stills: tuple[Stretch, ...]
    """The picture shows the clearest frame of each."""

    @classmethod
    def of(cls, call: Call, calls: Sequence[Call], names: Names, gentle: bool = False) -> "Moment":
        """`calls` are all that stand, in time order. The words are in the reader's language."""
        title = written(call, names, gentle)
        if call.type in ("round_won", "match_won"):
            for played in rounds(calls):
                if played.win and call.id in (each.id for each in played.calls):
                    return _finish(call, title, played, names)
        proof = Proof.of(call, calls)
        stretches, captions = [(call.t - LEAD, call.t + TAIL)], []
        if proof.first is not call:
            stretches.insert(0, (proof.before[0], min(proof.first.t, call.t - LEAD)))
            captions = [
                Caption(proof.before[0], _("In the stall, {top} was on top", top=call.on or "?")),
                Caption(call.t, written(proof.last, names, gentle)),
            ]
        return cls(call, title, tuple(captions), tuple(stretches), (proof.before, proof.after))

    @property
    def start(self) -> float:
        return self.stretches[0][0]

    @property
    def end(self) -> float:
        return self.stretches[-1][1]

    @property
    def file_name(self) -> str:
        """Without an ending. It holds nothing that anybody typed."""
        kind = {"win": "finish", "foul": "foul", "race": "lost-race"}.get(tone(self.call), self.call.type)
        minutes, seconds = divmod(int(max(self.call.t, 0)), 60)
        return f"{minutes}m{seconds:02}s-{kind.replace('_', '-')}"

    def filmed(self, path: Path, view: TableView) -> list[Frame]:
        """Its frames from a video in which the piles lie as in `view`."""
        piles = () if lies_in_the_stocks(self.call) else view.piles
        with Video(path) as video:
            return [
                Frame.of(frame.t, Strip.around(piles, frame.size).cut(frame)[0] if piles else _whole(frame))
                for start, end in self.stretches
                for frame in _thinned(video.between(max(start, 0.0), end))
            ]

    def video(self, frames: Sequence[Frame]) -> bytes:
        """H.264 in MP4. A caption comes up as it happens."""
        size, file, shown = self._size(frames), io.BytesIO(), 0.0
        rows = len(self._lines(math.inf))
        first = self._captioned(frames[0], size, rows)
        with Film(file, first.size, RATE / SLOWER, QUALITY) as film:
            for frame, following in zip(frames, [*frames[1:], frames[-1]], strict=True):
                film.add(self._captioned(frame, size, rows), shown)
                shown += min(following.t - frame.t, TAIL / SLOWER) * SLOWER
        return file.getvalue()

    def picture(self, frames: Sequence[Frame]) -> bytes:
        """JPEG."""
        size = self._size(frames)
        chosen = dict.fromkeys(_clearest(frames, stretch) for stretch in self.stills)
        return self.captioned([_timed(frame, size) for frame in chosen])

    def poster(self, frames: Sequence[Frame]) -> bytes:
        """What stands for the video until it plays."""
        size = self._size(frames)
        return self.captioned([_timed(_clearest(frames, self.stills[-1]), size)])

    def captioned(self, pictures: Sequence[Picture]) -> bytes:
        """One above another, as JPEG."""
        lines = self._lines(math.inf)
        wide = (cv2.resize(each, (WIDTH, round(WIDTH * each.shape[0] / each.shape[1]))) for each in pictures)
        return jpeg(np.vstack([band(WIDTH, LETTER, len(lines), lines), *wide]))

    def _size(self, frames: Sequence[Frame]) -> tuple[int, int]:
        if not frames:
            raise BadInputError(_("The moment at {time} was not filmed.", time=clock(self.call.t)))
        width, height = frames[-1].size
        return WIDTH, min(WIDTH, round(WIDTH * height / width / 2) * 2)

    def _lines(self, t: float) -> list[Line]:
        texts = [(self.title, COLOURS.get(tone(self.call), INK))]
        texts += [
            (f"{isolate(exact_clock(each.t))} {each.words}", INK) for each in self.captions if each.t <= t + ROUNDING
        ]
        return [(line, colour) for words, colour in texts for line in wrapped(words, WIDTH, LETTER)]

    def _captioned(self, frame: Frame, size: tuple[int, int], rows: int) -> Frame:
        """The words stand above, since players lay their controls over the foot of a video."""
        return Frame.of(frame.t, np.vstack([band(WIDTH, LETTER, rows, self._lines(frame.t)), _timed(frame, size)]))


def exact_clock(t: float) -> str:
    """`0:31.27`: a finish can be closer than a tenth of a second."""
    minutes, hundredths = divmod(round(max(t, 0) * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def _finish(call: Call, title: str, played: Round, names: Names) -> Moment:
    win = played.win
    assert win
    end = win.t if win.slap else played.last_card
    plays = [each for each in played.calls if each.type == "play" and each.t <= end]
    sure = played.counted and played.doubted_from > end and win.reason != "inferred"
    captions, holding = [], []
    for seat, last in {play.player: play.t for play in plays if play.player}.items():
        name, left = name_of(seat, names), played.counts(seat)[-1][1]
        if sure and not left:
            captions.append(Caption(last, _("{name} is out", name=name)))
        elif seat == win.player or (played.counted and not left):
            captions.append(Caption(last, _("The last card that was seen from {name}", name=name)))
        elif sure:
            holding.append(ngettext("{name} has {n} card left", "{name} has {n} cards left", left, name=name))
    if win.slap:
        captions.append(Caption(end, _("{name} slaps", name=name_of(win.taken_by or win.player, names))))
    captions.sort(key=lambda caption: caption.t)
    times = [caption.t for caption in captions if caption.t >= end - LONGEST_FINISH] or [end]
    captions += [Caption(end, listed(holding))] * bool(holding)
    return Moment(call, title, tuple(captions), ((times[0] - LEAD, end + TAIL),), tuple((t, t) for t in times))


def _whole(frame: Frame) -> Picture:
    return at_most(frame.picture, WIDTH)


def _thinned(frames: Iterator[Frame]) -> Iterator[Frame]:
    latest = -math.inf
    for frame in frames:
        if frame.t - latest > 0.75 / RATE:
            latest = frame.t
            yield frame


def _clearest(frames: Sequence[Frame], stretch: Stretch) -> Frame:
    """Of a stretch that has no frame, the nearest."""
    start, end = stretch
    clearness = Clearness()
    rated = {frame: clearness(frame.picture) for frame in frames}
    within = {frame: rating for frame, rating in rated.items() if start <= frame.t <= end}
    return max(within, key=within.__getitem__) if within else min(frames, key=lambda frame: abs(frame.t - start))


def _timed(frame: Frame, size: tuple[int, int]) -> Picture:
    """With the game's own clock in a corner."""
    scale = min(size[0] / frame.size[0], size[1] / frame.size[1])
    larger = Frame.of(frame.t, cv2.resize(frame.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
    picture, label = (
        larger.fitted(size).picture,
        band(9 * LETTER // 2, LETTER * 3 // 4, 1, [(exact_clock(frame.t), SOFT)]),
    )
    picture[: label.shape[0], : label.shape[1]] = label
    return picture
