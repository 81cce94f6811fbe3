"""Samples for the approach network: a sketch as a camera's thumbnails show it, and the cards to ask about."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array, Picture
from tablecam.table.plane import HEIGHT
from tablecam.table.track import IN_PLACE
from tablecam.train.mime import Carried, Mime
from tablecam.train.scene import UNKNOWN
from tablecam.train.sketches import CORNERS, DETAIL, SIDE, Camera, Sketch, exposures, outline, pixels
from tablecam.vision.approach import AROUND, FRAMES, clip

LENGTH = 72
"""Frames in a sketch."""
STEPS = {1 / 15: 10, 1 / 12.5: 2, 1 / 10: 1, 1 / 30: 0.7, 1 / 60: 0.3}
"""Seconds at the table between the watcher's looks, for common cameras and for slow motion, and how often."""
SOME_PLAYERS = 4
PAIRS = np.arange(FRAMES - 1.5, 0, -2)
"""How many frames ago the middle of each pair was."""
FAR = 12.0
"""Centimetres. Of a card that is further off than this, only the direction matters."""
LINGERING = 4
"""A card that is over a pile for more frames than this is asked about more: it is the hard case."""
_SPOTS = np.array([x + 1j * y for x in (-0.7, 0, 0.7) for y in (-0.75, -0.25, 0.25, 0.75)])


class Question(NamedTuple):
    frame: int
    corners: Array
    card: Carried
    came: int | None
    """The first frame in which it lay there. None for a card in the air."""


def clip_samples(dice: Dice) -> Iterator[tuple[Picture, Array]]:
    """Each with its truth: the ways to the chairs, the right one first; whether it was flipped; when it came; and
    where it was on its way."""
    step, smear = dice.choices(list(STEPS), list(STEPS.values()))[0], dice.choice([1, 2, 2])
    times = np.arange(LENGTH) * step
    mime, tilt = Mime(dice, LENGTH * step), dice.choice([dice.uniform(0, 0.35), dice.uniform(0.2, 1.17)])
    distance = dice.ratio(35, 80)
    camera = Camera(1j * distance * math.sin(tilt), distance * math.cos(tilt))
    moments = (times[:, None] - np.arange(smear) * step * dice.uniform(0.04, 0.25)).ravel()
    frames, marks = zip(*exposures(Sketch(dice, mime, camera, moments), LENGTH, smear), strict=True)
    size = np.round(SIDE / DETAIL / dice.ratio(0.5, 1.2) * np.array([1, max(0.5, math.cos(tilt))])).astype(int)
    thumbnails = _thumbnails(dice, frames, (int(size[0]), int(size[1])))
    for asked in (*_laid(dice, mime, times, marks), *_held(dice, mime, camera, times, marks)):
        corners = asked.corners + dice.arrays.normal(0, 0.25, 4) + complex(dice.gauss(0, 0.3), dice.gauss(0, 0.3))
        at = complex(corners.mean())
        # The camera's place is only estimated.
        to_camera = (camera.foot - at) / camera.height * dice.ratio(0.8, 1.25) + cmath.rect(0.12, dice.uniform(0, 7))
        axes = to_camera / abs(to_camera) / 1j * dice.ratio(0.92, 1.08)
        places = ((pixels(at + AROUND * axes) + 0.5) * size / SIDE - 0.5).astype(np.float32)
        shown = clip(thumbnails[: asked.frame + 1], places, (corners - at) / axes, abs(to_camera))
        ways = np.roll([(chair - at) / axes for chair in mime.chairs], -asked.card.arm.player)
        ways = np.pad(ways / np.abs(ways), (0, SOME_PLAYERS - len(ways)))
        came = UNKNOWN if asked.came is None else max(0, asked.came - asked.frame + FRAMES)
        path = (camera.seen(*asked.card.route.at(times[asked.frame] - step * PAIRS)[:2]) - at) / axes / FAR
        path /= np.sqrt(1 + np.abs(path) ** 2)
        yield shown, np.array([*ways.real, *ways.imag, asked.card.flipped, came, *path.real, *path.imag], np.float32)


