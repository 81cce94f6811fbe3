"""What has changed in the picture, once the lamp's flicker and the camera's exposure are taken out."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.table.shot import Shot
from tablecam.vision import quads

DIFFERENT = 15
"""Levels of brightness and colour, on a well-lit table, by which a pixel must differ to have changed."""
LEARN_EVERY, LEARNED = 0.25, 0.15
"""The usual picture moves that share of the way to the present one every so many seconds."""
MEMORY = 1.5
"""Seconds for which pictures are remembered, to look back at how a card came."""
BANDS = 0.3
"""The most by which flicker changes the brightness of a row."""
TELLING = 0.08
"""The least share of a card's pixels that differ from the card under it."""
ALIKE = 0.45
DEEPEST_SHADOW = 0.35
APPROACH = 0.5
"""Seconds that a hand takes to come to a pile."""
_BLACK = np.array([16, 128, 128], np.float32)
_SUM = np.array([[0.7, 1.3, 1.3]] * 3, np.float32)
"""One row would do, but OpenCV is four times as quick with three."""
_LEVEL = np.array([0, 128, 128])


@dataclass(frozen=True, eq=False)
class Moment:
    t: float
    picture: Picture


class Motion:
    def __init__(self, shot: Shot) -> None:
        self.step = shot.frame.thumbnail.step
        """Pixels of the frame to one of `picture`."""
        self.picture = self.usual = shot.small
        """The newest thumbnail, and what it mostly shows, in the same light."""
        self._threshold = int(DIFFERENT * np.clip(np.percentile(shot.small[..., 0], 98) / 200, 0.5, 1))
        self._learned = shot.t
        self.moments: deque[Moment] = deque()

    def update(self, shot: Shot, learn: bool = True) -> None:
        now, then = shot.small[::6, ::6].reshape(-1, 3).astype(np.float32), self.usual[::6, ::6].reshape(-1, 3)
        middle = len(now) // 2
        gain = float(np.clip(np.partition((then[:, 0] + 1.0) / (now[:, 0] + 1), middle)[middle], 0.3, 3))
        tint = np.partition(then - (now - _LEVEL) * gain, middle, axis=0)[middle] * (0, 1, 1)
        self.picture = cv2.transform(shot.small, np.column_stack([np.eye(3) * gain, tint - _LEVEL * gain]))
        self._even_out_bands()
        if learn and shot.t - self._learned >= LEARN_EVERY:
            self._learned = shot.t
            self.usual = cv2.addWeighted(self.usual, 1 - LEARNED, shot.small, LEARNED, 0)
        self.moments.append(Moment(shot.t, self.picture))
        while self.moments[0].t < shot.t - MEMORY:
            self.moments.popleft()

    def _even_out_bands(self) -> None:
        """A mains lamp rolls bands of light and dark down the picture."""
        ratios = (self.usual[:, ::5, 0] + np.float32(1)) / (self.picture[:, ::5, 0] + np.float32(1))
        rows = np.sort(ratios, axis=1)[:, ratios.shape[1] // 2].clip(1 - BANDS, 1 + BANDS)
        if np.count_nonzero(np.abs(rows - 1) > BANDS / 10) > len(rows) / 3:
            self.picture[..., 0] = np.minimum(self.picture[..., 0] * rows[:, None], 255)

    def differs(self, one: Picture, other: Picture) -> Picture:
        return np.asarray(cv2.extractChannel(cv2.transform(cv2.absdiff(one, other), _SUM), 0) > self._threshold)

    def foreign(self, now: Picture, before: Picture) -> Array:
        """Pixels that differ by more than a shadow can explain."""
        seen, known = now - _BLACK, before - _BLACK
        light = np.clip(seen[..., :1] / np.maximum(known[..., :1], 4), DEEPEST_SHADOW, 1 / DEEPEST_SHADOW**0.3)
        return np.asarray(np.abs(seen - light * known) @ _SUM[0] > self._threshold)

    def earlier(self) -> list[Picture]:
        """Pictures from before anything that is moving now came."""
        t = self.moments[-1].t
        return [
            self.usual,
            self.moments[0].picture,
            min(self.moments, key=lambda each: abs(t - APPROACH - each.t)).picture,
        ]

    def spots(self, pixels: Array) -> tuple[Array, Array]:
        """The rows and columns of the thumbnail for these pixels of the frame."""
        columns, rows = np.floor(pixels / self.step).astype(int).clip(0, np.array(self.picture.shape[1::-1]) - 1).T
        return rows, columns

    def change(self, one: Picture, other: Picture) -> Array:
        """From 0 for pixels that are alike to 1 for those that plainly are not."""
        levels = cv2.extractChannel(cv2.transform(cv2.absdiff(one, other), _SUM), 0)
        return np.asarray(np.clip(levels * np.float32(0.5 / self._threshold) - 0.33, 0, 1))

    def region(self, quad: Quad) -> tuple[slice, slice]:
        """The thumbnail's pixels around an outline. There is always at least one."""
        (left, top), (right, bottom) = quad.min(0).tolist(), quad.max(0).tolist()
        return self._span(top, bottom, self.picture.shape[0]), self._span(left, right, self.picture.shape[1])

    def _span(self, low: float, high: float, size: int) -> slice:
        start = min(max(int(low / self.step), 0), size - 1)
        return slice(start, max(int(high / self.step) + 1, start + 1))

    def arrival(self, quad: Quad, after: float) -> float | None:
        """When what lies at this outline came to rest there, later than `after`. None if nothing tells.

        It goes by the pixels in which the card differs from what lay there before, so it holds though a hand or
        another card hid most of them for a while.
        """
        y, x = self.spots(quads.spots(quad, 0.9, 9, 13))
        moments = [moment for moment in self.moments if moment.t > after] or [self.moments[-1]]
        earlier = self.moments[max(0, len(self.moments) - len(moments) - 1)].picture
        telling = self.differs(self.picture[None, y, x], earlier[None, y, x])[0]
        if np.count_nonzero(telling) < TELLING * len(telling):
            return None
        x, y = x[telling], y[telling]
        history = np.array([moment.picture[y, x] for moment in moments])
        alike = 1 - self.differs(history, np.repeat(history[-1:], len(history), 0)).mean(1)
        # A card in flight may match by chance in one frame, but not in two running.
        steady = np.minimum(alike, np.append(alike[1:], 1))
        return moments[int(np.argmax(steady > ALIKE))].t
