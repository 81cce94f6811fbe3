"""Labelled still scenes of cards on a table, for training."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.art.decks import ENGLISH, FOREIGN, DrawnDeck
from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.art.paint import Shadow, lay, project, rectangle
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.picture import Array, Picture, Quad
from tablecam.simulate.hands import POSES, draw_hand, hand_quad
from tablecam.simulate.lens import photographed, tilted
from tablecam.vision import quads
from tablecam.vision.crops import GLYPHS, SUITS, card_to_picture

SIZE = 320
SCENES_A_DECK = 5
HAND = 255
DECOY = -2
"""The glyph of a thing that is no card, whose outline is kept so that the card network learns to refuse it."""
LABEL = np.dtype([
    ("quad", "f4", (4, 2)),
    ("back", "?"),
    ("glyph", "i1"),
    ("suit", "i1"),
    ("covered", "f4"),  # the share of the card under other cards
    ("hidden", "f4"),  # the share under a hand or out of the picture
    ("fingers", "f4"),  # the share under a hand
    ("index", "f4", (4,)),  # the share of each corner's index in view, or NaN where that is not known
    ("smeared", "?"),
])  # fmt: skip
_GRID = np.array([(x, y) for x in np.linspace(0.02, 0.98, 20) for y in np.linspace(0.015, 0.985, 28)])
_SPOTS = np.array([(x, y) for x in np.linspace(-0.45, 0.45, 4) for y in np.linspace(0.05, 0.95, 6)])


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    cards: Array
    """One `LABEL` for each card, the lowest first."""
    hands: Picture
    """Where hands are, at an eighth of the size."""


def _places(dice: Dice, height: float, width: float, piles: bool) -> Iterator[tuple[float, float, float, bool]]:
    """Centre, angle and face-down or not, for the cards of one to three groups."""
    x, y = (SIZE / 2 + dice.gauss(0, 0.11 * SIZE) for _ in "xy")
    angle = dice.uniform(0, math.tau) if dice.chance(0.6) else dice.randrange(4) * math.pi / 2 + dice.gauss(0, 0.08)
    for _ in range(dice.choice([1, 2, 2, 3, 3, 4] if height < 170 else [1, 1, 2])):
        kind = dice.choices(
            ["single", "pile", "pair", "fan", "column", "backs"],
            [5, 80, 8, 1, 4, 2] if piles else [22, 36, 15, 6, 6, 15],
        )[0]
        if kind == "single":
            yield x, y, angle, False
        elif kind in ("pile", "backs"):
            mess = dice.ratio(0.06 if piles else 0.02, 0.2) if kind == "pile" else dice.ratio(0.004, 0.06)
            twist = dice.choice([0.6, 2.5, 2.5])
            for _ in range(dice.randint(2, 7) if kind == "pile" else dice.randint(1, 4)):
                yield (
                    x + dice.gauss(0, mess * height),
                    y + dice.gauss(0, mess * height),
                    angle + dice.gauss(0, mess * twist),
                    kind == "backs",
                )
        elif kind == "pair":
            way, apart = dice.uniform(0, math.tau), dice.uniform(0.3, 1.05) * height
            yield x + apart * math.cos(way), y + apart * math.sin(way), angle + dice.gauss(0, 0.5), dice.chance(0.1)
            yield x, y, angle, dice.chance(0.05)
        elif kind == "fan":
            step, down = dice.uniform(0.12, 0.35), dice.chance(0.4)
            for turn in angle + step * (np.arange(dice.randint(2, 5)) - 2):
                yield (
                    x + (np.sin(turn) - np.sin(angle)) * height * 0.6,
                    y - (np.cos(turn) - np.cos(angle)) * height * 0.6,
                    turn,
                    down,
                )
        else:
            step, backs = dice.uniform(0.08, 0.4) * height, dice.randint(0, 3)
            way = angle + dice.choice([0, 0, dice.uniform(0, math.tau)])
            for i in range(count := dice.randint(2, 5)):
                yield (
                    x - np.sin(way) * step * (i - count + 1),
                    y + np.cos(way) * step * (i - count + 1),
                    angle + dice.gauss(0, 0.03),
                    i < backs,
                )
        way = angle + dice.choice([0, math.pi, dice.uniform(0, math.tau)])
        apart = dice.uniform(1.02, 1.7) * (width if dice.chance(0.7) else height)
        x, y = x + apart * math.cos(way), y + apart * math.sin(way)
        angle += dice.gauss(0, dice.choice([0.03, 0.2, 0.8]))


def _owners(owner: Picture, quad: Quad, points: Array) -> Array:
    """What shows at points of a card's own square; -1 outside the picture."""
    x, y = np.round(project(points, card_to_picture(quad))).astype(int).T
    inside = (x >= 0) & (x < SIZE) & (y >= 0) & (y < SIZE)
    return np.where(inside, owner[y.clip(0, SIZE - 1), x.clip(0, SIZE - 1)].astype(int), -1)


