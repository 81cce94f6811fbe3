"""Where to look: at once where a pile has been disturbed, and now and then at the rest of the table."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablecam.picture import Array, Picture
from tablecam.table.motion import Motion
from tablecam.table.plane import Plane
from tablecam.table.track import Track

LOOK_EVERY, SWEEP_EVERY = 0.06, 0.38
"""Seconds. A card in a quick game is in view for a fifth of one."""
AGAIN_EVERY = 0.5
"""Seconds between looks at a card that has not been found again, though nothing changes there."""
CLOSE, WIDE = 8.0, 6.4
"""Pixels to a centimetre, for a look at a pile and for a sweep."""
AROUND = 10.0
"""Centimetres that a look takes in on each side of a card."""
TABLE = 33.0
"""The same for a sweep, from the middle of the cards."""
DISTURBED = 0.06
"""The share of a card's surroundings that must have changed."""
STIRRED = 0.0015
"""The same for the whole picture."""


@dataclass(frozen=True, eq=False)
class Window:
    low: Array
    high: Array
    detail: float


class Patch(NamedTuple):
    """A card's part of the thumbnail, as it was last looked at."""

    t: float
    region: tuple[slice, slice]
    picture: Picture


class Attention:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._patches: dict[Track, Patch] = {}
        self._swept: Picture | None = None
        self._swept_at = -math.inf

    def start_again(self) -> None:
        self._swept, self._swept_at = None, -math.inf

    def disturbed(self, tracks: list[Track], t: float) -> list[Track]:
        """The cards that are worth a look. All that has changed since it was last looked at is unsettled."""
        found = []
        for track in tracks:
            patch, motion = self._patches.get(track), self._motion
            changed = not patch or motion.differs(motion.picture[patch.region], patch.picture).mean() > DISTURBED
            track.settled &= not changed
            overdue = patch and t - patch.t > AGAIN_EVERY
            if changed or (not track.settled and (track.missing_since or overdue or t - track.seen < 3 * LOOK_EVERY)):
                found.append(track)
        return found

    def looked(self, tracks: list[Track], among: list[Track], plane: Plane, t: float) -> None:
        self._patches = {track: patch for track, patch in self._patches.items() if track in among}
        for track in tracks:
            centre = track.centre
            region = self._motion.region(plane.pixels(centre + (1.15 if track.lying else 1.5) * (track.quad - centre)))
            self._patches[track] = Patch(t, region, self._motion.picture[region].copy())

    def windows(self, tracks: list[Track]) -> list[Window]:
        """Neighbours share one, as far as that makes it smaller than two."""
        boxes: list[tuple[Array, Array]] = []
        for track in tracks:
            low, high = track.centre - AROUND, track.centre + AROUND
            for index, (other_low, other_high) in enumerate(boxes):
                both = np.minimum(low, other_low), np.maximum(high, other_high)
                if (both[1] - both[0]).prod() < 1.1 * ((high - low).prod() + (other_high - other_low).prod()):
                    boxes[index] = both
                    break
            else:
                boxes.append((low, high))
        return [Window(low, high, CLOSE) for low, high in boxes]

    def sweep(self, t: float, tracks: list[Track], plane: Plane, insist: bool) -> Window | None:
        """All that has changed since the last sweep, if one is due."""
        if t - self._swept_at < SWEEP_EVERY:
            return None
        picture = self._motion.picture
        changed = (
            np.ones(picture.shape[:2], bool) if self._swept is None else self._motion.differs(picture, self._swept)
        )
        self._swept_at = t
        rows, columns = np.nonzero(changed)
        if len(rows) < STIRRED * changed.size and not insist:
            return None
        self._swept = picture
        middle = np.mean([track.centre for track in tracks], 0) if tracks else np.zeros(2)
        pixels = (np.column_stack([columns, rows])[:: len(rows) // 300 + 1] + 0.5) * self._motion.step
        pixels = pixels[plane.before_horizon(pixels)]
        places = [plane.table(pixels)] if len(pixels) else []
        places += [track.quad for track in tracks if not track.settled]
        near = np.concatenate([*places, np.zeros((0, 2))])
        near = near[np.abs(near - middle).max(1) < TABLE]
        if not len(near):
            return None
        return Window(near.min(0) - AROUND / 2, near.max(0) + AROUND / 2, WIDE)
