"""Mimes, drawn as coarsely as the watcher's thumbnails show a table: there a finger is a pixel or two wide, and a
stick passes for it. A sketch costs a hundredth of a rendered frame, so the network meets every way in which arms cross.
"""

import cmath
import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.art.dice import Colour, Dice
from tablecam.picture import Array, Picture
from tablecam.table.plane import HEIGHT, WIDTH
from tablecam.train.mime import BACK, FACES, Arm, Carried, Lying, Mime

SIDE, DETAIL = 208, 2.4
"""Of the canvas: pixels along it, and to a centimetre."""
FRACTION = 3
"""OpenCV's points are whole numbers of so many halvings of a pixel."""
CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
_FINGERS = np.array([-3.0, -1, 1, 3, 4.5])
"""Centimetres across a hand. The last is the thumb."""


@dataclass(frozen=True)
class Camera:
    foot: complex
    height: float

    def seen(self, places: Array, heights: Array | float) -> Array:
        """Where on the table these seem to be."""
        return np.asarray(self.foot + (places - self.foot) / np.maximum(1 - heights / self.height, 0.4))


@dataclass(frozen=True, eq=False)
class Stroke:
    """Lines of a width in pixels or, with none, filled shapes: for each moment, their points."""

    points: Array
    colour: tuple[float, ...]
    width: int = 0

    def draw(self, canvas: Picture, moment: int) -> None:
        if self.width:
            cv2.polylines(canvas, self.points[moment], False, self.colour, self.width, shift=FRACTION)
        else:
            cv2.fillPoly(canvas, self.points[moment], self.colour, shift=FRACTION)


@dataclass(frozen=True, eq=False)
class Mover:
    shown: Array
    order: Array
    """For each moment: whether it is there, and how high."""
    strokes: list[Stroke]
    shadow: list[Stroke]


def outline(at: Array, turn: Array, roll: Array, points: Array = CORNERS) -> tuple[Array, Array]:
    """The places, and the heights above its middle, of points that run from -1 to 1 across and along a card."""
    across, along = points.real * WIDTH / 2, points.imag * HEIGHT / 2
    at, turn, roll = (each.reshape(-1, *[1] * points.ndim) for each in (at, turn, roll))
    return at + np.exp(1j * turn) * (across * np.cos(roll) + 1j * along), across * np.sin(roll)


def pixels(places: Array) -> Array:
    return np.asarray(np.stack([places.real, places.imag], -1) * DETAIL + (SIDE - 1) / 2)


def _points(places: Array) -> Array:
    return np.asarray(pixels(places).clip(-4 * SIDE, 4 * SIDE) * 2**FRACTION, np.int32)


def _paint(colour: Colour, light: float = 1, mark: int = 0) -> tuple[float, ...]:
    return (*(each * light for each in colour), mark)


