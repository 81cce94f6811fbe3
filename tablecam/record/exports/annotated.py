"""The video with the score and the calls in a band beneath it, and a ring round each disputed card."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.errors import BadInputError
from tablecam.outputs import Stamp, output
from tablecam.record.exports.film import Film
from tablecam.record.exports.subtitles import shown_until
from tablecam.record.game import Game
from tablecam.record.rounds import Round, rounds
from tablecam.record.tones import Tone, tone
from tablecam.referee.calls import Call
from tablecam.referee.words import clock, written

FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial Unicode.ttf", "Arial.ttf", "LiberationSans-Regular.ttf", "FreeSans.ttf")
"""Fonts with suit signs, of which Linux, Windows and macOS each have at least one as a rule."""
SUIT_LETTERS = str.maketrans("♣♦♥♠", "cdhs")
COLOURS: dict[Tone, tuple[int, int, int]] = {
    "foul": (255, 120, 110),
    "race": (245, 196, 105),
    "unsure": (245, 196, 105),
    "camera": (245, 196, 105),
    "question": (156, 196, 255),
    "stall": (156, 196, 255),
    "win": (132, 223, 178),
}
INK, SOFT, GROUND = (236, 240, 236), (162, 174, 167), (16, 21, 19)
CALL_LINES = 2
RINGED = 1.0
"""Seconds for which a disputed card is ringed. After that it may be gone or covered."""

Line = tuple[str, tuple[int, int, int]]


def write_annotated(game: Game, path: Path, done: Callable[[float], None] = lambda share: None) -> None:
    if game.video is None:
        raise BadInputError(f"{game.folder} has no video to annotate. --report uses the pictures that were kept.")
    played, cues = rounds(game.calls), shown_until(game.calls)
    with Video(game.video) as video, output(path, Stamp("annotate", game.identity)) as partial:
        width, height = video.size
        size = width, height + _band(width, ()).size[1]
        with Film(partial, size, video.rate, {"crf": "23"}, sound_of=video) as film:
            for frame in video:
                shown = [call for call, end in cues if call.t <= frame.t < end]
                band = _band(width, _lines(game, played, shown, frame.t))
                table = _ringed(game, shown, frame).fitted(video.size)
                planes = zip((table.luma, table.u, table.v), (band.luma, band.u, band.v), strict=True)
                luma, u, v = map(np.vstack, planes)
                film.add(Frame(frame.t, luma, u, v), frame.t)
                done(frame.t / max(game.duration, 1))


def _lines(game: Game, played: list[Round], shown: list[Call], t: float) -> tuple[Line, ...]:
    current = next((each for each in reversed(played) if each.start.t <= t), None)
    score = "Before the game"
    if any(call.type == "misdeal" and (current.start.t if current else -1) < call.t <= t for call in game.calls):
        score = "This round counts for nothing"
    elif current:
        score, about = f"Round {current.start.round}", "about " * (t >= current.doubted_from)
        for seat in [seat for seat in game.seats if current.counted and seat in current.seats]:
            left = next(left for since, left in reversed(current.counts(seat)) if since <= t)
            score += f"    {game.name(seat)}: {about}{left} left"
    # A foul keeps its line while routine calls pass.
    chosen = sorted(shown, key=lambda call: (tone(call) in COLOURS, call.t))[-CALL_LINES:]
    lines = [(f"{clock(call.t)}  {written(call, game.names)}", COLOURS.get(tone(call), INK)) for call in chosen]
    return ((score, SOFT), *reversed(lines))


def _ringed(game: Game, shown: list[Call], frame: Frame) -> Frame:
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


@lru_cache(maxsize=2)
def _band(width: int, lines: tuple[Line, ...]) -> Frame:
    letter = max(12, width // 48)
    pitch = round(letter * 1.4)
    band = Image.new("RGB", (width, pitch * (CALL_LINES + 1) + letter), GROUND)
    pen = ImageDraw.Draw(band)
    for row, (words, colour) in enumerate(lines):
        font, has_suits = _font(letter)
        words = words if has_suits else words.translate(SUIT_LETTERS)
        overflow = pen.textlength(words, font) / (width - 2 * letter)
        if overflow > 1:
            font, _ = _font(max(6, int(letter / overflow)))
        pen.text((letter, letter // 2 + pitch * row + pitch // 2), words, colour, font, anchor="lm")
    return Frame.of(0.0, cv2.cvtColor(np.asarray(band), cv2.COLOR_RGB2BGR))


@lru_cache(maxsize=16)
def _font(size: int) -> tuple[ImageFont.FreeTypeFont | ImageFont.ImageFont, bool]:
    """A font, and whether it has the suit signs."""
    for name in FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size), True
    return ImageFont.load_default(size), False
