"""What moves, and what stands between the camera and the table. It goes by change alone, never by skin colour."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.table.shot import Shot
from tablecam.vision import quads

DIFFERENT = 15
"""Levels of brightness and colour, on a well-lit table, by which a pixel must differ to have changed."""
PART_OF_THE_TABLE = 1.6
"""Seconds of stillness after which a thing is no arm. Fingers stay on a card for up to 1.4 s."""
GONE = 0.15
"""Seconds for which the table must look as it did before something came to rest on it."""
LEARN_EVERY = 0.12
MEMORY = 1.2
"""Seconds for which movement is remembered, to look back at how a card came."""
BANDS = 0.18
"""The most by which flicker changes the brightness of a row."""
TELLING = 0.08
"""The least share of a card's pixels that differ from the card under it."""
ALIKE = 0.45
_SUM = np.array([[0.7, 1.3, 1.3]] * 3, np.float32)
"""One row would do, but OpenCV is four times as quick with three."""
_LEVEL = np.array([0, 128, 128])


@dataclass(frozen=True, eq=False)
class Moment:
    t: float
    picture: Picture
    foreground: Picture


class Motion:
    def __init__(self, shot: Shot) -> None:
        self._step = shot.frame.thumbnail.step
        self.restart(shot)

    def restart(self, shot: Shot) -> None:
        """Take this shot as the bare table."""
        self.picture = shot.small
        """The newest thumbnail, in the light of the first."""
        self._table, self._earlier_table, self._anchor = (shot.small.copy() for _ in range(3))
        self._moved_at = np.full(shot.small.shape[:2], shot.t - PART_OF_THE_TABLE, np.float64)
        self._threshold = int(DIFFERENT * np.clip(np.percentile(shot.small[..., 0], 98) / 200, 0.5, 1))
        self.foreground: Picture = np.zeros(shot.small.shape[:2], bool)
        self._learned = shot.t
        self.moments = deque([Moment(shot.t, self.picture, self.foreground)])

    def update(self, shot: Shot, learn: bool = True) -> None:
        now, then = shot.small[::6, ::6].reshape(-1, 3).astype(np.float32), self._table[::6, ::6].reshape(-1, 3)
        middle = len(now) // 2
        gain = float(np.clip(np.partition((then[:, 0] + 1.0) / (now[:, 0] + 1), middle)[middle], 0.3, 3))
        tint = np.partition(then - (now - _LEVEL) * gain, middle, axis=0)[middle] * (0, 1, 1)
        self.picture = cv2.transform(shot.small, np.column_stack([np.eye(3) * gain, tint - _LEVEL * gain]))
        self._even_out_bands()
        moving = self.differs(self.picture, self._anchor)
        cv2.copyTo(self.picture, moving.view(np.uint8), self._anchor)
        self._moved_at[moving] = shot.t
        new = self.differs(self.picture, self._table)
        # Without the earlier table, a hand that had rested would leave a ghost of itself behind.
        self.foreground = new & self.differs(self.picture, self._earlier_table)
        if learn and shot.t - self._learned >= LEARN_EVERY:
            self._learned = shot.t
            settled = self._moved_at < shot.t - PART_OF_THE_TABLE
            cv2.copyTo(self._table, (settled & self.foreground).view(np.uint8), self._earlier_table)
            # Once it has gone, a hand that rested is forgotten, or no arm would ever be seen in its place again.
            gone = new & ~self.foreground & (self._moved_at < shot.t - GONE)
            cv2.copyTo(self.picture, gone.view(np.uint8), self._earlier_table)
            cv2.copyTo(self.picture, (settled | gone).view(np.uint8), self._table)
        self.moments.append(Moment(shot.t, self.picture, self.foreground))
        while self.moments[0].t < shot.t - MEMORY:
            self.moments.popleft()

    def _even_out_bands(self) -> None:
        """A mains lamp rolls bands of light and dark down the picture."""
        ratios = (self._table[:, ::5, 0] + np.float32(1)) / (self.picture[:, ::5, 0] + np.float32(1))
        rows = np.sort(ratios, axis=1)[:, ratios.shape[1] // 2].clip(1 - BANDS, 1 + BANDS)
        if np.count_nonzero(np.abs(rows - 1) > BANDS / 6) > len(rows) / 3:
            self.picture[..., 0] = np.minimum(self.picture[..., 0] * rows[:, None], 255)

    def differs(self, one: Picture, other: Picture) -> Picture:
        return np.asarray(cv2.extractChannel(cv2.transform(cv2.absdiff(one, other), _SUM), 0) > self._threshold)

    def region(self, centre: Array, reach: float | Array) -> tuple[slice, slice]:
        """The thumbnail's pixels within `reach` of a point. There is always at least one."""
        (left, top), (right, bottom) = (centre - reach).tolist(), (centre + reach).tolist()
        return self._span(top, bottom, self.picture.shape[0]), self._span(left, right, self.picture.shape[1])

    def _span(self, low: float, high: float, size: int) -> slice:
        start = min(max(int(low / self._step), 0), size - 1)
        return slice(start, max(int(high / self._step) + 1, start + 1))

    def stirred(self, region: tuple[slice, slice], since: float) -> float:
        """The share of a region that has moved after `since`."""
        part = self._moved_at[region]
        return int(np.count_nonzero(part > since)) / part.size

    def accept(self, quad: Quad) -> None:
        """A card lies here in plain view: it is part of the table from now on."""
        mask = np.zeros(self._moved_at.shape, np.uint8)
        cv2.fillConvexPoly(mask, np.round(quad / self._step - 0.5).astype(np.int32), (1,))
        cv2.copyTo(self.picture, cv2.dilate(mask, np.ones((3, 3), np.uint8)), self._table)

    def arrival(self, quad: Quad, after: float, over: list[Quad]) -> float | None:
        """When what lies at this outline came to rest there; None if it was there already at the time `after`.

        It goes by the pixels in which the card differs from what lay there before, so it holds though a hand or
        another card hid most of them for a while. What lies `over` it now is left out.
        """
        points = quads.spots(quad, 0.9, 9, 13)
        for other in over:
            points = points[~quads.within(points, other, 1.15)]
        if not len(points):
            return None
        x, y = np.floor(points / self._step).astype(int).clip(0, np.array(self.picture.shape[1::-1]) - 1).T
        moments = [moment for moment in self.moments if moment.t > after] or [self.moments[-1]]
        earlier = self.moments[-len(moments) - 1].picture if len(moments) < len(self.moments) else self._table
        telling = self.differs(self.picture[None, y, x], earlier[None, y, x])[0]
        if np.count_nonzero(telling) < TELLING * len(telling):
            return None
        x, y = x[telling], y[telling]
        history = np.array([moment.picture[y, x] for moment in moments])
        alike = 1 - self.differs(history, np.repeat(history[-1:], len(history), 0)).mean(1)
        # A card in flight may match by chance in one frame, but not in two running.
        steady = np.minimum(alike, np.append(alike[1:], 1))
        return moments[int(np.argmax(steady > ALIKE))].t

    def was_uncovered(self, card: Quad, top: Quad, before: Picture | None, then: Picture | None) -> bool | None:
        """Whether `card` showed because `top` was taken off it, rather than being laid on it. None if nothing tells.

        `before` is a thumbnail from before `top` came, and `then` one with it in plain view. Where only one of the
        two cards lies, the picture has either gone back to what it was or moved on.
        """
        if before is None or then is None:
            return None
        as_before, as_then = (~self.differs(self.picture, earlier) for earlier in (before, then))
        only_top, only_card = (
            points[~quads.within(points, other, 1.1)]
            for points, other in ((quads.spots(top, 1, 11, 15), card), (quads.spots(card, 1, 11, 15), top))
        )
        went = np.nansum(self.sample(as_before & ~as_then, only_top)) + np.nansum(
            self.sample(as_then & ~as_before, only_card)
        )
        stayed = np.nansum(self.sample(as_then & ~as_before, only_top)) + np.nansum(
            self.sample(as_before & ~as_then, only_card)
        )
        return None if went + stayed < 5 else bool(went > 3 * stayed)

    def hidden(self, quad: Quad) -> float:
        """The share of the middle of an outline that something is in front of."""
        part = self.foreground[self.region(quads.centre(quad), 0.35 * quads.height(quad))]
        return int(np.count_nonzero(part)) / part.size

    def sample(self, mask: Picture, points: Array) -> Array:
        """The values of a mask, or of a stack of them, at points of the table; NaN outside the picture."""
        places = np.floor(points / self._step).astype(int)
        x, y, (rows, columns) = places[..., 0], places[..., 1], mask.shape[-2:]
        inside = (x >= 0) & (y >= 0) & (x < columns) & (y < rows)
        return np.where(inside, mask[..., y * inside, x * inside], np.nan)


class Patch:
    """Tells whether one part of the table has changed since it was last looked at."""

    def __init__(self, least: float) -> None:
        self._least = least
        self._region: tuple[slice, slice] = np.s_[:, :]
        self._seen: Picture | None = None

    def remember(self, motion: Motion, region: tuple[slice, slice]) -> None:
        self._region, self._seen = region, motion.picture[region].copy()

    def change(self, motion: Motion) -> float:
        if self._seen is None:
            return 1.0
        different = motion.differs(motion.picture[self._region], self._seen)
        return int(np.count_nonzero(different)) / different.size

    def changed(self, motion: Motion) -> bool:
        return self.change(motion) > self._least
