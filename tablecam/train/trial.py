"""Trying a set of models on scenes that were held out of training."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.train.clips import clip_samples
from tablecam.train.samples import people_samples
from tablecam.train.scene import BODY, HAND, UNKNOWN, Scene
from tablecam.vision import quads
from tablecam.vision.approach import approach
from tablecam.vision.crops import GLYPH_RANKS, GLYPHS, PEOPLE_STRIDE, SUITS
from tablecam.vision.locator import BEST_HEIGHT, locate
from tablecam.vision.networks import Networks
from tablecam.vision.people import people
from tablecam.vision.reader import Reader

FOUND = 0.1
"""Card heights by which an outline's corners may be off."""
SURE_ENOUGH = 0.9
STEEP = 0.55
"""A card that is foreshortened to less than this is seen at more than 57°."""
MAIN = ("top cards found", "faces read right", "overlap of people", "cards put down to their player, of two")
"""New models replace the old only if none of these falls."""


def _code(card: Array) -> str:
    return GLYPH_RANKS[GLYPHS[card["glyph"]]] + SUITS[card["suit"]] * bool(card["suit"] >= 0)


def _card_checks(reader: Reader, scene: Scene) -> Iterator[tuple[str, bool]]:
    """Cards are looked for at the size at which a game shows them to the locator."""
    outlines = locate(reader.networks, scene.picture, BEST_HEIGHT / scene.card_height).outlines
    for outline in outlines:
        if outline.score > 0.5:
            yield "outlines that are cards", any(quads.apart(outline.quad, quad) < 0.25 for quad in scene.cards["quad"])
    for card in scene.cards[(scene.cards["covered"] == 0) & (scene.cards["hidden"] < 0.4)]:
        near = next((outline for outline in outlines if quads.apart(outline.quad, card["quad"]) < FOUND), None)
        yield "top cards found", near is not None
        for fact in ("touched", "aloft"):
            if near and card[fact] != UNKNOWN:
                yield f"{'' if card[fact] else 'not '}{fact}, and said so", (getattr(near, fact) > 0.5) == card[fact]
        if card["back"] or _code(card).startswith("JQ"):
            continue
        seen = reader.examine(scene.picture, near.quad) if near else None
        yield "faces read right", (right := seen is not None and seen.code == _code(card))
        long, short = np.linalg.svd(quads.axes(card["quad"]) / [[quads.ASPECT], [1]], compute_uv=False)
        if short < STEEP * long:
            yield "faces at a steep slant read right", right
        if seen and seen.code and seen.belief.confidence > SURE_ENOUGH:
            yield "sure readings that are right", _code(card).startswith(seen.code.rstrip("?"))


def _people_checks(networks: Networks, scene: Scene) -> Iterator[tuple[str, Array]]:
    for picture, parts, towards in people_samples(Dice(0), scene):
        said, cells = people(networks, picture), parts[2::PEOPLE_STRIDE, 2::PEOPLE_STRIDE]
        for name, found, true in (
            ("people", said.person > 0.5, cells >= BODY),
            ("hands", said.hand > 0.5, cells == HAND),
        ):
            yield f"overlap of {name}", (found & true)[found | true]
        ways, true = said.towards[cells == HAND], towards[cells == HAND] / 127
        cosines = (ways * true).sum(1) / (np.linalg.norm(ways, axis=1) + 1e-6)
        yield "hands that point to within 45° of their chest", cosines > math.cos(math.pi / 4)


def approach_checks(networks: Networks, dice: Dice) -> Iterator[tuple[str, bool]]:
    """On one sketch."""
    for shown, truth in clip_samples(dice):
        said, ways = approach(networks, shown), truth[:4] + 1j * truth[4:8]
        agreement = (ways[ways != 0].conj() * said.bearing).real
        yield f"cards put down to their player, of {'two' if len(agreement) == 2 else 'more'}", agreement.argmax() == 0
        yield f"{'' if truth[8] else 'not '}flipped, and said so", (said.turned > 0) == truth[8]
        down = truth[9] != UNKNOWN
        yield f"{'laid' if down else 'held over a pile'}, and said so", (said.down > 0) == down


def score(models: Path, scenes: list[Scene]) -> dict[str, float]:
    """For each check, the share that was passed. A sketch is drawn for each scene."""
    reader, dice = Reader(networks=Networks(models)), Dice(0)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        checks: list[tuple[str, bool | Array]] = [*_card_checks(reader, scene), *_people_checks(reader.networks, scene)]
        for check, passed in (*checks, *approach_checks(reader.networks, dice)):
            counts[check].update(passed=int(np.sum(passed)), made=np.size(passed))
    return {check: count["passed"] / count["made"] for check, count in sorted(counts.items()) if count["made"]}


def beats(new: dict[str, float], old: dict[str, float]) -> bool:
    return all(new.get(check, 0) >= old.get(check, 0) for check in MAIN)
