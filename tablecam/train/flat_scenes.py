"""Flat scenes: sprites laid on a table. They are quick to draw, and show far more decks than rendered ones can."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from tablecam.art.decks import ART_HEIGHT, DrawnDeck
from tablecam.art.library import Art
from tablecam.art.paint import Shadow, lay, project, rectangle
from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture, Quad
from tablecam.train.camera_effects import LOST_FOCUS, photographed, tilted, unevenly_lit
from tablecam.train.hands import HAND_POSES, draw_hand, hand_quad
from tablecam.train.scene import (
    CARD_PART,
    LABEL,
    PERSON_PART,
    UNKNOWN,
    LabelledScene,
    any_deck,
    indices_in_view,
    owners_on,
    print_of,
)
from tablecam.train.tables import Tables, draw_decoy
from tablecam.vision import quads

FLAT_SIDE = 448
SCENES_A_DECK = 3
SCENES_A_HAND = 25
"""Decks and hands are slow to draw, so a new one is drawn only after so many scenes."""
ARM_LENGTH = 8
"""Card heights from the fingertips to the chest."""
_HIDDEN = 255
_CARD_GRID = np.array([(x, y) for x in np.linspace(0.02, 0.98, 20) for y in np.linspace(0.015, 0.985, 28)])


@dataclass(frozen=True, eq=False)
class _LaidCard:
    code: str
    quad: Quad
    smear: float
    lifted: bool


def _places(rng: Rng, height: float, width: float, piles: bool) -> Iterator[tuple[float, float, float, bool]]:
    """Centre, angle and face-down or not, for the cards of a few groups."""
    x, y = (FLAT_SIDE / 2 + rng.gauss(0, 0.13 * FLAT_SIDE) for _ in "xy")
    angle = rng.uniform(0, math.tau) if rng.chance(0.6) else rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.08)
    for _ in range(rng.choice([2, 3, 4, 4, 5, 6] if height < 150 else [1, 2, 2, 3])):
        kind = rng.choices(
            ["single", "pile", "pair", "fan", "column", "backs", "row"],
            [5, 70, 8, 1, 4, 2, 10] if piles else [18, 32, 15, 5, 5, 15, 10],
        )[0]
        if kind == "single":
            yield x, y, angle, False
        elif kind in ("pile", "backs"):
            mess = rng.log_uniform(0.05 if piles else 0.01, 0.2) if kind == "pile" else rng.log_uniform(0.004, 0.06)
            twist = rng.choice([0.6, 2.5, 2.5])
            for _ in range(rng.randint(2, 7) if kind == "pile" else rng.randint(1, 4)):
                yield (
                    x + rng.gauss(0, mess * height),
                    y + rng.gauss(0, mess * height),
                    angle + rng.gauss(0, mess * twist),
                    kind == "backs",
                )
        elif kind == "pair":
            way, apart = rng.uniform(0, math.tau), rng.uniform(0.3, 1.05) * height
            yield x + apart * math.cos(way), y + apart * math.sin(way), angle + rng.gauss(0, 0.5), rng.chance(0.1)
            yield x, y, angle, rng.chance(0.05)
        elif kind == "row":
            step, way = width * rng.uniform(0.98, 1.2), angle + rng.gauss(0, 0.08)
            for _ in range(rng.randint(2, 4)):
                yield x, y, angle + rng.gauss(0, 0.04), False
                x, y = x + step * math.cos(way), y + step * math.sin(way)
        elif kind == "fan":
            step, down = rng.uniform(0.12, 0.35), rng.chance(0.4)
            for turn in angle + step * (np.arange(rng.randint(2, 5)) - 2):
                yield (
                    x + (np.sin(turn) - np.sin(angle)) * height * 0.6,
                    y - (np.cos(turn) - np.cos(angle)) * height * 0.6,
                    turn,
                    down,
                )
        else:
            step, backs = rng.uniform(0.08, 0.4) * height, rng.randint(0, 3)
            way = angle + rng.choice([0, 0, rng.uniform(0, math.tau)])
            for i in range(length := rng.randint(2, 5)):
                yield (
                    x - np.sin(way) * step * (i - length + 1),
                    y + np.cos(way) * step * (i - length + 1),
                    angle + rng.gauss(0, 0.03),
                    i < backs,
                )
        way = angle + rng.choice([0, math.pi, rng.uniform(0, math.tau)])
        apart = rng.uniform(1.02, 1.7) * (width if rng.chance(0.7) else height)
        x, y = x + apart * math.cos(way), y + apart * math.sin(way)
        if max(abs(x - FLAT_SIDE / 2), abs(y - FLAT_SIDE / 2)) > FLAT_SIDE / 2:
            x, y = (rng.uniform(0.1, 0.9) * FLAT_SIDE for _ in "xy")
        angle += rng.gauss(0, rng.choice([0.03, 0.2, 0.8]))


def _bowed(rng: Rng, sprite: Picture) -> Picture:
    """A bent card: its edges curve, and a band of it catches the light."""
    rows, columns = sprite.shape[:2]
    y, x = np.indices((rows, columns), np.float32)
    arch = 1 - (2 * y / rows - 1) ** 2
    bent = cv2.remap(sprite, x + (arch * rng.uniform(0, 7)) * (x / columns * 2 - 1), y, cv2.INTER_LINEAR)
    shine = np.exp(-(((y[:, :1] / rows - rng.random()) / rng.uniform(0.05, 0.25)) ** 2))[..., None] * rng.uniform(
        0, 0.6
    )
    bent[..., :3] += ((255 - bent[..., :3]) * shine).astype(np.uint8)
    return bent


def _view(rng: Rng, height: float) -> Array:
    tilt = math.radians(rng.choices([rng.uniform(0, 10), rng.uniform(10, 50), rng.uniform(50, 70)], [38, 32, 30])[0])
    view = tilted(FLAT_SIDE, FLAT_SIDE, tilt, rng.uniform(0, math.tau), max(height * rng.log_uniform(2.2, 9), 560))
    if rng.chance(0.1):  # a picture that was squeezed to another shape
        squeeze = rng.log_uniform(0.72, 1.38)
        view = np.array([[squeeze, 0, FLAT_SIDE / 2 * (1 - squeeze)], [0, 1, 0], [0, 0, 1]]) @ view
    return view


def _any_face(rng: Rng) -> str:
    return "JOKER" if rng.chance(0.03) else rng.choice("A23456789TJQKAJQK") + rng.choice("CDHS")


class _Painter:
    """One scene, as it is built up."""

    def __init__(self, rng: Rng, deck: DrawnDeck, faces: list[str], table: Picture) -> None:
        """`faces` lists the cards that the deck has drawn so far. They are used again where little will show."""
        self._rng, self._deck, self._faces, self._picture = rng, deck, faces, table
        height = self._height = rng.log_uniform(70, 225)
        self._view = _view(rng, height)
        way, reach = rng.uniform(0, math.tau), rng.log_uniform(0.002, 0.015) * height
        # Clean cards in flat light show no edge on each other. Only the print then tells which is on top.
        self.seamless = deck.edge > 0.93
        depth = rng.uniform(0, 0.13) if self.seamless else rng.uniform(0.05, 0.55)
        self._low = Shadow(reach * math.cos(way), reach * math.sin(way), rng.log_uniform(0.5, 4), depth)
        self._high = Shadow(self._low.dx * 9, self._low.dy * 9, rng.uniform(4, 16), rng.uniform(0.1, 0.5))
        self._top, self._parts = np.zeros((2, FLAT_SIDE, FLAT_SIDE), np.uint8)
        self._laid: list[_LaidCard] = []
        self._decoys: list[Quad] = []

    def lay_thing(self, thing: Picture) -> None:
        rng, aspect = self._rng, thing.shape[1] / thing.shape[0]
        size, (x, y) = rng.log_uniform(0.35, 1.7) * self._height, rng.arrays.uniform(0, FLAT_SIDE, 2)
        place = project(rectangle(x, y, size * aspect**0.5, size / aspect**0.5, rng.uniform(0, 7)), self._view)
        if cv2.isContourConvex(place) and lay(self._picture, thing, place, self._low):
            self._decoys.append(quads.portrait(place))

    def lay_cards(self) -> None:
        rng, height = self._rng, self._height
        width = height * self._deck.width / ART_HEIGHT * (rng.uniform(0.9, 1.35) if rng.chance(0.04) else 1)
        places = list(_places(rng, height, width, self.seamless))
        for number, (x, y, angle, down) in enumerate(places, 1):
            buried = any(math.dist((x, y), later[:2]) < 0.3 * height for later in places[number:])
            face = rng.choice(self._faces) if buried and len(self._faces) > 2 else _any_face(rng)
            self._faces += [] if down else [face]
            quad = project(rectangle(x, y, width, height, angle + rng.randrange(2) * math.pi), self._view)
            quad += rng.arrays.normal(0, 0.005 * height, (4, 2))  # no card lies quite flat
            if cv2.isContourConvex(quad) and quads.height(quad) < 1.6 * height:
                self._lay_card("BACK" if down else face, quad, last=number == len(places))

    def _lay_card(self, code: str, quad: Quad, last: bool) -> None:
        rng, height = self._rng, self._height
        moving = last and rng.chance(0.12)
        lifted = moving or (last and rng.chance(0.1))
        smear = (rng.gauss(0, 0.07) * height, rng.gauss(0, 0.07) * height) if moving else (0.0, 0.0)
        sprite = cv2.transform(self._deck[code], np.diag([*[rng.uniform(0.98 if self.seamless else 0.93, 1)] * 3, 1]))
        if rng.chance(0.08):
            sprite = _bowed(rng, sprite)
        if patch := lay(self._picture, sprite, quad, self._high if lifted else self._low, smear):
            self._laid.append(_LaidCard(code, quad, math.hypot(*smear) / height, lifted))
            self._top[patch.window][patch.alpha > 127] = len(self._laid)

    def lay_hand(self, hand: Picture) -> None:
        rng, height, angle = self._rng, self._height, self._rng.uniform(0, math.tau)
        on_a_card = self._laid and rng.chance(0.8)
        aim = rng.choice(self._laid[-3:]).quad.mean(0) if on_a_card else rng.arrays.uniform(0, FLAT_SIDE, 2)
        back, size = np.array([-math.sin(angle), math.cos(angle)]), height * rng.uniform(0.9, 1.3)
        tip = aim + back * rng.uniform(-0.35, 0.55) * height
        smear = (rng.gauss(0, 0.08) * height, rng.gauss(0, 0.08) * height) if rng.chance(0.3) else (0.0, 0.0)
        if patch := lay(self._picture, hand, hand_quad(hand, tip[0], tip[1], angle, size), self._high, smear):
            self._parts[patch.window][patch.alpha > 127] = PERSON_PART

    def _label(self, number: int, card: _LaidCard, owner: Picture) -> tuple[object, ...]:
        shown = owners_on(owner, card.quad, _CARD_GRID)
        fingers = np.mean(shown == _HIDDEN)
        return (
            card.quad,
            *print_of(self._deck, card.code),
            np.mean(owners_on(self._top, card.quad, _CARD_GRID) > number),
            fingers + np.mean(shown < 0),
            fingers,
            indices_in_view(self._deck, card.code, card.quad, owner, number),
            card.smear,
            UNKNOWN if fingers else 0,  # a flat hand has no height
            UNKNOWN if fingers or card.lifted else 0,
        )

    def scene(self) -> LabelledScene:
        owner = np.where(self._parts, np.uint8(_HIDDEN), self._top)
        lit, in_focus = unevenly_lit(self._rng, self._picture, self._height), not self._rng.chance(LOST_FOCUS)
        return LabelledScene(
            photographed(self._rng, lit, self._height, in_focus),
            self._height,
            np.array([self._label(number, card, owner) for number, card in enumerate(self._laid, 1)], LABEL),
            self._decoys,
            np.maximum(self._parts, np.minimum(self._top, CARD_PART)),
            in_focus,
            self._deck.finish == "sleeved",
        )


def flat_scenes(seed: int, art: Art) -> Iterator[LabelledScene]:
    rng, hands = Rng(seed), list[Picture]()
    tables = Tables(rng, art)
    for number in count():
        if number % SCENES_A_DECK == 0:
            deck, faces = any_deck(rng, art), list[str]()
        if number % SCENES_A_HAND == 0:
            hands = [*hands[-20:], draw_hand(rng.getrandbits(32), rng.choice(HAND_POSES), ARM_LENGTH)]
        painter = _Painter(rng, deck, faces, tables.draw(FLAT_SIDE))
        empty = rng.chance(0.12) and not painter.seamless
        for _ in range(rng.randint(1, 7) if empty or rng.chance(0.3) else 0):
            painter.lay_thing(draw_decoy(rng, art))
        if not empty:
            painter.lay_cards()
        for _ in range(rng.choices([0, 1, 2], [65, 29, 6])[0]):
            painter.lay_hand(rng.choice(hands))
        yield painter.scene()
