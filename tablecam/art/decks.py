"""An invented deck of cards: each seed gives another maker's design."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tablecam.art.backs import draw_back
from tablecam.art.finishes import on_black, sleeved, worn
from tablecam.art.glyphs import Lettering
from tablecam.art.library import Art
from tablecam.art.paint import blank, resized, stamp, upside_down
from tablecam.art.patterns import doodle, figure
from tablecam.art.pips import draw_pips, layouts
from tablecam.art.rng import Colour, Rng
from tablecam.art.surfaces import draw_surface
from tablecam.picture import Array, Picture

ART_HEIGHT = 280
"""Pixels along a card's sprite."""
FINISHES = ("worn", "black", "four-colour", "sleeved", "souvenir")
ENGLISH_LETTERS = ("A", "J", "Q", "K")
FOREIGN_LETTERS = (
    ("A", "B", "D", "K"),
    ("A", "B", "V", "H"),
    ("1", "V", "D", "R"),
    ("E", "Kn", "D", "K"),
    ("Т", "B", "Д", "K"),
)


@dataclass(frozen=True)
class CornerIndex:
    """The corner index. Sizes are in card heights."""

    kind: str
    corners: int
    x: float
    top: float
    height: float
    width: float
    pip: float

    @property
    def bottom(self) -> float:
        return self.top + self.height + 0.012 + self.pip

    @property
    def right(self) -> float:
        return self.x + max(self.width, self.pip * 0.85) / 2


def _index(rng: Rng, kind: str) -> CornerIndex:
    height = rng.uniform(*{"standard": (0.07, 0.135), "jumbo": (0.14, 0.22), "giant": (0.24, 0.36)}[kind])
    width = min(height * rng.uniform(0.5, 0.92), {"standard": 0.092, "jumbo": 0.15, "giant": 0.28}[kind])
    pip = min(height * rng.uniform(0.55, 0.9), width * 1.25)
    corners = 4 if kind != "giant" and rng.chance(0.35) else 2
    return CornerIndex(
        kind, corners, width / 2 + rng.uniform(0.014, 0.045), rng.uniform(0.025, 0.06), height, width, pip
    )


