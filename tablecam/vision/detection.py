"""Finds and reads every uncovered card in a picture."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from tablecam.picture import Picture
from tablecam.rules.cards import JOKER
from tablecam.vision import quads
from tablecam.vision.crops import PADDING
from tablecam.vision.locator import Outline, locate
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

LONG_SIDES = (128, 224, 384, 640, 1088)
"""Sizes at which a picture is searched, for cards from a close-up down to a twenty-fifth of its length."""
LEAST_OUTLINE = 34
"""Pixels of card height at one of those sizes. A smaller card is outlined better at the next."""
SAME_PLACE = 0.2
"""Two outlines are of one card if their corners are within this many card heights."""
CLEAR = 0.97
SIZES_DIFFER = 1.35
"""The greatest factor by which perspective makes one card larger than another."""
CLASH = 0.04
"""Two cards that share more of their area than this cannot both be uncovered."""
TOUCHING = 0.015
"""The outlines of two cards that only touch can share this much."""


def outlines_at_any_size(reader: Reader, picture: Picture, long_sides: tuple[int, ...] = LONG_SIDES) -> list[Outline]:
    longest = max(picture.shape[:2])
    found = [
        outline
        for side in long_sides
        if side <= 2 * longest or side == long_sides[0]
        for outline in locate(reader.networks, picture, side / longest).outlines
        if quads.height(outline.quad) * side / longest > LEAST_OUTLINE
    ]
    kept: list[Outline] = []
    for outline in sorted(found, key=lambda outline: -outline.score):
        if all(quads.apart(outline.quad, other.quad) > SAME_PLACE for other in kept):
            kept.append(outline)
    return kept


def second_opinions(reader: Reader, picture: Picture, outline: Outline) -> list[Outline]:
    """Locate a card again with the picture turned and scaled several ways, since each way errs differently."""
    size, (x, y) = quads.height(outline.quad), quads.centre(outline.quad)
    side, again = 320, []
    source = picture if size < 300 else cv2.GaussianBlur(picture, (0, 0), size / 500)
    for angle, height in ((0, 175), (45, 150), (90, 200), (205, 175)):
        move = cv2.getRotationMatrix2D((float(x), float(y)), angle, height / size)
        move[:, 2] += side / 2 - np.array([x, y])
        undo = cv2.invertAffineTransform(move)
        found = locate(reader.networks, cv2.warpAffine(source, move, (side, side), borderValue=PADDING), 0.5).outlines
        placed = [each.at(cv2.transform(each.quad[None], undo)[0]) for each in found]
        again += [each for each in placed if quads.overlap(each.quad, outline.quad) > 0.5][:1]
    return again


def _refined(reader: Reader, picture: Picture, outline: Outline) -> Outline:
    again = [
        each
        for each in second_opinions(reader, picture, outline)
        if quads.apart(each.quad, outline.quad) < 1.5 * SAME_PLACE
    ]
    if not again:
        return replace(outline, score=0)
    weights = np.array([each.score for each in again])
    corners = quads.aligned(np.array([each.quad for each in again]), again[weights.argmax()].quad)
    chances = np.average([(each.back, each.covered) for each in again], 0, weights)
    return Outline(
        np.average(corners, 0, weights).astype(np.float32),
        float(weights.sum() / 4 * outline.score) ** 0.5,
        *chances.tolist(),
    )


def sighted(reader: Reader, picture: Picture, outline: Outline, known: Sequence[Sighting] = ()) -> Sighting | None:
    """The card at an outline, or None unless the locator and the reader together are sure enough that it is one."""
    seen = reader.examine(picture, outline.quad, known)
    # Being readable confirms a face. A back is only a pattern, as cloth and coasters are, so it needs a higher score.
    if not seen.face_up:
        real = outline.score > (0.5 if seen.back > 0.4 else 0.8) and max(seen.back, outline.back) > 0.4
        return replace(seen, covered=outline.covered) if real else None
    # Any picture on white might be a joker, so a joker needs a higher score too.
    real = seen.face * outline.score**0.5 > (0.72 if seen.belief.card == JOKER else 0.45)
    return replace(seen, covered=(seen.covered + outline.covered) / 2) if real else None


def _part_of(seen: Sighting, other: Sighting) -> bool:
    """What shows of a covered card can pass for a smaller card of the same name."""
    larger = other.code == seen.code and other.height > 1.25 * seen.height
    return larger and other.covered > 0.7 and quads.overlap(seen.quad, other.quad) > 0.7


def uncovered(sightings: list[Sighting]) -> list[Sighting]:
    """The cards that no other card covers. Where two overlap, the likelier one is on top."""
    kept: list[Sighting] = []
    for seen in sorted(sightings, key=lambda seen: seen.covered - max(seen.face, seen.back)):
        shared = [quads.overlap(seen.quad, other.quad) for other in sightings if other is not seen]
        # With nothing found that could be covering it, it takes stronger evidence to leave a card out.
        limit = 0.5 if any(share > TOUCHING for share in shared) else 0.8
        slack = TOUCHING if seen.covered > 0.25 else CLASH
        if seen.covered > 0.25 and any(_part_of(seen, other) for other in sightings):
            continue
        if seen.covered < limit and all(quads.overlap(seen.quad, other.quad) < slack for other in kept):
            kept.append(seen)
    return kept


def _of_one_deck(sightings: list[Sighting], picture: Picture) -> list[Sighting]:
    """Leave out what only looks like a card: a pip, a key, a tray at the picture's edge.

    A card that reads clearly is kept. Anything else must be about as large as those are."""
    clear = [seen for seen in sightings if seen.face_up and seen.belief.confidence > CLEAR]
    size = np.array(picture.shape[1::-1])

    def credible(seen: Sighting) -> bool:
        ratios = [abs(np.log(seen.height / other.height)) for other in clear]
        whole = seen.quad.min() > -0.02 * seen.height and (size - seen.quad).min() > -0.02 * seen.height
        return min(ratios, default=0) < np.log(SIZES_DIFFER) and (
            whole or (seen.face_up and seen.belief.card is not None)
        )

    return [seen for seen in sightings if seen in clear or credible(seen)]


def survey(reader: Reader, picture: Picture) -> list[Sighting]:
    """Every uncovered card and back in a still picture, from left to right."""
    sightings: list[Sighting] = []
    for outline in outlines_at_any_size(reader, picture):
        seen = sighted(reader, picture, _refined(reader, picture, outline)) if outline.score > 0.25 else None
        if seen and all(quads.apart(seen.quad, other.quad) > SAME_PLACE for other in sightings):
            sightings.append(seen)
    return sorted(uncovered(_of_one_deck(sightings, picture)), key=lambda seen: float(seen.centre[0]))