def _label(
    deck: DrawnDeck, code: str, quad: Quad, number: int, cards: Picture, owner: Picture, smeared: bool
) -> tuple[object, ...]:
    above, shown = _owners(cards, quad, _GRID), _owners(owner, quad, _GRID)
    index, aspect = deck.index, 280 / deck.width
    box = _SPOTS * (index.width * aspect, index.height) + (index.x * aspect, index.top)
    right = box * (-1, 1) + (1, 0)
    seen = [float(np.mean(_owners(owner, quad, spots) == number)) for spots in (box, right, 1 - box, 1 - right)]
    if code == "BACK" or index.corners == 2:
        seen = [0, 0, 0, 0] if code == "BACK" else [seen[0], 0, seen[2], 0]
    if index.kind == "printed" and code != "BACK":
        seen = [math.nan] * 4 if code == "JOKER" else [seen[0], math.nan, seen[2], math.nan]
    glyph = -1 if code == "BACK" else GLYPHS.index(deck.glyph(code))
    suit = SUITS.index(code[1]) if len(code) == 2 else -1
    fingers = np.mean(shown == HAND)
    return (
        quad,
        code == "BACK",
        glyph,
        suit,
        np.mean(above > number),
        fingers + np.mean(shown < 0),
        fingers,
        seen,
        smeared,
    )


def _bowed(dice: Dice, sprite: Picture) -> Picture:
    """A bent card: its edges curve, and a band of it catches the light."""
    rows, columns = sprite.shape[:2]
    y, x = np.indices((rows, columns), np.float32)
    arch = 1 - (2 * y / rows - 1) ** 2
    bent = cv2.remap(sprite, x + (arch * dice.uniform(0, 7)) * (x / columns * 2 - 1), y, cv2.INTER_LINEAR)
    shine = np.exp(-(((y[:, :1] / rows - dice.random()) / dice.uniform(0.05, 0.25)) ** 2))[..., None] * dice.uniform(
        0, 0.6
    )
    bent[..., :3] += ((255 - bent[..., :3]) * shine).astype(np.uint8)
    return bent


