"""A straightened picture of one card, which is all that a deck needs to keep."""

import hashlib
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.picture import Picture, Quad
from tablecam.vision import quads
from tablecam.vision.crops import PADDING
from tablecam.vision.reader import MIRROR
from tablecam.vision.sighting import Sighting

SIZE = (260, 340)
"""Width and height in pixels, with the margin."""
QUALITY = 92
"""Of the JPEG, from 0 to 100."""
OUTLINE: Quad = np.array([[40, 40], [220, 40], [220, 300], [40, 300]], np.float32)
"""Where the card lies in its picture. The margin lets it be cropped a little wrongly, as it will be in play."""


@dataclass(frozen=True, eq=False)
class Specimen:
    code: str
    """A card's code, `JOKER` or `BACK`."""
    picture: Picture
    jpeg: bytes = b""
    """What the picture was read from, if it comes from a deck file."""

    @property
    def rank(self) -> str:
        """A joker's or a back's is its whole code."""
        return self.code[0] if self.suit else self.code

    @property
    def suit(self) -> str | None:
        return self.code[1] if len(self.code) == 2 else None


def compressed(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def digest(jpeg: bytes) -> str:
    """What tells one stored picture from another."""
    return hashlib.sha256(jpeg).hexdigest()[:24]


def upright(picture: Picture, seen: Sighting) -> Picture:
    """A specimen's picture of a card: straightened, and the right way round if a mirror showed it."""
    quad = seen.quad[MIRROR] if seen.mirrored > 0.5 else seen.quad
    if (excess := quads.height(quad) / 260) > 1.4:
        picture = cv2.resize(picture, None, fx=1 / excess, fy=1 / excess, interpolation=cv2.INTER_AREA)
        quad = (quad + 0.5) / excess - 0.5
    return cv2.warpPerspective(
        picture, cv2.getPerspectiveTransform(quad.astype(np.float32), OUTLINE), SIZE, borderValue=PADDING
    )


def card_only(picture: Picture) -> Picture:
    return picture[34:-34, 34:-34]


def likeness(one: Picture, other: Picture) -> float:
    """How alike two specimens' pictures are, either way up, from -1 to 1."""
    first, second = (
        cv2.resize(cv2.cvtColor(card_only(picture), cv2.COLOR_BGR2GRAY), (48, 68), interpolation=cv2.INTER_AREA)
        for picture in (one, other)
    )
    return max(
        float(cv2.matchTemplate(turned, second[4:-4, 4:-4], cv2.TM_CCOEFF_NORMED).max())
        for turned in (first, cv2.flip(first, -1))
    )


def roughened(picture: Picture, chance: np.random.Generator) -> tuple[Picture, Quad]:
    """The specimen as a webcam might show it in play, with the outline as it might be found."""
    scale = chance.uniform(0.33, 0.8)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    outline = (OUTLINE + 0.5 + chance.normal(0, 2.2, (4, 2)) + chance.normal(0, 2, 2)) * scale - 0.5
    if chance.random() < 0.3:
        tip = outline[chance.integers(4)] + chance.normal(0, 25 * scale, 2)
        finger = np.array([70, 100, 160]) * chance.uniform(0.4, 1.4)
        cv2.circle(small, tip.astype(int).tolist(), round(45 * scale), finger.tolist(), -1)
    small = cv2.GaussianBlur(small, (0, 0), chance.uniform(0.3, 1.1))
    lamp = np.diag(chance.uniform(0.5, 1.15) * chance.uniform(0.9, 1.1, 3))
    lit = cv2.transform(small, np.column_stack([lamp, np.full(3, chance.uniform(0, 20))]))
    noise = chance.standard_normal((*small.shape[:2], 1), np.float32) * chance.uniform(0, 4)
    return np.clip(lit + noise, 0, 255).astype(np.uint8), np.roll(outline, 2 * chance.integers(2), 0).astype(np.float32)
