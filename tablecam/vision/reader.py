"""Reads a card whose outline is known. The whole card and each corner index are read separately, and then combined."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.rules.cards import JOKER
from tablecam.vision import crops
from tablecam.vision.crops import CARD_RANKS, GLYPH_RANKS, GLYPHS, KINDS, RANKS, SUITS, UNIT
from tablecam.vision.negative import negative_of
from tablecam.vision.networks import Networks, shipped, sigmoid, softmax
from tablecam.vision.sighting import Belief, Sighting

KIND_LOGITS = slice(0, len(KINDS))
RANK_LOGITS = slice(KIND_LOGITS.stop, KIND_LOGITS.stop + len(CARD_RANKS))
SUIT_LOGITS = slice(RANK_LOGITS.stop, RANK_LOGITS.stop + len(SUITS))
COVERED_LOGIT, FINGERS_LOGIT = SUIT_LOGITS.stop, SUIT_LOGITS.stop + 1
GLYPH, INDEX_SUIT = slice(0, len(GLYPHS)), slice(len(GLYPHS), None)
SIDEWAYS = KINDS.index("sideways")
MIRROR = [1, 0, 3, 2]
DOUBT = 0.01
"""The chance, allowed for every corner, that it is simply misread. Two sure readings that disagree then cancel out."""
WHOLE_DOUBT = 0.1
"""The same for the whole card. It is higher, since pips can be counted wrongly across two cards."""
PIP_ONLY = 0.8
"""How far the suit in a corner with no index is trusted. On giant-index cards it is the only sign."""
BEYOND_DOUBT = 0.998
"""With two indices read and this much confidence, the other two corners can add nothing."""
INDEX_CONFIDENCE = 0.97
"""The confidence that only a clear index gives. A card that has less may be printed light on dark."""
RECOGNISED = 0.97
"""If the whole card matches a recent sure reading with this probability, its corners are not read again."""
ASKEW = 0.035
"""A correction to the outline, in card sizes, past which the whole card is read again."""


def meanings(labels: list[str]) -> Array:
    """From labels such as `7` or `JQ` to shares of `RANKS`."""
    table = np.array([[rank == label or (label == "JQ" and rank in "JQ") for rank in RANKS] for label in labels], float)
    return np.asarray(table / table.sum(1, keepdims=True))


@dataclass(frozen=True, eq=False)
class DeckAdaptation:
    """What a learned deck changes: the last step of each classifier, and what its letters mean."""

    card: Array | None = None
    index: Array | None = None
    letters: dict[str, str] = field(default_factory=dict)


class Reader:
    def __init__(self, lessons: DeckAdaptation | None = None, networks: Networks | None = None) -> None:
        self.networks, self.lessons = networks or shipped(), lessons or DeckAdaptation()
        letters = GLYPH_RANKS | self.lessons.letters
        self.glyph_ranks = meanings(list(letters.values()))
        self.card_ranks = meanings([*RANKS, letters["V"]])

    def examine(self, picture: Picture, quad: Quad, known: Sequence[Sighting] = ()) -> Sighting:
        """Read the card at about `quad`. `known` are those that were just seen thereabouts."""
        seen = self._either_way_round(picture, quad, known)
        if (seen.face < 0.9 or seen.belief.confidence < INDEX_CONFIDENCE) and (negative := negative_of(picture, quad)):
            window, corner = negative
            other = self._either_way_round(window, quad - corner)
            legible = other.face > 0.5 and other.belief.confidence > INDEX_CONFIDENCE and other.belief.card != JOKER
            # A learned deck was taught from negatives too.
            taught = self.lessons.card is not None and other.face > max(0.9, seen.back)
            if legible or taught or other.belief.letter:
                return replace(other, quad=other.quad + corner)
        return seen

    def _either_way_round(self, picture: Picture, quad: Quad, known: Sequence[Sighting] = ()) -> Sighting:
        sighting = self._examine(picture, quad, known)
        other = self._examine(picture, sighting.quad[MIRROR]) if sighting.mirrored > 0.3 else None
        if other and other.mirrored < -0.7 and other.belief.ranks.max() > 0.97:
            return replace(other, quad=other.quad[MIRROR], mirrored=-other.mirrored)
        return sighting if sighting.mirrored <= 0 else replace(sighting, mirrored=0)

    def _whole(self, picture: Picture, quad: Quad) -> tuple[Array, Quad]:
        """The outputs for the whole card, and its outline as they correct it."""
        (answers,), (embedding,) = self.networks.cards([crops.levelled(crops.card_crop(picture, quad))])
        if self.lessons.card is not None:
            answers[: SUIT_LOGITS.stop] += embedding @ self.lessons.card
        corners = UNIT + answers[-8:].reshape(4, 2) / 20
        return answers, cv2.perspectiveTransform(corners[None], crops.card_to_picture(quad))[0]

    def _examine(self, picture: Picture, quad: Quad, known: Sequence[Sighting] = ()) -> Sighting:
        answers, better = self._whole(picture, quad)
        kinds = softmax(answers[KIND_LOGITS])
        if kinds[SIDEWAYS] > 0.4:
            turned = self._whole(picture, better[[1, 2, 3, 0]])
            ways = [turned] if softmax(turned[0][KIND_LOGITS])[SIDEWAYS] < 0.4 else [turned, (answers, better)]
            return max((self._read(picture, *way) for way in ways), key=lambda seen: seen.belief.confidence)
        if kinds[0] < 0.9 and np.abs(answers[-8:]).mean() / 20 > ASKEW:
            answers, better = self._whole(picture, better)
        return self._read(picture, answers, better, known)

    def _read(self, picture: Picture, answers: Array, better: Quad, known: Sequence[Sighting] = ()) -> Sighting:
        _, back, face, sideways = map(float, softmax(answers[KIND_LOGITS]))
        covered, fingers = map(float, sigmoid(answers[[COVERED_LOGIT, FINGERS_LOGIT]]))
        if face + sideways < 0.2:
            return Sighting(better, face + sideways, back, covered, fingers)
        whole = Belief(softmax(answers[RANK_LOGITS]) @ self.card_ranks, softmax(answers[SUIT_LOGITS]))
        for seen in known:
            if seen.belief.confidence > BEYOND_DOUBT and seen.mirrored < 0 and seen.belief.same(whole) > RECOGNISED:
                return Sighting(better, face + sideways, back, covered, fingers, seen.belief, seen.mirrored)
        corners = self._corners(picture, better, (0, 2))
        belief, mirrored = self._weigh(whole, corners, covered)
        if mirrored > -1.8 or belief.confidence < BEYOND_DOUBT:
            corners = np.vstack([corners, self._corners(picture, better, (1, 3))])
            belief, mirrored = self._weigh(whole, corners, covered)
        return Sighting(better, face + sideways, back, covered, fingers, belief, min(1.0, max(-1.0, mirrored)))

    def _corners(self, picture: Picture, quad: Quad, which: tuple[int, ...]) -> Array:
        answers, embeddings = self.networks.indices([crops.levelled(crops.index_crop(picture, quad, i)) for i in which])
        return answers if self.lessons.index is None else answers + embeddings @ self.lessons.index

    def _weigh(self, whole: Belief, corners: Array, covered: float) -> tuple[Belief, float]:
        """The belief, and the evidence of a mirror. The two corners where every deck has an index come first."""
        glyphs = softmax(corners[:, GLYPH])
        shown = glyphs[:, :-2].sum(1)
        signed = np.maximum(shown, PIP_ONLY * (1 - covered))
        ranks = _weighed(whole.ranks, glyphs[:, :-2] @ self.glyph_ranks, shown)
        suits = _weighed(whole.suits, softmax(corners[:, INDEX_SUIT]) * signed[:, None], signed)
        # An index that stands only at the top right is mirrored too, even if its letter looks the same both ways.
        mirrored = glyphs[:, -1].sum() + shown[2:].max(initial=0) / 2 - shown[:2].sum()
        return Belief(ranks, suits), float(mirrored)


def _weighed(whole: Array, corners: Array, shown: Array) -> Array:
    """Combine the whole card's probabilities with the corners'. A corner's sum to the chance that it shows an index."""
    even = 1 / len(whole)
    votes = np.log((corners + (1 - shown[:, None]) * even) * (1 - DOUBT) + DOUBT * even).sum(0)
    # The corners of a card are printed alike and so are misread alike: all of them count for little more than one.
    return softmax(np.log(whole * (1 - WHOLE_DOUBT) + WHOLE_DOUBT * even) + votes / max(1.0, float(shown.sum())) ** 0.8)
