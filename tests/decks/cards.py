"""Photos and videos of drawn decks, as people would take them."""

import math
from functools import cache

import av
import cv2
import numpy as np

from tablecam.art.decks import ENGLISH, HEIGHT, DrawnDeck
from tablecam.art.paint import Shadow, blank, lay, rectangle
from tablecam.capture.frame import Frame

DUTCH, FRENCH = ("A", "B", "V", "H"), ("1", "V", "D", "R")
FELT = (60, 105, 35)
SHADOW = Shadow(1.0, 2.0, 3.0, 0.4)


@cache
def design(letters=ENGLISH):
    return DrawnDeck(3, letters=letters, index="standard")


def suit(letter, ranks="A23456789TJQK"):
    return [rank + letter for rank in ranks]


def spread(codes, letters=ENGLISH, card=150, columns=None, seed=0):
    """The cards in rows, each a little askew. None leaves a gap."""
    deck, chance = design(letters), np.random.default_rng(seed)
    columns = columns or math.ceil(math.sqrt(len(codes) * 1.5))
    columns, rows = min(columns, len(codes)), math.ceil(len(codes) / columns)
    picture = blank(round((columns * 0.95 + 0.5) * card / 2) * 2, round((rows * 1.2 + 0.4) * card / 2) * 2, FELT)
    for at, code in enumerate(codes):
        x, y, angle = (at % columns * 0.95 + 0.72) * card, (at // columns * 1.2 + 0.8) * card, chance.normal(0, 0.05)
        if code:
            lay(picture, deck[code], rectangle(x, y, card * deck.width / HEIGHT, card, angle), SHADOW)
    return cv2.GaussianBlur(picture, (0, 0), 0.6)


def photo(path, *codes, **look):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), spread(codes, **look))[1].tobytes())
    return path


def dealt(codes, rate=10):
    """Frames in which the cards are dealt onto one pile, one a second."""
    chance = np.random.default_rng(0)
    for at in range(len(codes) * rate):
        picture = spread([None, codes[at // rate], None], columns=3, seed=at // rate)
        yield Frame.of(at / rate, cv2.add(picture, chance.integers(0, 3, picture.shape, np.uint8)))


def dealt_video(path, codes, rate=10):
    frames = list(dealt(codes, rate))
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "18"})
        stream.codec_context.width, stream.codec_context.height = frames[0].size
        for frame in frames:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(frame.picture, "bgr24")))
        video.mux(stream.encode())
    return path