class Sketch:
    """A frame's fourth channel is 0 for the table and what lies on it, 255 for people, and for a carried card its
    number from 1."""

    def __init__(self, dice: Dice, mime: Mime, camera: Camera, times: Array) -> None:
        self._dice, self._camera, self._times = dice, camera, times
        self._paper = (
            dice.colour((0.05, 0.65), (0, 0.15), (0.8, 1)) if dice.chance(0.96) else dice.colour(value=(0, 0.2))
        )
        self._back, self._edge = dice.colour(value=(0.15, 0.85)), dice.uniform(0.55, 1)
        self._prints = [self._print() for _ in range(FACES)]
        self._lamp = cmath.rect(dice.ratio(0.15, 1.6), dice.uniform(0, math.tau))
        self._shade, self._softness = round(255 * dice.uniform(0.25, 1) ** 0.6), dice.choice([1, 3, 5, 9])
        self._table, self._lying = self._surface(), sorted(mime.lying, key=lambda card: card.since)
        self._changes = sorted(t for card in mime.lying for t in (card.since, card.until))
        self._laid: tuple[int, Picture] = -1, self._table
        clothes = [self._person() for _ in mime.chairs]
        self._flat = {card: self._flat_card(card) for card in self._lying}
        arms = {arm: self._arm(arm, *clothes[arm.player]) for arm in mime.arms}
        cards = [self._carried(card, mark, arms[card.arm]) for mark, card in enumerate(mime.carried, 1)]
        self._movers = [*arms.values(), *cards]

    def frame(self, moment: int) -> Picture:
        canvas = self._lying_at(float(self._times[moment])).copy()
        movers = sorted((each for each in self._movers if each.shown[moment]), key=lambda each: each.order[moment])
        shade = np.full((SIDE // 2, SIDE // 2, 4), 255, np.uint8)
        for stroke in (stroke for mover in movers for stroke in mover.shadow):
            stroke.draw(shade, moment)
        soft = cv2.resize(cv2.blur(shade, (self._softness,) * 2), (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)
        cv2.multiply(canvas, soft, canvas, 1 / 255)
        for stroke in (stroke for mover in movers for stroke in mover.strokes):
            stroke.draw(canvas, moment)
        return canvas

    def _surface(self) -> Picture:
        dice = self._dice
        colour = dice.choice([dice.colour(), dice.colour((0.03, 0.12), (0.2, 0.8)), dice.colour(saturation=(0, 0.12))])
        grain = dice.clouds(SIDE, SIDE, dice.randint(2, 70), dice.randint(2, 70)) * dice.ratio(0.01, 0.25)
        light = 1 + grain + dice.clouds(SIDE, SIDE, 3, 3) * dice.uniform(0, 0.15)
        table = cv2.merge([(light * each).clip(0, 255).astype(np.uint8) for each in _paint(colour)])
        for _ in range(dice.choice([0, 0, 2, 6])):
            at = cmath.rect(dice.uniform(18, 45), dice.uniform(0, math.tau))
            thing = at + cmath.rect(1, dice.random()) * (CORNERS.real * dice.ratio(1, 14) + CORNERS.imag * 4j)
            Stroke(_points(thing)[None, None], _paint(dice.colour())).draw(table, 0)
        return table

    def _print(self) -> tuple[Array, Colour]:
        """Blots of ink: a court's panels, or pips."""
        dice = self._dice
        if dice.chance(0.25):
            return CORNERS[None] * 0.72, dice.colour((0, 0.16), (0.1, 0.5), (0.35, 0.7))
        rows = np.linspace(-0.6, 0.6, dice.randint(2, 4))
        columns = dice.choice([[0.0], [-0.42, 0.42], [-0.42, 0.42]])
        places = np.array([x + 1j * y for x in columns for y in rows])
        ink = dice.colour((0.97, 1.02), (0.5, 0.9), (0.6, 0.95)) if dice.chance(0.5) else dice.colour(value=(0, 0.35))
        return places[:, None] + CORNERS * dice.uniform(0.04, 0.11), ink

    def _card(self, face: int, pose: tuple[Array, ...], light: float, mark: int) -> list[Stroke]:
        at, height, turn, roll = pose

        def points(shapes: Array, hidden: Array | bool = False) -> Array:
            places, rise = outline(at, turn, roll, shapes)
            seen = self._camera.seen(places, np.maximum(0, height[:, None, None] + rise))
            return _points(seen + 1e3 * np.reshape(hidden, (-1, 1, 1)))

        face_down = np.cos(roll) < 0 if face != BACK else np.ones(len(at), bool)
        blots, ink = self._prints[face]
        strokes = [
            Stroke(points(CORNERS[None]), _paint(self._paper, light * self._edge, mark)),
            Stroke(points(CORNERS[None] * 0.88), _paint(self._paper, light, mark)),
            Stroke(points(blots, face_down), _paint(ink, light, mark)),
        ]
        back = Stroke(points(CORNERS[None] * 0.82, ~face_down), _paint(self._back, light, mark))
        return strokes + [back] * bool(face_down.any())

    def _flat_card(self, card: Lying) -> list[Stroke]:
        return self._card(card.face, tuple(np.array([each]) for each in (card.at, 0.0, card.turn, 0.0)), 1, 0)

    def _lying_at(self, t: float) -> Picture:
        if (changes := bisect_right(self._changes, t)) != self._laid[0]:
            self._laid = changes, self._table.copy()
            for stroke in (each for card in self._lying if card.since <= t < card.until for each in self._flat[card]):
                stroke.draw(self._laid[1], 0)
        return self._laid[1]

    def _shadow(self, places: Array, heights: Array, width: float = 0) -> Stroke:
        points = _points(places + heights * self._lamp) // 2
        return Stroke(points, (self._shade,) * 4, round(width * DETAIL / 2))

    def _carried(self, card: Carried, mark: int, arm: Mover) -> Mover:
        at, height, turn, roll = pose = card.route.at(self._times)
        shown = (self._times >= card.route.times[0]) & (self._times < card.route.times[-1])
        over_its_hand = self._dice.chance(0.2) * (height > 1)
        order = np.where(over_its_hand, arm.order + 0.01, np.minimum(height, arm.order - 0.01))
        shadow = self._shadow(outline(at, turn, roll)[0][:, None], height[:, None, None])
        return Mover(shown, order, self._card(card.face, pose, self._dice.uniform(0.7, 1.08), mark), [shadow])

    def _person(self) -> tuple[Colour, Colour, float]:
        """Skin, sleeve and size."""
        dice = self._dice
        skin = dice.colour((0.01, 0.1), (0.15, 0.65), (0.15, 0.95)) if dice.chance(0.93) else dice.colour()
        return skin, dice.choice([skin, dice.colour(), dice.colour(saturation=(0, 0.2))]), dice.uniform(0.75, 1.35)

    def _arm(self, arm: Arm, skin: Colour, sleeve: Colour, size: float) -> Mover:
        dice, (at, height, short, spread) = self._dice, arm.route.at(self._times)
        straight = (at - arm.shoulder) / np.abs(at - arm.shoulder)
        wrist_turn = arm.side * dice.gauss(0.15, 0.4) * np.sin(self._times * dice.uniform(0, 4) + dice.uniform(0, 3))
        ahead = straight * np.exp(1j * (arm.bend + 1.4 * wrist_turn))
        across, arch = ahead * 1j * arm.side * size, dice.uniform(2.5, 9)
        tip = at - ahead * short - across * dice.gauss(0.8, 2.2)
        knuckles = tip - ahead * size * (2.5 + 4.5 * spread)
        wrist = knuckles - ahead * size * 8
        elbow = wrist - straight * cmath.rect(24 * size, arm.bend * dice.uniform(0.3, 1.5))
        tips = tip[:, None] + across[:, None] * _FINGERS * (0.5 + spread[:, None]) - ahead[:, None] * _FINGERS**2 / 5
        roots = knuckles[:, None] + across[:, None] * _FINGERS * 0.8 - ahead[:, None] * (0, 0, 0, 0, 5)
        cuff, rise = dice.uniform(0.1, 0.9), dice.uniform(-2, 10)
        lines = [
            (np.stack([wrist + (elbow - wrist) * cuff, elbow, arm.shoulder + 0 * at], 1)[:, None], 8.0, sleeve),
            (np.stack([wrist, wrist + (elbow - wrist) * cuff], 1)[:, None], 5.8, skin),
            (np.stack([wrist + ahead * 2.5, knuckles - ahead * 2], 1)[:, None], 7.6, skin),
            (np.stack([roots, tips], 2), 2.0, skin),
        ]
        heights = [(arch + rise * cuff, arch + rise, 30), (arch, arch + rise * cuff), (arch, arch), (arch * 0.9, 0.5)]
        strokes, shadow, tones = [], [], dice.arrays.normal(1, 0.08, len(lines)).tolist()
        for light, share in ((dice.uniform(0.6, 0.9), 1), (1, 0.6)):
            for (places, width, colour), above, tone in zip(lines, heights, tones, strict=True):
                up = height[:, None, None] + above
                pen = max(1, round(width * size * share * DETAIL / (1 - arch / self._camera.height)))
                strokes.append(Stroke(_points(self._camera.seen(places, up)), _paint(colour, light * tone, 255), pen))
                shadow += [self._shadow(places, up, width * size)] * (share == 1)
        # A hand that is down on the table is under one that passes.
        return Mover(np.ones(len(at), bool), height + dice.uniform(0.1, 2.5), strokes, shadow)


def exposures(sketch: Sketch, frames: int, each: int) -> Iterator[tuple[Picture, Picture]]:
    """Each frame, smeared over `each` moments, with the marks of what it shows."""
    for first in range(0, frames * each, each):
        picture = sketch.frame(first)
        marks = cv2.extractChannel(picture, 3)
        for later in range(1, each):
            picture = cv2.addWeighted(picture, later / (later + 1), sketch.frame(first + later), 1 / (later + 1), 0)
        yield picture, marks
