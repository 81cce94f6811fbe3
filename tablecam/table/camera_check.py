"""The camera check: how well the cards can be seen, and what to change. docs/accuracy.md measures these limits."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from tablecam.picture import Picture, Quad
from tablecam.table.view import Advice
from tablecam.vision import quads
from tablecam.vision.crops import card_to_picture
from tablecam.vision.sighting import Belief
from tablecam.words.remarks import Remark

LEAST_HEIGHT = 55
"""The least card height for reliable calls. It is in pixels, since it limits the picture's resolution."""
HOPELESS = 42
"""Pixels of card height under which cards are too small to referee at all."""
DARKEST = 42
"""The least brightness of a card's paper, from 0 to 255."""
BLURRIEST = 0.055
"""The greatest width of a printed edge, in card heights."""
PALEST = 0.25
"""The least by which ink must be darker than paper, as a share of the paper's brightness."""
FLATTEST = 68
"""The most degrees of tilt from straight down."""
LEAST_RATE = 9
"""The fewest frames a second."""
CLEAR_READING, RECENT_READINGS = 0.9, 30
"""The deck counts as unfamiliar if two of the recent cards were read less surely than this in a good picture. One
is enough if it bears a letter with two meanings."""


@dataclass(frozen=True)
class _Measure:
    height: float
    paper: float
    ink: float
    blur: float
    tilt: float


def _measure(luma: Picture, quad: Quad) -> _Measure:
    height = quads.height(quad)
    rows = round(min(height, 140))
    columns = round(rows * quads.ASPECT)
    inner = card_to_picture(quad) @ np.array([[0.9 / columns, 0, 0.05], [0, 0.9 / rows, 0.05], [0, 0, 1]])
    card = cv2.warpPerspective(
        luma,
        inner,
        (columns, rows),
        flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    card = (card.astype(np.float32) - 16) * (255 / 219)
    ink, paper = map(float, np.percentile(card, [1, 85]))
    slope = float(np.percentile(np.hypot(*np.gradient(card)), 99.5))
    axes = quads.axes(quad) / [[quads.ASPECT], [1]]
    longest, shortest = np.linalg.svd(axes, compute_uv=False)
    return _Measure(
        height,
        paper,
        1 - ink / max(paper, 1),
        (paper - ink) / max(slope, 1e-3) / rows * 0.9,
        math.degrees(math.acos(shortest / longest)),
    )


class CameraCheck:
    def __init__(self) -> None:
        self._measures: deque[_Measure] = deque(maxlen=7)
        self._times: deque[float] = deque(maxlen=30)
        self._read: dict[int, Belief] = {}

    def count_frame(self, t: float) -> None:
        self._times.append(t)

    def measure(self, luma: Picture, quad: Quad) -> None:
        """Measure a card that is in plain view."""
        self._measures.append(_measure(luma, quad))

    def count_reading(self, card: int, belief: Belief) -> None:
        """A later reading of the card with this number replaces the earlier."""
        if not self.limits_passed():
            self._read = dict([*self._read.items()][-RECENT_READINGS:]) | {card: belief}

    def _typical(self, name: str) -> float:
        return float(median(getattr(measure, name) for measure in self._measures))

    @property
    def informed(self) -> bool:
        return len(self._measures) >= 3

    @property
    def hopeless(self) -> bool:
        return self.informed and self._typical("height") < HOPELESS

    def limits_passed(self) -> list[str]:
        """The topics on which the picture is too poor for reliable calls."""
        passed = {"slow": len(self._times) >= 10 and median(b - a for a, b in pairwise(self._times)) > 1 / LEAST_RATE}
        if self._measures:
            passed |= {
                "small": self._typical("height") < LEAST_HEIGHT,
                "dark": self._typical("paper") < DARKEST,
                "glare": self._typical("ink") < PALEST,
                "blur": self._typical("blur") > BLURRIEST,
                "flat": self._typical("tilt") > FLATTEST,
            }
        return [topic for topic, past in passed.items() if past]

    def advice(self, *topics: str) -> tuple[Advice, ...]:
        passed = self.limits_passed()
        letter = next((each.letter for each in self._read.values() if each.letter), None)
        unclear = sum(each.confidence <= CLEAR_READING for each in self._read.values())
        strange_deck = not passed and (letter is not None or unclear >= 2)
        remarks = {"deck": Remark("deck_letter", {"letter": letter})} if letter else {}
        found = (*topics, *passed, *["deck"] * strange_deck)
        return tuple(Advice(topic, remarks.get(topic, Remark(topic))) for topic in found)  # type: ignore[arg-type]
