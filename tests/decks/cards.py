"""Photos and videos of drawn decks, as people would take them."""

import math
from functools import cache

import av
import cv2
import numpy as np

from tablecam.art.decks import ART_HEIGHT, ENGLISH_LETTERS, DrawnDeck
from tablecam.art.paint import Shadow, blank, lay, rectangle, stamp
from tablecam.art.rng import Rng
from tablecam.capture.frame import Frame

DUTCH, FRENCH = ("A", "B", "V", "H"), ("1", "V", "D", "R")
FELT = (60, 105, 35)
SUIT_INKS = {"C": (60, 200, 60), "D": (30, 150, 250), "H": (200, 60, 220), "S": (250, 200, 60)}
SHADOW = Shadow(1.0, 2.0, 3.0, 0.4)


@cache
def design(letters=ENGLISH_LETTERS):
    return DrawnDeck(3, letters=letters, index="standard")


def suit(letter, ranks="A23456789TJQK"):
    return [rank + letter for rank in ranks]


class StrangeDeck:
    """No letter, figure or suit sign that any deck has: a scribble for each rank, and a coloured one for each suit."""

    width = 196

    def __init__(self, paper, ink, seed=0):
        self.paper, self.ink, self.seed = paper, ink, seed

    def _scribble(self, name, size):
        points = Rng(1000 * self.seed + ord(name)).arrays.integers(3, size - 3, (5, 2), np.int32)
        return cv2.polylines(np.zeros((size, size), np.uint8), [points], False, (255,), size // 10, cv2.LINE_AA)

    def __getitem__(self, code):
        card, colour = blank(self.width, ART_HEIGHT, self.paper), SUIT_INKS[code[1]]
        for _ in range(2):
            stamp(card, self._scribble(code[0], 44), self.ink, 30, 32)
            stamp(card, self._scribble(code[1].lower(), 30), colour, 26, 76)
            stamp(card, self._scribble(code[0], 80), colour, 115, 92)
            card = cv2.flip(card, -1)
        return cv2.cvtColor(card, cv2.COLOR_BGR2BGRA)


def spread(codes, letters=ENGLISH_LETTERS, card=150, columns=None, seed=0, deck=None):
    """The cards in rows, each a little askew. None leaves a gap."""
    deck, chance = deck or design(letters), np.random.default_rng(seed)
    columns = columns or math.ceil(math.sqrt(len(codes) * 1.5))
    columns, rows = min(columns, len(codes)), math.ceil(len(codes) / columns)
    picture = blank(round((columns * 0.95 + 0.5) * card / 2) * 2, round((rows * 1.2 + 0.4) * card / 2) * 2, FELT)
    for at, code in enumerate(codes):
        x, y, angle = (at % columns * 0.95 + 0.72) * card, (at // columns * 1.2 + 0.8) * card, chance.normal(0, 0.05)
        if code:
            lay(picture, deck[code], rectangle(x, y, card * deck.width / ART_HEIGHT, card, angle), SHADOW)
    return cv2.GaussianBlur(picture, (0, 0), 0.6)


def photo(path, *codes, **look):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), spread(codes, **look))[1].tobytes())
    return path


def dealt(codes, rate=10, letters=ENGLISH_LETTERS):
    """Frames in which the cards are dealt onto one pile, one a second."""
    chance = np.random.default_rng(0)
    for at in range(len(codes) * rate):
        picture = spread([None, codes[at // rate], None], letters, columns=3, seed=at // rate)
        yield Frame.of(at / rate, cv2.add(picture, chance.integers(0, 3, picture.shape, np.uint8)))


def dealt_video(path, codes, rate=10, letters=ENGLISH_LETTERS):
    frames = list(dealt(codes, rate, letters))
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "18"})
        stream.codec_context.width, stream.codec_context.height = frames[0].size
        for frame in frames:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(frame.picture, "bgr24")))
        video.mux(stream.encode())
    return path
