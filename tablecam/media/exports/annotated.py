"""The video with the score and the calls in a band beneath it, and a ring round each disputed card."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import clock
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.media.exports.subtitles import shown_until
from tablecam.media.exports.text import COLOURS, INK, SOFT, TextLine, band
from tablecam.media.exports.video_writer import VideoWriter
from tablecam.record.game import RecordedGame
from tablecam.results.rounds import PlayedRound
from tablecam.rules.seats import Seat
from tablecam.storage.outputs import Stamp, output
from tablecam.words.errors import BadInputError
from tablecam.words.language import _, isolate

CALL_LINES = 2
RINGED = 1.0
"""Seconds for which a disputed card is ringed. After that it may be gone or covered."""


def write_annotated(game: RecordedGame, path: Path, done: Callable[[float], None] = lambda share: None) -> None:
    if game.video is None:
        raise BadInputError(
            "{record} has no video to annotate. --report uses the pictures that were kept.", record=game.folder
        )
    cues, drawn = shown_until(game.calls), lru_cache(maxsize=1)(_band)
    with Video(game.video) as video, output(path, Stamp("annotate", game.identity)) as partial:
        width, height = video.size
        size = width, height + _band(width, ()).size[1]
        with VideoWriter(partial, size, video.rate, {"crf": "23"}, sound_of=video) as film:
            for frame in video:
                shown = [call for call, end in cues if call.t <= frame.t < end]
                words = drawn(width, _lines(game, shown, frame.t))
                table = _ringed(game, shown, frame).fitted(video.size)
                planes = zip((table.luma, table.u, table.v), (words.luma, words.u, words.v), strict=True)
                luma, u, v = map(np.vstack, planes)
                film.add(Frame(frame.t, luma, u, v), frame.t)
                done(frame.t / max(game.duration, 1))


def _lines(game: RecordedGame, shown: list[Call], t: float) -> tuple[TextLine, ...]:
    current = next((each for each in reversed(game.rounds) if each.start.t <= t), None)
    score = _("Before the game")
    if any(call.type == "misdeal" and (current.start.t if current else -1) < call.t <= t for call in game.calls):
        score = _("This round counts for nothing")
    elif current:
        counts = [_count(game, current, seat, t) for seat in game.seats if current.counted and seat in current.seats]
        score = "    ".join([game.label(current), *counts])
    # A foul keeps its line while routine calls pass.
    chosen = sorted(shown, key=lambda call: (tone(call) in COLOURS, call.t))[-CALL_LINES:]
    lines = [(f"{isolate(clock(call.t))}  {game.written(call)}", COLOURS.get(tone(call), INK)) for call in chosen]
    return ((score, SOFT), *reversed(lines))


def _count(game: RecordedGame, played: PlayedRound, seat: Seat, t: float) -> str:
    name, left = game.name(seat, t), next(left for since, left in reversed(played.counts(seat)) if since <= t)
    if t >= played.doubted_from:
        return _("{name}: about {cards} left", name=name, cards=left)
    return _("{name}: {cards} left", name=name, cards=left)


def _ringed(game: RecordedGame, shown: list[Call], frame: Frame) -> Frame:
    for call in shown:
        if tone(call) not in ("foul", "race", "unsure") or call.pile is None or frame.t - call.t > RINGED:
            continue
        for outline in game.view_at(call.called).piles[call.pile : call.pile + 1]:
            (x, y), radius = cv2.minEnclosingCircle((np.array(outline) * frame.size).astype(np.float32))
            picture, thickness = frame.picture.copy(), max(2, frame.size[0] // 300)
            colour = COLOURS[tone(call)][::-1]
            cv2.circle(picture, (round(x), round(y)), round(1.1 * radius), colour, thickness, cv2.LINE_AA)
            frame = Frame.of(frame.t, picture)
    return frame


def _band(width: int, lines: tuple[TextLine, ...]) -> Frame:
    return Frame.of(0.0, band(width, max(12, width // 48), CALL_LINES + 1, lines))