def _draw(dice: Dice, art: Art, deck: DrawnDeck, hands: list[Picture], surface: Picture) -> Scene:
    height = dice.ratio(92, 225)
    width = height * deck.width / 280 * (dice.uniform(0.9, 1.35) if dice.chance(0.04) else 1)
    tilt = math.radians(dice.uniform(0, 52) if dice.chance(0.45) else dice.uniform(0, 10))
    view = tilted(SIZE, SIZE, tilt, dice.uniform(0, math.tau), max(height * dice.uniform(2.5, 9), 600))
    turn = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), dice.uniform(0, 360), dice.ratio(0.7, 1.8))
    picture = cv2.warpAffine(surface, turn, (SIZE, SIZE), borderMode=cv2.BORDER_REFLECT)
    if dice.chance(0.15):  # the edge of a mat or of the table
        mat = cv2.cvtColor(draw_surface(dice, art, 160, 160), cv2.COLOR_BGR2BGRA)
        size = dice.uniform(2.2, 4) * height
        lay(picture, mat, rectangle(dice.uniform(-100, 420), dice.uniform(-100, 420), size, size, dice.uniform(0, 3)))
    way = dice.uniform(0, math.tau)
    reach, depth = dice.ratio(0.002, 0.015) * height, dice.uniform(0.05, 0.55)
    # Clean cards in flat light show no edge on each other. Only the print then tells which is on top.
    seamless = deck.edge > 0.93
    flat = Shadow(
        reach * math.cos(way), reach * math.sin(way), dice.ratio(0.5, 4), dice.uniform(0, 0.13) if seamless else depth
    )
    high = Shadow(flat.dx * 9, flat.dy * 9, dice.uniform(4, 16), dice.uniform(0.1, 0.5))
    empty, decoys = dice.chance(0.12) and not seamless, []
    for _ in range(dice.randint(1, 6) if empty or dice.chance(0.3) else 0):
        thing, size = draw_thing(dice, art), dice.ratio(0.35, 1.7) * height
        aspect = thing.shape[1] / thing.shape[0]
        place = rectangle(
            dice.uniform(0, SIZE), dice.uniform(0, SIZE), size * aspect**0.5, size / aspect**0.5, dice.uniform(0, 7)
        )
        if lay(picture, thing, project(place, view), flat):
            decoys.append((quads.portrait(project(place, view)), False, DECOY, -1, 1, 0, 0, [0] * 4, False))
    cards, laid = np.zeros((SIZE, SIZE), np.uint8), []
    places = [] if empty else list(_places(dice, height, width, seamless))
    flying = dice.chance(0.06)
    for i, (x, y, angle, down) in enumerate(places):
        rank = dice.choice("A23456789TJQKAJQK")
        code = "BACK" if down else "JOKER" if dice.chance(0.03) else rank + dice.choice(SUITS)
        quad = project(rectangle(x, y, width, height, angle + dice.randrange(2) * math.pi), view)
        quad += dice.arrays.normal(0, 0.005 * height, (4, 2))  # no card lies quite flat
        moving = flying and i == len(places) - 1
        smear = (dice.gauss(0, 0.1) * height, dice.gauss(0, 0.1) * height) if moving else (0.0, 0.0)
        sprite = cv2.multiply(deck[code], (*[dice.uniform(0.98 if seamless else 0.93, 1)] * 3, 1))
        if dice.chance(0.12):
            sprite = _bowed(dice, sprite)
        lifted = i == len(places) - 1 and dice.chance(0.1)
        if patch := lay(picture, sprite, quad, high if moving or lifted else flat, smear):
            laid.append((code, quad, moving))
            cards[patch.window][patch.alpha > 127] = len(laid)
    owner = cards.copy()
    for _ in range(dice.choices([0, 1, 2], [55, 37, 8])[0]):
        hand, angle = dice.choice(hands), dice.uniform(0, math.tau)
        x, y = dice.choice(laid[-3:])[1].mean(0) if laid and dice.chance(0.8) else dice.arrays.uniform(0, SIZE, 2)
        back = dice.uniform(-0.35, 0.55) * height
        place = hand_quad(
            hand, x - math.sin(angle) * back, y + math.cos(angle) * back, angle, height * dice.uniform(0.9, 1.3)
        )
        smear = (dice.gauss(0, 0.08) * height, dice.gauss(0, 0.08) * height) if dice.chance(0.3) else (0.0, 0.0)
        if patch := lay(picture, hand, place, high, smear):
            owner[patch.window][patch.alpha > 127] = HAND
    labels = [_label(deck, code, quad, i + 1, cards, owner, moving) for i, (code, quad, moving) in enumerate(laid)]
    jpeg = cv2.imencode(".jpg", photographed(dice, picture, height), [cv2.IMWRITE_JPEG_QUALITY, dice.randint(45, 92)])[
        1
    ]
    hand_map = cv2.resize((owner == HAND).astype(np.uint8) * 255, (SIZE // 8, SIZE // 8), interpolation=cv2.INTER_AREA)
    return Scene(jpeg.tobytes(), np.array([*decoys, *labels], LABEL), hand_map)


def draw_scenes(seed: int, count: int, art: Art) -> Iterator[Scene]:
    dice = Dice(seed)
    hands = [draw_hand(dice.getrandbits(32), dice.choice(POSES)) for _ in range(4 + count // 25)]
    for i in range(count):
        if i % SCENES_A_DECK == 0:
            deck = DrawnDeck(dice.getrandbits(32), art, dice.choice(FOREIGN) if dice.chance(0.25) else ENGLISH)
        if i % 2 == 0:
            surface = draw_surface(dice, art, SIZE, SIZE)
        yield _draw(dice, art, deck, hands, surface)
