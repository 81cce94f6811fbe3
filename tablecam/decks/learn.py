"""Learning a deck: what its letters mean, and a small correction to the last step of each classifier.

An index is read without regard to its suit, so one suit teaches the letters for all four.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from tablecam.decks import stand_ins
from tablecam.decks.correction import Example, correction
from tablecam.decks.specimen import OUTLINE, Specimen, roughened
from tablecam.picture import Array, Picture, Quad
from tablecam.vision import crops
from tablecam.vision.crops import CARD_RANKS, GLYPH_RANKS, GLYPHS, KINDS, SUITS
from tablecam.vision.negative import negative_of
from tablecam.vision.networks import shipped, softmax
from tablecam.vision.reader import GLYPH, INDEX_SUIT, KIND_LOGITS, RANK_LOGITS, SUIT_LOGITS, DeckAdaptation, Reader

VIEWS, ALL_VIEWS = 12, 700
"""Views to learn from: of each picture, and in all, so that a deck of many pictures takes no longer."""
TRIAL_VIEWS, ALL_TRIAL_VIEWS = 4, 220
"""The same for the views on which the result is validated."""
STAND_IN_VIEWS = 3
"""Views of each drawn picture."""
FOLDS = 3
"""Of the cross-validation."""
FOREIGN = [glyph for glyph, rank in GLYPH_RANKS.items() if glyph != rank and glyph != "10"]
LEGIBLE = 0.4
"""The probability above which a letter is taken to be the one on the card."""
NONE = GLYPHS.index("none")


@dataclass(frozen=True)
class Validation:
    """How many views that it had not learned from were read right, without the deck and with it."""

    views: int
    before: int
    after: int


@dataclass(frozen=True, eq=False)
class _Sample:
    """The shipped networks' answers for views of one specimen. Those of the corners come four to a view."""

    specimen: Specimen
    card: Array
    card_embeddings: Array
    corners: Array
    corner_embeddings: Array
    stand_in: bool

    @property
    def rank(self) -> str:
        return self.specimen.rank

    def whole(self, part: slice, allowed: list[bool]) -> Example:
        return Example(self.card[:, part], self.card_embeddings, allowed, self.stand_in)

    def index(self, part: slice, allowed: list[bool], rows: slice | Array, weight: float = 1.0) -> Example:
        return Example(self.corners[rows, part], self.corner_embeddings[rows], allowed, self.stand_in, weight)


