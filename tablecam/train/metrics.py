"""Trying the locator and the classifiers on scenes that were held out of training. Nothing here needs PyTorch."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.train.samples import jittered, legible
from tablecam.train.scene import LabelledScene
from tablecam.vision import quads
from tablecam.vision.crops import GLYPH_RANKS, GLYPHS, SUITS
from tablecam.vision.locator import BEST_HEIGHT, locate
from tablecam.vision.networks import Networks
from tablecam.vision.reader import Reader

FOUND = 0.1
"""Card heights by which an outline's corners may be off."""
OUTLINE_ERROR = 0.015
"""Card heights by which the classifiers are given a true outline wrongly, so that the locator plays no part."""
SURE_ENOUGH = 0.9
STEEP_ASPECT = 0.55
"""A card that is foreshortened to less than this is seen at more than 57°."""
TOPS_FOUND, OUTLINES_RIGHT = "top cards found", "outlines that are cards"
READ_RIGHT, SURE_AND_RIGHT = "faces read right", "sure readings that are right"


def _tops(scene: LabelledScene) -> Array:
    return np.asarray(scene.cards[(scene.cards["covered"] == 0) & (scene.cards["hidden"] < 0.4)])


def locator_checks(networks: Networks, scene: LabelledScene) -> Iterator[tuple[str, bool]]:
    """Cards are looked for at the size at which a game shows them to the locator."""
    outlines = locate(networks, scene.picture, BEST_HEIGHT / scene.card_height).outlines
    for outline in outlines:
        if outline.score > 0.5:
            yield OUTLINES_RIGHT, any(quads.apart(outline.quad, quad) < 0.25 for quad in scene.cards["quad"])
    for card in _tops(scene):
        yield TOPS_FOUND, any(quads.apart(outline.quad, card["quad"]) < FOUND for outline in outlines)


def _hardships(scene: LabelledScene, card: Array) -> list[str]:
    long, short = np.linalg.svd(quads.axes(card["quad"]) / [[quads.ASPECT], [1]], compute_uv=False)
    present = {"past 57°": short < STEEP_ASPECT * long, "out of focus": not scene.in_focus, "in sleeves": scene.sleeved}
    return [name for name, there in present.items() if there] or ["with none of these hardships"]


def classifier_checks(networks: Networks, scene: LabelledScene) -> Iterator[tuple[str, bool]]:
    reader, rng = Reader(networks=networks), Rng(0)
    for card in _tops(scene):
        if card["back"] or not legible(card["quad"]) or (rank := GLYPH_RANKS[GLYPHS[card["glyph"]]]) == "JQ":
            continue
        code = rank + SUITS[card["suit"]] * bool(card["suit"] >= 0)
        seen = reader.examine(scene.picture, jittered(rng, card["quad"], OUTLINE_ERROR))
        for check in (READ_RIGHT, *(f"{READ_RIGHT}, {hardship}" for hardship in _hardships(scene, card))):
            yield check, seen.code == code
        if seen.code and seen.belief.confidence > SURE_ENOUGH:
            yield SURE_AND_RIGHT, code.startswith(seen.code.rstrip("?"))


class PassRates:
    """How often each check was made, and how often it was passed."""

    def __init__(self, checks: Iterable[tuple[str, bool]]) -> None:
        self._counts = Counter((name, bool(passed)) for name, passed in checks)
        self.names = sorted({name for name, _ in self._counts})

    def made(self, name: str) -> int:
        return self._counts[name, True] + self._counts[name, False]

    def share(self, name: str) -> float:
        return self._counts[name, True] / max(1, self.made(name))
