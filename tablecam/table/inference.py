"""Runs the pile network at one place while anything moves there, and keeps its latest outputs for each look."""

import math
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from tablecam.capture.thumbnail import halved
from tablecam.picture import Array, Picture
from tablecam.table.crops import Anchor, FrameHistory, SmallFrame
from tablecam.vision import pile
from tablecam.vision.networks import Networks, sigmoid, softmax

PILE_MASK = (np.abs(pile.AROUND) < 7).astype(np.uint8)
"""The pixels of a crop in which a change can be of the pile."""
CHANGED, MOVING_PIXELS = 14, 12
"""A pile counts as moving if more than `MOVING_PIXELS` pixels differ by more than `CHANGED` levels of brightness."""
LEAD_IN, LEAD_OUT = 5, 6
"""Looks that are added before a pile moves, to show who is coming, and after it, for the network to settle."""
APPROACH = 0.35
"""Seconds in which a hand comes to a pile."""
LOOKS_PER_BATCH = 2
"""Looks that are processed together. Two halve all the work that follows, and delay a call by one look at most."""
IN_THE_CLEAR = 0.7
"""With less than this share of the top in view, a hand is over the pile."""
SLAP_HIDES, HAND_HIDES = 0.2, 0.003
"""The unseen mass that is added for each unit of slap mass, and for each look at a hidden top."""
REVISED = 24
"""How many of the latest looks are still revised. For older ones, the window lacks what led up to them."""
LOOK = np.dtype(
    [
        (name, float)
        for name in ("t", "laid", "taken", "slapped", "unseen", "flipped", "bundle", "bare", "face", "visible")
    ]
    + [(name, complex) for name in ("bearing", "slapper", "centre", "turn")]
)
"""The outputs for one look: rates of events, log odds, probabilities, and places and directions on the table."""
_CENTIMETRES = np.sqrt(np.abs(np.prod(np.gradient(pile.AROUND[::2, ::2]), 0)))
"""The size in centimetres of each pixel of a crop at half size."""


class PileInference:
    def __init__(self, networks: Networks, history: FrameHistory, anchor: Anchor) -> None:
        self._networks, self._history, self.anchor = networks, history, anchor
        self.looks: Array = np.zeros(0, LOOK)
        self._shown: list[SmallFrame] = []
        """The pictures of the network's window."""
        self._crops: dict[SmallFrame, Picture] = {}
        self._features = np.zeros((0, pile.FEATURES), np.float32)
        self.still = 0
        """Looks since the pile last moved."""
        self._before: Picture | None = None
        """The crop when the pile last moved."""

    def update(self) -> bool:
        """Take in the newest picture, or at first all that are kept. Return whether there are new outputs."""
        pictures = self._history.pictures
        grey = self._grey(pictures[-1])
        self.still += 1
        if self._before is None or np.count_nonzero(_changed(grey, self._before) & PILE_MASK) > MOVING_PIXELS:
            self._before, self.still = grey, 0
        last = self._shown[-1].t if self._shown else -math.inf
        new = [each for each in list(pictures)[-LEAD_IN - 1 if self._shown else 0 :] if each.t > last]
        if self.still > LEAD_OUT or len(new) < LOOKS_PER_BATCH:
            return False
        self._encode(self._shown[-1] if self._shown else new[0], new)
        self._shown = [*self._shown, *new][-pile.WINDOW :]
        self._infer(len(new))
        return True

    def _crop(self, picture: SmallFrame) -> Picture:
        if picture not in self._crops:
            self._crops = dict([*self._crops.items()][-REVISED // 2 :]) | {picture: picture.crop(self.anchor.pixels)}
        return self._crops[picture]

    def _grey(self, picture: SmallFrame) -> Picture:
        return cv2.cvtColor(self._crop(picture), cv2.COLOR_BGR2GRAY)

    def move(self, anchor: Anchor) -> None:
        """Crop the whole window again about a new anchor, or the network would see the pile jump."""
        self.anchor, self._before, self._features, self._crops = anchor, None, self._features[:0], {}
        if self._shown:
            self._encode(self._shown[0], self._shown)

    def speed(self, t: float) -> float | None:
        """The speed of the quickest thing over the pile at about that time, in centimetres a second."""
        near = [each for each in self._shown if t - APPROACH < each.t <= t + APPROACH / 2]
        greys = [(each.t, halved(self._grey(each))) for each in near]
        # A video that was slowed afterwards repeats its frames.
        greys[1:] = [now for before, now in pairwise(greys) if _changed(before[1], now[1]).sum() > MOVING_PIXELS]
        speeds = []
        for (began, before), (ended, after) in pairwise(greys):
            flow = cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 2, 7, 3, 5, 1.1, 0)
            moved = np.sort((np.hypot(flow[..., 0], flow[..., 1]) * _CENTIMETRES)[_changed(before, after)])
            speeds += [float(each) / (ended - began) for each in moved[len(moved) * 4 // 5 :][:1]]
        return round(max(speeds)) if speeds else None

    def _encode(self, before: SmallFrame, pictures: Sequence[SmallFrame]) -> None:
        crops = [self._crop(each) for each in (before, *pictures)]
        pairs = np.array([cv2.merge([crop, earlier]) for earlier, crop in pairwise(crops)])
        features = np.concatenate([self._features, self._networks.pile_features(pairs, self.anchor.lean)])
        padding = np.repeat(features[:1], max(0, pile.WINDOW - len(features)), 0)
        self._features = np.concatenate([padding, features])[-pile.WINDOW :]

    def _infer(self, new: int) -> None:
        count = min(len(self.looks) + new, max(REVISED, new))
        looks = _looks(self._networks.pile_answers(self._features)[-count:], self.anchor)
        looks["t"] = [each.t for each in self._shown[-count:]]
        self.looks = np.concatenate([self.looks[: len(self.looks) + new - count], looks])


def seems_bare(networks: Networks, picture: SmallFrame, anchor: Anchor) -> float:
    """The probability that no card lies at a place where nothing moves, not even under a hand."""
    crop = picture.crop(anchor.pixels)
    features = networks.pile_features(cv2.merge([crop, crop])[None], anchor.lean)
    return float(_looks(networks.pile_answers(np.repeat(features, pile.WINDOW, 0))[-1:], anchor)["bare"][0])


def _changed(one: Picture, other: Picture) -> Array:
    return np.asarray(cv2.absdiff(one, other) > CHANGED)


def _looks(outputs: Array, anchor: Anchor) -> Array:
    def way(part: slice) -> Array:
        return np.asarray(outputs[:, part.start] + 1j * outputs[:, part.start + 1])

    looks = np.empty(len(outputs), LOOK)
    looks["laid"], looks["taken"], looks["slapped"] = np.exp(np.minimum(outputs[:, pile.RATES], 2)).T
    looks["flipped"], looks["bundle"] = outputs[:, pile.FLIPPED.start], outputs[:, pile.BUNDLE.start]
    looks["bare"], looks["face"], _ = softmax(outputs[:, pile.TOP]).T
    looks["visible"] = sigmoid(outputs[:, pile.VISIBLE.start])
    # A hand that hides its card altogether passes for a slap, and under a hand a card can come with no sign at all.
    looks["unseen"] = SLAP_HIDES * looks["slapped"] + HAND_HIDES * (1 - looks["visible"]) ** 2 * looks["face"]
    looks["bearing"], looks["slapper"] = way(pile.BEARING) * anchor.turn, way(pile.OTHER_BEARING) * anchor.turn
    looks["centre"], looks["turn"] = anchor.at + way(pile.CENTRE) * anchor.turn, way(pile.TURN) * anchor.turn**2
    return looks