class DrawnDeck:
    """Sprites for the cards of one deck, by code: `QH`, `JOKER` or `BACK`."""

    def __init__(
        self,
        seed: int,
        art: Art | None = None,
        letters: tuple[str, ...] = ENGLISH_LETTERS,
        index: str = "",
        finish: str = "",
    ) -> None:
        """`finish` is one of `FINISHES`, or empty for an ordinary deck."""
        rng = self._rng = Rng(seed)
        self._seed, self._art, self.finish = seed, art or Art(), finish
        self.letters = letters
        self.index = _index(rng, index or rng.choices(["standard", "jumbo", "giant"], [77, 15, 8])[0])
        if finish == "worn" and self.index.kind != "giant" and rng.chance(0.7):
            self.index = replace(self.index, corners=4)
        self.width = round(ART_HEIGHT * rng.choice([0.714, 0.714, 0.69, 0.643, 0.643, rng.uniform(0.55, 0.74)]))
        self._paper = rng.colour((0.08, 0.16) if rng.chance(0.7) else (0, 1), (0, rng.choice([0.04, 0.12])), (0.93, 1))
        if finish == "souvenir" and rng.chance(0.6):
            self._paper = rng.colour(saturation=(0.15, 0.7), value=(0.7, 1))
        red, black = rng.colour((0.96, 1.025), (0.65, 1), (0.55, 0.95)), rng.colour((0.5, 0.8), (0, 0.4), (0.02, 0.2))
        self._inks = {"C": black, "D": red, "H": red, "S": black}
        if rng.chance(0.06) or finish == "four-colour":
            self._inks["C"] = rng.colour((0.3, 0.42), (0.7, 1), (0.35, 0.65))
            self._inks["D"] = rng.colour(rng.choice([(0.56, 0.66), (0.06, 0.1)]), (0.7, 1), (0.65, 0.95))
        self._lettering = Lettering(rng, self._art.fonts)
        sheets = self._art.sheets
        anglo = [sheet for sheet in sheets if sheet.name.startswith(("anglo", "bonded"))]
        self._courts = rng.choice(anglo if rng.chance(0.5) else sheets) if sheets else None
        self._pips = rng.choice(sheets[:9]).pips() if sheets and rng.chance(0.4) else draw_pips(rng)
        self._layouts = layouts(rng)
        self._frame = rng.chance(0.7)
        self._panel = self.index.kind == "jumbo" and rng.chance(0.7)
        self._true_courts = rng.chance(0.6)
        self._pip_height = rng.uniform(0.135, 0.205)
        self._pip_shape = rng.uniform(0.76, 1)
        self._pip_rows = rng.uniform(0.27, 0.345)
        self._pip_gap = rng.uniform(-0.012, 0.03)
        self.edge = min(1.0, rng.uniform(0.55, 1.25))
        """How light the cut edge is."""
        self._radius = round(ART_HEIGHT * rng.uniform(0.025, 0.06))
        may_be_printed = sheets and not index and finish not in ("four-colour", "souvenir")
        self.printed = rng.choice(sheets) if may_be_printed and rng.chance(0.14) else None
        if self.printed:
            self.letters = tuple(self.printed.letters)
            self.index = CornerIndex("printed", 0, 0.06, 0.03, 0.11, 0.08, 0.07)
        self._worn = np.array([0.1, 0.08, 0.06], np.float32) * rng.random() if rng.chance(0.25) else None
        self._sprites: dict[str, Picture] = {}

    def glyph(self, code: str) -> str:
        """What the card's index says."""
        if code == "JOKER":
            return code
        return {"T": "10", **dict(zip("AJQK", self.letters, strict=True))}.get(code[0], code[0])

    def __getitem__(self, code: str) -> Picture:
        if code not in self._sprites:
            self._rng = Rng(self._seed * 7919 + int.from_bytes(code.encode(), "big"))
            if code == "BACK":
                card = draw_back(self._rng, self._art, self.width, ART_HEIGHT, self._paper)
            elif self.printed:
                place = (4, self._rng.randrange(2)) if code == "JOKER" else ("CDHS".index(code[1]), _number(code) - 1)
                card = resized(self.printed.cell(*place), self.width, ART_HEIGHT)
            else:
                card = self._joker() if code == "JOKER" else self._face(code)
            self._sprites[code] = self._cut(self._finished(card, code))
        return self._sprites[code]

    def _finished(self, card: Picture, code: str) -> Picture:
        if self.finish == "black" and (code != "BACK" or self._rng.chance(0.6)):
            return on_black(Rng(self._seed), card)
        if self.finish == "sleeved":
            return sleeved(Rng(self._seed), self._rng, card)
        return worn(self._rng, card) if self.finish == "worn" else card

    @cached_property
    def _shape(self) -> tuple[Picture, tuple[Array, ...]]:
        """A card's opacity, with its rounded corners, and the pixels of its edge."""
        alpha, r = np.zeros((ART_HEIGHT, self.width), np.uint8), self._radius
        alpha[r:-r], alpha[:, r:-r] = 255, 255
        for x in (r, self.width - 1 - r):
            for y in (r, ART_HEIGHT - 1 - r):
                cv2.circle(alpha, (x, y), r, (255,), -1, cv2.LINE_AA)
        return alpha, np.nonzero(cv2.erode(alpha, np.ones((3, 3), np.uint8), borderValue=(0,)) < 128)

    def _cut(self, card: Picture) -> Picture:
        """Round the corners, and darken the cut edge."""
        alpha, rim = self._shape
        card[rim] = card[rim] * self.edge
        if self._worn is not None:
            stains = (
                1 - np.abs(self._rng.clouds(self.width, ART_HEIGHT, self._rng.randint(2, 7), 5))[..., None] * self._worn
            )
            card = np.clip(card * stains, 0, 255).astype(np.uint8)
            doodle(self._rng, card, [self._paper, self._paper, (90, 100, 110)], self._rng.randint(0, 14), 2.5)
        return cv2.merge([*cv2.split(card), alpha])

    def _pip(self, suit: str, height: float) -> Picture:
        return resized(
            self._pips[suit], height * ART_HEIGHT * self._pip_shape * (0.9 if suit == "D" else 1), height * ART_HEIGHT
        )

    def _twice(self, card: Picture, mask: Picture, ink: Colour, x: float, y: float) -> None:
        stamp(card, mask, ink, x * ART_HEIGHT, y * ART_HEIGHT)
        stamp(card, upside_down(mask), ink, self.width - x * ART_HEIGHT, (1 - y) * ART_HEIGHT)

    def _face(self, code: str) -> Picture:
        card, index, number, suit = blank(self.width, ART_HEIGHT, self._paper), self.index, _number(code), code[1]
        across = self.width / ART_HEIGHT
        inset = min(index.right + 0.008, across / 2 - 0.1)
        if self.finish == "souvenir" and index.kind != "giant" and (self._frame or number > 10):
            self._scenery(card, inset)
        elif index.kind == "giant":
            self._giant_middle(card, number, suit)
        elif number > 10:
            self._court(card, number, suit, inset)
        elif number == 1:
            self._ace(card, suit, inset)
        else:
            self._number(card, number, suit, inset)
        mask = self._lettering[self.glyph(code)]
        stretch = mask.shape[1] / self._lettering["8"].shape[1]
        mask = resized(mask, index.width * min(stretch, 1.25) * ART_HEIGHT, index.height * ART_HEIGHT)
        for x in (index.x, across - index.x)[: index.corners // 2]:
            self._twice(card, mask, self._inks[suit], x, index.top + index.height / 2)
            if index.kind != "giant" or self._frame:
                size, rise = (0.6, 0.7) if index.kind == "giant" else (1, 0.5)
                self._twice(
                    card, self._pip(suit, index.pip * size), self._inks[suit], x, index.bottom - index.pip * rise
                )
        return card

    def _scenery(self, card: Picture, inset: float) -> None:
        """A picture in place of the pips, which leaves only the index to go by."""
        rng, width, height = self._rng, round(self.width - 2 * inset * ART_HEIGHT), round(ART_HEIGHT * 0.86)
        if self._art.things and self._true_courts:
            thing = resized(rng.choice(self._art.things), width, height * 0.75)
            stamp(card, thing[..., 3], thing[..., :3].copy(), self.width / 2, ART_HEIGHT / 2)
        else:
            view = draw_surface(rng, self._art, width, height, "photo" if self._art.photos else "cloth")
            stamp(card, np.full((height, width), 255, np.uint8), view, self.width / 2, ART_HEIGHT / 2)

    def _giant_middle(self, card: Picture, number: int, suit: str) -> None:
        """Casino and low-vision cards: a big pip beside the rank, and little else."""
        rng, index, across = self._rng, self.index, self.width / ART_HEIGHT
        size = min(index.height * rng.uniform(0.8, 1), (across - index.right - 0.05) / self._pip_shape)
        if not self._frame or self._true_courts:
            self._twice(
                card, self._pip(suit, size), self._inks[suit], (across + index.right) / 2, index.top + index.height / 2
            )
        if rng.chance(0.5):
            bars = np.tile((rng.arrays.random((16, 1)) < 0.55).astype(np.uint8) * 255, (1, 4))
            bars = resized(bars if rng.chance(0.5) else bars.T.copy(), rng.uniform(30, 60), rng.uniform(30, 55))
            stamp(card, bars, self._inks["S"], self.width / 2, ART_HEIGHT / 2)
            for _ in range(rng.randint(0, 10)):
                self._twice(
                    card,
                    np.full((4, 4), 255, np.uint8),
                    self._inks["S"],
                    rng.uniform(0, across),
                    rng.uniform(0.36, 0.6),
                )
        elif number > 10:
            stamp(
                card, np.full((70, 50), 255, np.uint8), figure(rng, 50, 70, self._paper), self.width / 2, ART_HEIGHT / 2
            )
        else:
            stamp(card, self._pip(suit, rng.uniform(0.12, 0.24)), self._inks[suit], self.width / 2, ART_HEIGHT / 2)

    def _box(self, card: Picture, inset: float, top: float, fill: Colour | None = None) -> None:
        corners = (
            (round(inset * ART_HEIGHT), round(top * ART_HEIGHT)),
            (self.width - round(inset * ART_HEIGHT), round((1 - top) * ART_HEIGHT)),
        )
        if fill:
            cv2.rectangle(card, *corners, fill, -1)
        cv2.rectangle(card, *corners, self._rng.choice([self._inks["S"], (130, 70, 40)]), self._rng.randint(1, 2))

    def _number(self, card: Picture, number: int, suit: str, inset: float) -> None:
        half = self.width / ART_HEIGHT / 2
        size, rows = self._pip_height, self._pip_rows
        if self.index.kind == "jumbo":
            size, rows = size * 0.62, rows * 0.68
            if self._panel:
                self._box(card, inset, 0.5 - rows - size * 0.7, (190, 240, 250) if self._frame else None)
        size = min(size, (half - inset + 0.02) / self._pip_shape / 1.25, rows * 0.64)
        columns = max(half - inset - self._pip_gap - size * self._pip_shape / 2, size * self._pip_shape * 0.72)
        pip = self._pip(suit, size)
        for x, y in self._layouts[number]:
            stamp(
                card,
                upside_down(pip) if y > 0 else pip,
                self._inks[suit],
                (half + x * columns) * ART_HEIGHT,
                (0.5 + y * rows) * ART_HEIGHT,
            )

    def _ace(self, card: Picture, suit: str, inset: float) -> None:
        rng, ink = self._rng, self._inks[suit]
        if self._art.photos and rng.chance(0.07):  # Dutch and Portuguese aces carry landscapes
            view = resized(rng.choice(self._art.photos), self.width - 2 * inset * ART_HEIGHT, ART_HEIGHT * 0.4)
            for y in (0.28, 0.72):
                stamp(card, np.full(view.shape[:2], 220, np.uint8), view, self.width / 2, y * ART_HEIGHT)
            if rng.chance(0.5):
                return
        ornate = rng.chance(0.75 if suit == "S" else 0.12)
        pip = self._pip(suit, rng.uniform(0.3, 0.56) if ornate else self._pip_height * rng.uniform(1, 1.5))
        design = blank(pip.shape[1], pip.shape[0], ink)
        if ornate:
            doodle(
                rng,
                design,
                [self._paper, self._paper, ink],
                rng.choice([0, 15, 60, 200]),
                rng.uniform(5, 20),
                rng.randint(1, 2),
            )
            design[:, design.shape[1] // 2 :] = design[:, : (design.shape[1] + 1) // 2][:, ::-1]
            if rng.chance(0.4):
                doodle(rng, card[70:200, 45:-45], [ink], rng.randint(10, 70), 11)
            for line in range(rng.randint(0, 4)):
                text = "".join(rng.choices("ABCDEGHIKLMNOPRSTUY  .0189", k=rng.randint(6, 14)))
                cv2.putText(
                    card, text, (self.width // 2 - 3 * len(text), 222 + 11 * line), 0, 0.33, ink, 1, cv2.LINE_AA
                )
        stamp(card, pip, design, self.width / 2, ART_HEIGHT * (rng.uniform(0.44, 0.5) if ornate else 0.5))

    def _court(self, card: Picture, number: int, suit: str, inset: float) -> None:
        rng, top = self._rng, self._rng.uniform(0.05, 0.11) + (0.07 if self.index.kind == "jumbo" else 0)
        width, height = round(self.width - 2 * inset * ART_HEIGHT), round((1 - 2 * top) * ART_HEIGHT)
        own_pip = False
        if self._courts and rng.chance(0.93):
            # Half of the figures belong to another rank, so that a reader learns the letter and not the face.
            cell = self._courts.cell("CDHS".index(suit), number - 1 if self._true_courts else rng.randint(10, 12))
            y, x = (
                round(0.08 * cell.shape[0]),
                round((0.27 if self._courts.name == "ornamental" else 0.2) * cell.shape[1]),
            )
            art, own_pip = resized(cell[y:-y, x:-x], width, height), True
            if rng.chance(0.3):
                art = cv2.flip(art, 1)
            grey = cv2.cvtColor(cv2.cvtColor(art, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
            vivid = rng.uniform(0.6, 1.5)
            art = cv2.multiply(
                cv2.addWeighted(art, vivid, grey, 1 - vivid, 0), blank(width, height, self._paper), scale=1 / 255
            )
        else:
            art = figure(rng, width, height, self._paper)
        stamp(card, np.full((height, width), 255, np.uint8), art, self.width / 2, ART_HEIGHT / 2)
        if self._frame:
            self._box(card, inset, top)
        if not own_pip or rng.chance(0.5):
            size = self._pip_height * rng.uniform(0.7, 0.95) * (0.6 if self.index.kind == "jumbo" else 1)
            for grow, ink in ((1.35, self._paper), (1, self._inks[suit])):
                self._twice(card, self._pip(suit, size * grow), ink, inset + size * 0.55, top + size * 0.65)

    def _joker(self) -> Picture:
        rng, card, index = self._rng, blank(self.width, ART_HEIGHT, self._paper), self.index
        ink, width, height = (
            self._inks[rng.choice("SH")],
            round(self.width * 0.66),
            round(ART_HEIGHT * rng.uniform(0.5, 0.75)),
        )
        if self._art.things and rng.chance(0.4):
            thing = resized(rng.choice(self._art.things), width, height)
            art, mask = thing[..., :3].copy(), thing[..., 3]
        elif self._art.sheets:
            art = resized(rng.choice(self._art.sheets).cell(4, rng.randrange(2))[35:-35, 32:-32], width, height)
            mask = np.full((height, width), 255, np.uint8)
        else:
            art, mask = blank(width, height, self._paper), np.zeros((height, width), np.uint8)
            doodle(rng, art, [ink, rng.colour(), rng.colour()], 70, 20, 2)
            cv2.ellipse(mask, (width // 2, height // 2), (width // 3, height // 2), 0, 0, 360, (255,), -1)
        stamp(card, mask, art, self.width / 2, ART_HEIGHT / 2)
        size, star = rng.uniform(0.045, 0.08), np.zeros((64, 64), np.uint8)
        turns = np.arange(10) * np.pi / 5
        points = 32 + np.column_stack([np.sin(turns), -np.cos(turns)]) * np.tile([28, 11], 5)[:, None]
        cv2.fillPoly(star, [points.astype(np.int32)], (255,), cv2.LINE_AA)
        cv2.circle(star, (32, 32), 29, (255 * rng.randrange(2),), 3, cv2.LINE_AA)
        marks = [self._lettering[letter] for letter in "JOKER"] if rng.chance(0.75) else [resized(star, 64, 64)]
        size *= 1.5 if len(marks) == 1 else 1
        for x in (min(index.x, 0.08), self.width / ART_HEIGHT - min(index.x, 0.08))[: max(1, index.corners // 2)]:
            for i, mark in enumerate(marks):
                self._twice(
                    card,
                    resized(mark, size * ART_HEIGHT * 0.9, size * ART_HEIGHT),
                    ink,
                    x,
                    index.top + size * (0.5 + 1.15 * i),
                )
        return card


def _number(code: str) -> int:
    return "A23456789TJQK".index(code[0]) + 1