def learn(specimens: list[Specimen]) -> tuple[DeckAdaptation, Validation]:
    """If the correction does worse on trial than the shipped models, only the letters are kept."""
    chance = np.random.default_rng(0)
    ordered = sorted(specimens, key=lambda specimen: specimen.code)  # so that each rank is spread over the folds
    samples = [_sample(specimen, min(VIEWS, ALL_VIEWS // len(ordered)), chance) for specimen in ordered]
    count = max(1, min(TRIAL_VIEWS, ALL_TRIAL_VIEWS // len(ordered)))
    views = {sample: [roughened(sample.specimen.picture, chance) for _ in range(count)] for sample in samples}

    def right(lessons: DeckAdaptation, tried: list[_Sample]) -> int:
        reader = Reader(lessons)
        return sum(_reads(reader, view, sample.specimen) for sample in tried for view in views[sample])

    lessons = _lessons(samples)
    folds = [(samples[fold::FOLDS], _without(samples, samples[fold::FOLDS])) for fold in range(FOLDS)]
    before = right(DeckAdaptation(), samples)
    after = sum(right(lessons if rest == samples else _lessons(rest), tried) for tried, rest in folds)
    if after < before:
        lessons = DeckAdaptation(letters=lessons.letters)
        after = sum(right(DeckAdaptation(letters=_letters(rest)), tried) for tried, rest in folds)
    return lessons, Validation(count * len(samples), before, after)


def _reads(reader: Reader, view: tuple[Picture, Quad], specimen: Specimen) -> bool:
    seen = reader.examine(*view)
    return seen.code == specimen.code and max(seen.face, seen.back) > 0.5


def _without(samples: list[_Sample], tried: list[_Sample]) -> list[_Sample]:
    """A card on trial is left out of the learning altogether, unless no other card could teach its rank."""
    taught = {sample.rank for sample in samples if sample not in tried}
    return [sample for sample in samples if sample not in tried or sample.rank not in taught]


def _as_read(picture: Picture, quad: Quad) -> tuple[Picture, Quad]:
    negative = negative_of(picture, quad)
    return (negative[0], quad - negative[1]) if negative else (picture, quad)


def _sample(specimen: Specimen, count: int, chance: np.random.Generator, stand_in: bool = False) -> _Sample:
    views = [(specimen.picture, OUTLINE), *(roughened(specimen.picture, chance) for _ in range(count - 1))]
    if specimen.suit and not stand_in:
        views = [_as_read(*view) for view in views]
    card = shipped().cards([crops.levelled(crops.card_crop(*view)) for view in views])
    corners = shipped().indices([crops.levelled(crops.index_crop(*view, at)) for view in views for at in range(4)])
    return _Sample(specimen, *card, *corners, stand_in)


@cache
def _stand_ins(kind: str) -> list[_Sample]:
    chance = np.random.default_rng(0)
    return [_sample(specimen, STAND_IN_VIEWS, chance, stand_in=True) for specimen in stand_ins.stand_ins(kind)]


def _letters(samples: list[_Sample]) -> dict[str, str]:
    """What each foreign letter stands for in this deck. One that was seen on several ranks needs a clear majority."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        shown = softmax(sample.corners[::2, GLYPH])[:, :NONE].mean(0)
        if sample.rank in "AJQK" and shown.max() > LEGIBLE:
            votes[GLYPHS[shown.argmax()]][sample.rank] += 1
    return {
        glyph: rank
        for glyph in FOREIGN
        for rank, count in votes[glyph].most_common(1)
        if count > votes[glyph].total() * 2 / 3
    }


def _lessons(samples: list[_Sample]) -> DeckAdaptation:
    letters, shown = _letters(samples), {sample.rank for sample in samples}
    meaning = GLYPH_RANKS | letters
    everything = samples + [each for kind in stand_ins.DRAWN_KINDS if kind not in shown for each in _stand_ins(kind)]
    faces = [sample for sample in everything if sample.rank in crops.RANKS]
    suited = [sample for sample in samples if sample.specimen.suit]
    # Shown only some suits, the cheapest way to be right is to favour them, which would harm the others.
    if {sample.specimen.suit for sample in suited} != set(SUITS):
        suited = []
    card = [
        correction([_kind(sample) for sample in everything], len(KINDS)),
        correction([_rank(sample, meaning) for sample in faces], len(CARD_RANKS)),
        correction([sample.whole(SUIT_LOGITS, _suit(sample)) for sample in suited], len(SUITS)),
    ]
    index = [
        correction([example for sample in faces for example in _glyphs(sample, meaning)], len(GLYPHS)),
        correction([_sign(sample) for sample in suited], len(SUITS)),
    ]
    return DeckAdaptation(np.hstack(card), np.hstack(index), letters)


def _kind(sample: _Sample) -> Example:
    true = {"BACK": "back", stand_ins.TABLE: "nothing"}.get(sample.rank, "face")
    return sample.whole(KIND_LOGITS, [kind == true for kind in KINDS])


def _rank(sample: _Sample, meaning: dict[str, str]) -> Example:
    return sample.whole(RANK_LOGITS, [sample.rank == (meaning["V"] if rank == "JQ" else rank) for rank in CARD_RANKS])


def _suit(sample: _Sample) -> list[bool]:
    return [suit == sample.specimen.suit for suit in SUITS]


def _glyphs(sample: _Sample, meaning: dict[str, str]) -> list[Example]:
    """Any corner may be blank or under a finger, but must tell no lie. In the clean view, two must name the rank."""
    true = [meaning.get(glyph) == sample.rank for glyph in GLYPHS]
    honest = sample.index(GLYPH, [is_true or at == NONE for at, is_true in enumerate(true)], np.s_[:], weight=2)
    return [honest, sample.index(GLYPH, true, np.s_[0:4:2], weight=0.5)] if sample.specimen.suit else [honest]


def _sign(sample: _Sample) -> Example:
    return sample.index(INDEX_SUIT, _suit(sample), softmax(sample.corners[:, GLYPH])[:, NONE] < 0.5)