def _thumbnails(dice: Dice, frames: tuple[Picture, ...], size: tuple[int, int]) -> list[Picture]:
    """In Y, U and V, with the camera's noise and tremble, and whatever its frame cuts off."""
    gains = dice.uniform(0.55, 1.15) * np.exp(dice.arrays.normal(0, 0.06, 3))
    to_video = np.array([[0.098, 0.504, 0.257], [0.439, -0.291, -0.148], [-0.071, -0.368, 0.439]]) * gains
    noise = dice.arrays.normal(0, dice.ratio(0.3, 4), (size[1] * 2, size[0], 3)) * (1, 0.6, 0.6)
    noise, tremble, flicker = noise.astype(np.int16), dice.choice([0, 0, 0.1, 0.3]), dice.choice([0, 0.01, 0.03])
    half = np.array([dice.ratio(13, 80), dice.ratio(22, 80)]) * DETAIL / SIDE * 2
    grid = np.linspace(-1, 1, size[0]) + 1j * np.linspace(-1, 1, size[1])[:, None]
    grid = grid * cmath.rect(1, dice.uniform(0, math.tau))
    outside = np.nonzero((np.abs(grid.real) > half[0]) | (np.abs(grid.imag) > half[1]))
    thumbnails = []
    for frame in frames:
        x, y = dice.gauss(0, tremble), dice.gauss(0, tremble)
        move = np.array(
            [[SIDE / size[0], 0, SIDE / size[0] / 2 - 0.5 + x], [0, SIDE / size[1], SIDE / size[1] / 2 - 0.5 + y]]
        )
        soft = cv2.blur(frame, (round(SIDE / size[0]) | 1, round(SIDE / size[1] - 0.5) | 1))
        small = cv2.warpAffine(soft, move, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        colours = np.column_stack([to_video * dice.gauss(1, flicker), np.zeros(3), (16, 128, 128)])
        first = dice.randrange(size[1])
        small = cv2.add(cv2.transform(small, colours), noise[first : first + size[1]], dtype=cv2.CV_8U)
        small[outside] = (0, 128, 128)
        thumbnails.append(small)
    return thumbnails


def _share(marks: Picture, places: Array, mark: int) -> float:
    x, y = np.round(pixels(places)).astype(int).clip(0, SIDE - 1).T
    return float((marks[y, x] == mark).mean())


def _laid(dice: Dice, mime: Mime, times: Array, marks: tuple[Picture, ...]) -> Iterator[Question]:
    """Each card that lands, as soon as enough of it shows for it to be found, and now and then later."""
    for card in mime.lying:
        if card.since == -math.inf:
            continue
        over = [each for each in mime.lying if each.pile == card.pile and each.since > card.since]
        top = (times >= card.since) & (times < min(card.until, card.since + 1.5))
        for each in over:
            top &= (times < each.since) | (times >= each.until)
        pose, enough = (np.array([card.at]), np.array([card.turn]), np.zeros(1)), dice.uniform(0.25, 0.9)
        spots, corners = outline(*pose, _SPOTS)[0][0], outline(*pose)[0][0]
        shows = [int(frame) for frame in np.flatnonzero(top) if _share(marks[frame], spots, 0) > enough]
        carried = next(each for each in mime.carried if each.route.times[-1] == card.since)
        at, height, _, _ = carried.route.at(times)
        came = int(np.argmax((np.abs(at - card.at) + height < IN_PLACE) & (times > card.since - 0.3)))
        later = shows[1:][min(len(shows) - 2, int(dice.expovariate(0.35))) :][: dice.chance(0.75)]
        for frame in shows[:1] + later:
            if frame > FRAMES / 2:
                yield Question(frame, corners, carried, came)


def _held(dice: Dice, mime: Mime, camera: Camera, times: Array, marks: tuple[Picture, ...]) -> Iterator[Question]:
    """Some cards that are over a pile, and not down."""
    for mark, card in enumerate(mime.carried, 1):
        at, height, turn, roll = card.route.at(times)
        piles = np.array([each.at for each in mime.lying if each.pile is not None])
        near = np.abs(camera.seen(at, height)[:, None] - piles).min(1) < HEIGHT * 0.7
        there = near & (roll < 0.3) & (times > card.route.times[0]) & (times < card.route.times[-1])
        frames = (np.flatnonzero(there[FRAMES // 2 :]) + FRAMES // 2).tolist()
        for frame in dice.sample(frames, min(len(frames), dice.chance(0.35) + (len(frames) > LINGERING))):
            spots, corners = (
                camera.seen(outline(at, turn, roll, each)[0][frame], height[frame]) for each in (_SPOTS, CORNERS)
            )
            if _share(marks[frame], spots, mark) > 0.45:
                yield Question(frame, corners, card, None)
