"""One call as something to send: a slow video or a picture of the piles, with captions. A win's is the photo finish."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import Names, clock, name_of, written
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.media.crop import PileRegion, Strip, at_most, jpeg
from tablecam.media.exports.text import COLOURS, INK, SOFT, TextLine, band, wrapped
from tablecam.media.frames import AFTER_CALL, BEFORE_CALL, Clip, clearest, is_due, slow_motion
from tablecam.media.proof import IN_FLIGHT, Proof, TimeRange, lies_in_the_stocks
from tablecam.picture import Picture
from tablecam.results.rounds import PlayedRound, rounds
from tablecam.table.view import TableView
from tablecam.words.errors import BadInputError
from tablecam.words.language import _, isolate, listed, ngettext

LONGEST_FINISH = 5.0
"""Seconds before its end at which a finish begins at the latest. A slap may come long after the last card."""
MOMENT_WIDTH, LETTER = 640, 24
"""Pixels."""
X264_OPTIONS = {"crf": "24", "maxrate": "500k", "bufsize": "1M"}
"""The cap keeps the longest finish under 2 MB, however noisy the picture."""
RING = 0.62
"""The radius of the ring round a card, in card heights: half of its diagonal."""
TIME_TOLERANCE = 0.002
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
    stretches: tuple[TimeRange, ...]
    """What the video shows, in turn."""
    stills: tuple[TimeRange, ...]
    """The picture shows the clearest frame of each."""
    disputed: Call | None = None
    """The play whose card is marked."""
    hand: str = ""
    """Whose hand laid it, in words."""

    @classmethod
    def of(cls, call: Call, calls: Sequence[Call], names: Names, gentle: bool = False) -> "Moment":
        """`calls` are all that stand, in time order. The words are in the reader's language."""
        title = written(call, names, gentle)
        if call.type in ("round_won", "match_won"):
            for played in rounds(calls):
                if played.win and played.win.t == call.t:
                    return _finish(call, title, played, names)
        proof = Proof.of(call, calls)
        stretches, captions = [(call.t - BEFORE_CALL, call.t + AFTER_CALL)], []
        if proof.first is not call:
            stretches.insert(0, (proof.before[0], min(proof.first.t, call.t - BEFORE_CALL)))
            captions = [
                Caption(proof.before[0], _("In the stall, {top} was on top", top=call.on or "?")),
                Caption(call.t, written(proof.last, names, gentle)),
            ]
        if tone(call) not in ("foul", "race") or proof.last.type != "play":
            return cls(call, title, tuple(captions), tuple(stretches), (proof.before, proof.after))
        # The fingers are still on a card as it lands.
        laid, stills = proof.last, (proof.before, (proof.last.t, proof.last.t), proof.after)
        hand = _("{name}'s hand", name=name_of(laid.player, names)) if laid.player else ""
        return cls(call, title, tuple(captions), tuple(stretches), stills, laid, hand)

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

    def filmed(self, path: Path, view: TableView) -> Clip:
        """From a video in which the piles lie as in `view`."""
        piles, frames, strip = () if lies_in_the_stocks(self.call) else view.piles, list[Frame](), None
        with Video(path) as video:
            for start, end in self.stretches:
                for frame in video.between(max(start, 0.0), end):
                    if is_due(frame, frames):
                        strip = Strip.around(piles, frame.size) if piles else None
                        frames.append(
                            Frame.of(frame.t, strip.cut(frame) if strip else at_most(frame.picture, MOMENT_WIDTH))
                        )
        return Clip(frames, strip)

    def video(self, clip: Clip) -> bytes:
        """H.264 in MP4. A caption comes up as it happens."""
        size, rows = self._size(clip), len(self._lines(math.inf))

        def captioned(frame: Frame) -> Frame:
            """The words stand above, since players lay their controls over the foot of a video."""
            words = band(MOMENT_WIDTH, LETTER, rows, self._lines(frame.t))
            return Frame.of(frame.t, np.vstack([words, self._shown(frame, clip, size)]))

        return slow_motion(map(captioned, clip.frames), X264_OPTIONS)

    def picture(self, clip: Clip) -> bytes:
        """JPEG."""
        size = self._size(clip)
        chosen = dict.fromkeys(self._clearest(clip, stretch) for stretch in self.stills)
        return self.captioned([self._shown(frame, clip, size) for frame in chosen])

    def poster(self, clip: Clip) -> bytes:
        """What stands for the video until it plays."""
        size = self._size(clip)
        return self.captioned([self._shown(self._clearest(clip, self.stills[-1]), clip, size)])

    def captioned(self, pictures: Sequence[Picture]) -> bytes:
        """One above another, as JPEG."""
        lines = self._lines(math.inf)
        wide = (
            cv2.resize(each, (MOMENT_WIDTH, round(MOMENT_WIDTH * each.shape[0] / each.shape[1]))) for each in pictures
        )
        return jpeg(np.vstack([band(MOMENT_WIDTH, LETTER, len(lines), lines), *wide]))

    def _size(self, clip: Clip) -> tuple[int, int]:
        if not clip.frames:
            raise BadInputError("The moment at {time} was not filmed.", time=clock(self.call.t))
        width, height = clip.frames[-1].size
        return MOMENT_WIDTH, min(MOMENT_WIDTH, round(MOMENT_WIDTH * height / width / 2) * 2)

    def _lines(self, t: float) -> list[TextLine]:
        texts = [(self.title, COLOURS.get(tone(self.call), INK))]
        texts += [
            (f"{isolate(exact_clock(each.t))} {each.words}", INK)
            for each in self.captions
            if each.t <= t + TIME_TOLERANCE
        ]
        return [(line, colour) for words, colour in texts for line in wrapped(words, MOMENT_WIDTH, LETTER)]

    def _clearest(self, clip: Clip, stretch: TimeRange) -> Frame:
        spot = clip.strip.spot(self.call.pile) if clip.strip else None
        return clearest(clip.frames, stretch, lambda frame: spot.patch(frame.picture) if spot else frame.picture)

    def _shown(self, frame: Frame, clip: Clip, size: tuple[int, int]) -> Picture:
        """With the disputed card ringed while it lies there, and the game's own clock in a corner."""
        scale = min(size[0] / frame.size[0], size[1] / frame.size[1])
        picture = cv2.resize(frame.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        spot = clip.strip.spot(self.disputed.pile, self.disputed.player) if clip.strip and self.disputed else None
        if spot and self.disputed and self.disputed.t - IN_FLIGHT < frame.t <= max(self.stills[-1][1], self.disputed.t):
            hand = self.hand if frame.t < self.disputed.t + IN_FLIGHT / 2 else ""
            _mark(picture, spot, hand, COLOURS[tone(self.call)])
        picture = Frame.of(frame.t, picture).fitted(size).picture
        _paste(picture, band(9 * LETTER // 2, LETTER * 3 // 4, 1, [(exact_clock(frame.t), SOFT)]), 0, 0)
        return picture


def exact_clock(t: float) -> str:
    """`0:31.27`: a finish can be closer than a tenth of a second."""
    minutes, hundredths = divmod(round(max(t, 0) * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def _finish(call: Call, title: str, played: PlayedRound, names: Names) -> Moment:
    win = played.win
    assert win
    end = win.t if win.slap else played.last_card
    plays = [each for each in played.calls if each.type == "play" and each.t <= end]
    sure = played.counted and played.doubted_from > end and win.reason != "inferred"
    captions, holding, beaten = [], [], []
    lasts = {play.player: play.t for play in plays if play.player}
    for seat, last in lasts.items():
        name, left = name_of(seat, names), played.counts(seat)[-1][1]
        if played.counted and not left and win.player and last < lasts.get(win.player, math.inf):
            beaten.append(Caption(end, _why_beaten(win, name, name_of(win.player, names))))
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
    captions += [Caption(end, listed(holding))] * bool(holding) + beaten
    return Moment(
        call, title, tuple(captions), ((times[0] - BEFORE_CALL, end + AFTER_CALL),), tuple((t, t) for t in times)
    )


def _why_beaten(win: Call, first: str, winner: str) -> str:
    """Why the player who was out `first` did not win."""
    if win.reason == "named":
        return _("{first} was out first, but the players gave the round to {winner}", first=first, winner=winner)
    if win.reason == "forfeit":
        return _("{first} was out first, but had left a foul standing", first=first)
    if win.slap:
        return _("{first} was out first, but {winner} slapped first, and the slap wins", first=first, winner=winner)
    return _("{first} seemed to be out first, but play ended with {winner}'s last card", first=first, winner=winner)


def _mark(picture: Picture, spot: PileRegion, hand: str, colour: tuple[int, int, int]) -> None:
    """Rings the card, and names its player at that edge of the picture from which they reach."""
    height, width = picture.shape[:2]
    centre, radius = complex(spot.x * width, spot.y * height), RING * spot.card * height
    cv2.circle(picture, (round(centre.real), round(centre.imag)), round(radius), colour[::-1], 3, cv2.LINE_AA)
    if hand:
        letter = LETTER * 3 // 4
        label = band(min(width // 2, letter * (len(hand) + 3) * 5 // 8) // 2 * 2, letter, 1, [(hand, colour)])
        at = centre + spot.towards * (radius + label.shape[0])
        _paste(picture, label, at.real - label.shape[1] / 2, at.imag - label.shape[0] / 2)


def _paste(picture: Picture, label: Picture, left: float, top: float) -> None:
    """As near to that place as the picture's edges allow."""
    label = label[: picture.shape[0], : picture.shape[1]]
    y, x = np.clip((top, left), 0, np.subtract(picture.shape[:2], label.shape[:2])).astype(int)
    picture[y : y + label.shape[0], x : x + label.shape[1]] = label
