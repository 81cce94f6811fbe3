"""Trying the pile network's ONNX files on films that were held out of training. Nothing here needs PyTorch."""

from collections.abc import Iterator

import numpy as np

from tablecam.picture import Array
from tablecam.train.pile.dtypes import BARE_TOP, FRAMES, WINDOW_STRIDE
from tablecam.vision import pile
from tablecam.vision.networks import Networks

JUDGED = slice(8, pile.WINDOW - 8)
"""The frames of a window that have half a second of it on either side."""
EVENT_FRAMES = 7
"""Frames over which the rates about one event are summed."""
STEEP_LEAN = 1.0
"""The lean of a camera at 45°."""


def pairs(film: Array) -> tuple[Array, Array]:
    """The encoder's two inputs, for each frame but the first."""
    return np.concatenate([film["pixels"][1:], film["pixels"][:-1]], 3), np.array(film["truth"]["lean"][1:])


def answers_for(networks: Networks, films: Array) -> Array:
    """By film, window, frame and answer."""
    starts = range(0, FRAMES - pile.WINDOW, WINDOW_STRIDE)
    features = (networks.pile_features(pixels, lean[0]) for pixels, lean in map(pairs, films))
    return np.array([[networks.pile_answers(film[at : at + pile.WINDOW]) for at in starts] for film in features])


def _peaks(rates: Array) -> list[int]:
    return [at for at in range(JUDGED.start, JUDGED.stop) if rates[at - 1] < rates[at] >= rates[at + 1]]


def pile_checks(answers: Array, film: Array) -> Iterator[tuple[str, bool]]:
    """Of the film's first window."""
    said, truth = answers[0], film["truth"][1 : 1 + pile.WINDOW]
    rates = np.exp(said[:, pile.RATES])
    said_sums, true_sums = (np.convolve(each[:, 0], np.ones(EVENT_FRAMES), "same") for each in (rates, truth["rates"]))
    for at in _peaks(rates[:, 0]):
        if said_sums[at] > 0.5:
            yield "cards said to be laid that were", true_sums[at] > 0.1
    for at in _peaks(truth["rates"][:, 0]):
        yield "laid cards found", said_sums[at] > 0.5
        chairs = truth["chairs"][at][truth["chairs"][at].any(1)]
        right = (chairs @ said[at, pile.BEARING]).argmax() == truth["player"][at, 0]
        yield f"cards put down to their player, of {'two' if len(chairs) == 2 else 'three or four'}", right
        right = (said[at, pile.FLIPPED].item() > 0) == truth["flipped"][at]
        yield f"flips told from plays, from {'past' if truth['lean'][at] > STEEP_LEAN else 'within'} 45°", right
    for answer, true in zip(said[JUDGED], truth[JUDGED], strict=True):
        yield "tops told as bare, face or back", answer[pile.TOP].argmax() == true["top"]
        if true["top"] != BARE_TOP and true["visible"] > 0.8:
            yield "clear tops placed to 1 cm", np.hypot(*(answer[pile.CENTRE] - true["centre"])) < 1
            yield "clear tops turned to 15°", np.hypot(*(answer[pile.TURN] - true["turn"])) < 2 * np.sin(np.radians(15))
