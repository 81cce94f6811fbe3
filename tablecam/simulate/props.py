"""One game's deck, hands and table, as sprites in that game's light."""

import math

import cv2
import numpy as np

from tablecam.art.decks import HEIGHT, DrawnDeck
from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.art.paint import Shadow
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.picture import Picture
from tablecam.rules.seats import Seat
from tablecam.simulate import hands
from tablecam.simulate.layout import Layout, Pose
from tablecam.simulate.lens import glare
from tablecam.simulate.look import Hardship, Look
from tablecam.simulate.motion import BACK
from tablecam.simulate.sprites import Box, Sprite

LYING = Shadow(0, 0, 0.012, 0.4)
LIFTED = Shadow(0.04, 0.05, 0.05, 0.35)
OF_ARM = Shadow(0.1, 0.06, 0.1, 0.35)
LONGEST_REACH = 3.4
"""Card heights past the middle of the table that an arm must span, slanting to the furthest pile."""
THINGS = {"mug": 1.25, "phone": 1.65}
"""Their lengths in card heights."""


class Props:
    def __init__(self, seed: int, look: Look, art: Art, layout: Layout) -> None:
        dice = self._dice = Dice(seed + 2)
        self._seed, self._look, self._art, self._layout = seed, look, art, layout
        self.deck = DrawnDeck(seed if look.deck is None else look.deck, art, look.letters, look.index)
        cast = dice.gauss(0.02, 0.05)
        self._gains = (*(np.exp([-cast, 0, cast] - np.abs(cast)) * dice.uniform(0.86, 1) * look.light), 1.0)
        self._people = {seat: dice.getrandbits(32) for seat in layout.edge}
        self._people.update(zip(layout.edge, look.people, strict=False))
        self._cards: dict[tuple[str, bool], Sprite] = {}
        self._hands: dict[tuple[Seat, str, bool], Sprite] = {}

    def _lit(self, drawn: Picture) -> Picture:
        return cv2.transform(drawn, np.diag(self._gains))

    def card(self, code: str, lifted: bool = False) -> Sprite:
        if (code, lifted) not in self._cards:
            drawn, scale = self.deck[code], self._layout.card
            if Hardship.BENT in self._look.hardships and code != BACK:
                drawn = _bent(Dice(self._seed + int.from_bytes(code.encode(), "big")), drawn)
            shadow = LIFTED if lifted else LYING
            self._cards[code, lifted] = Sprite.of(self._lit(drawn), scale / HEIGHT, (0.5, 0.5), scale, shadow)
        return self._cards[code, lifted]

    def hand(self, seat: Seat, pose: str, left: bool) -> Sprite:
        if (seat, pose, left) not in self._hands:
            drawn = hands.draw_hand(self._people[seat], pose, self._layout.edge[seat] + LONGEST_REACH)
            drawn, scale = self._lit(cv2.flip(drawn, 1) if left else drawn), min(self._layout.card, hands.CARD)
            tip = 0.5, hands.TIP / drawn.shape[0]
            self._hands[seat, pose, left] = Sprite.of(drawn, scale / hands.CARD, tip, scale, OF_ARM)
        return self._hands[seat, pose, left]

    def indices(self, pose: Pose) -> list[list[Pose]]:
        """The top and the foot of each corner index, for a card that lies so."""
        index = self.deck.index
        across, ends = self.deck.width / HEIGHT / 2 - index.x, (0.5 - index.top, 0.5 - index.top - index.height)
        corners = [(-1, -1), (1, 1), (1, -1), (-1, 1)][: max(2, index.corners)]
        return [[pose.moved(x * across, y * end) for end in ends] for x, y in corners]

    def table(self) -> Picture:
        """Without cards, in four channels."""
        dice, layout, (width, height) = self._dice, self._layout, self._layout.size
        surface = draw_surface(dice, self._art, width, height, self._look.surface)
        if self._look.tilt:
            unroll = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, layout.card]])
            surface = cv2.warpPerspective(surface, layout.view @ unroll, layout.size, borderMode=cv2.BORDER_REFLECT)
        table = self._lit(cv2.cvtColor(surface, cv2.COLOR_BGR2BGRA))
        if Hardship.CLUTTER in self._look.hardships:
            whole = Box(0, 0, width, height)
            for way, (kind, length) in zip(dice.sample([-1, 1], 2), THINGS.items(), strict=True):
                drawn = self._lit(draw_thing(dice, self._art, kind))
                sprite = Sprite.of(drawn, length * layout.card / len(drawn), (0.5, 0.5), layout.card, LIFTED)
                pose = layout.corner(way).moved(
                    dice.uniform(-0.1, 0.1), dice.uniform(-0.1, 0.1), dice.uniform(-0.4, 0.4)
                )
                if layer := sprite.layer(layout.view, pose, whole):
                    layer.paste(table, whole)
        return table


def _bent(dice: Dice, card: Picture) -> Picture:
    """Bowed across its length, so that its sides curve, its ends are shaded and a band of it mirrors the lamp."""
    height, width = card.shape[:2]
    xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    bow, depth = np.sin(ys * np.float32(math.pi / height)), dice.uniform(0.02, 0.07)
    shade = 1 - 2 * depth * (1 - bow[..., None])
    x, y = dice.uniform(0.2, 0.8) * width, dice.uniform(0.1, 0.9) * height
    radii = width * dice.uniform(0.4, 0.8), height * dice.uniform(0.06, 0.16)
    face = glare((card[..., :3] * shade).astype(np.uint8), x, y, radii, dice.uniform(-25, 25), dice.uniform(0.4, 0.85))
    return cv2.remap(np.dstack([face, card[..., 3]]), xs * (1 + depth) - bow * depth * width, ys, cv2.INTER_LINEAR)
