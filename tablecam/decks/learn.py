"""Learning a deck: a small correction to the last step of each classifier, and what the deck's letters mean.

The correction starts from nothing and is held small, so it changes only what the shipped models get wrong.
An index is read without regard to its suit, so one suit teaches the letters for all four.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from tablecam.decks.specimen import OUTLINE, Specimen, roughened
from tablecam.picture import Array
from tablecam.vision import crops
from tablecam.vision.crops import CARD_RANKS, GLYPH_RANKS, GLYPHS, KINDS, SUITS
from tablecam.vision.networks import shipped, softmax
from tablecam.vision.reader import GLYPH, INDEX_SUIT, KIND, RANK, SUIT, Lessons, Reader

VIEWS = 16
"""Roughened views of each specimen to learn from."""
TRIAL_VIEWS = 4
FOLDS = 4
RESTRAINT = 0.02
STEPS = 120
ENGLISH = "A23456789JQK"


@dataclass(frozen=True, eq=False)
class _Study:
    """The shipped networks' answers and embeddings for the views of one specimen."""

    code: str
    card: tuple[Array, Array]
    corners: tuple[Array, Array]

    @property
    def rank(self) -> str:
        return self.code if self.code in ("JOKER", "BACK") else self.code[0]

    @property
    def glyphs(self) -> Array:
        """Probabilities by view, corner and glyph."""
        return softmax(self.corners[0][:, GLYPH]).reshape(VIEWS, 4, -1)


@dataclass(frozen=True)
class Trial:
    """How many views were read right, each by a deck that had learned neither from it nor from its photo."""

    views: int
    before: int
    after: int


def _study(specimen: Specimen, seed: int) -> _Study:
    chance = np.random.default_rng(seed)
    views = [(specimen.picture, OUTLINE), *(roughened(specimen.picture, chance) for _ in range(VIEWS - 1))]
    card = shipped().cards([crops.levelled(crops.card_crop(*view)) for view in views])
    corners = shipped().indices(
        [crops.levelled(crops.index_crop(*view, corner)) for view in views for corner in range(4)]
    )
    return _Study(specimen.code, card, corners)


def _correction(rows: list[tuple[Array, Array, list[bool]]], part: slice, like: tuple[Array, Array]) -> Array:
    """Weights on the embedding that make the allowed answers likely, for each row's answers and embeddings."""
    weights = np.zeros((like[1].shape[1], like[0][:, part].shape[1]), np.float32)
    if not rows:
        return weights
    logits, embeddings = np.vstack([row[0][:, part] for row in rows]), np.vstack([row[1] for row in rows])
    barred = np.vstack([np.tile(np.where(row[2], 0, -1e4).astype(np.float32), (len(row[0]), 1)) for row in rows])
    restraint = RESTRAINT * float(np.square(embeddings).mean())
    rate, speed = 1 / (0.25 * np.linalg.norm(embeddings, 2) ** 2 / len(logits) + restraint), np.zeros_like(weights)
    for _ in range(STEPS):  # Nesterov's descent: the problem is small and all but convex
        ahead = weights + 0.92 * speed
        said = logits + embeddings @ ahead
        slope = embeddings.T @ (softmax(said) - softmax(said + barred)) / len(logits) + restraint * ahead
        speed = 0.92 * speed - np.float32(rate) * slope
        weights += speed
    return weights


def _letters(studies: list[_Study]) -> dict[str, str]:
    """What each foreign letter stands for in this deck."""
    votes: dict[str, Counter[str]] = {}
    for study in studies:
        shown = study.glyphs[:, ::2, :-2].mean((0, 1))
        glyph = GLYPHS[shown.argmax()]
        if study.rank in "AJQK" and shown.max() > 0.4 and glyph not in (*ENGLISH, "10", "JOKER"):
            votes.setdefault(glyph, Counter())[study.rank] += 1
    return {glyph: ranks.most_common(1)[0][0] for glyph, ranks in votes.items() if len(ranks) == 1 or glyph == "V"}


def _lessons(studies: list[_Study]) -> Lessons:
    if not studies:
        return Lessons()
    letters = _letters(studies)
    meaning = GLYPH_RANKS | letters
    faces = [study for study in studies if study.rank != "BACK"]
    suited = [study for study in faces if study.rank != "JOKER"]
    # Shown only some suits, the cheapest way to be right is to favour them, which would harm the others.
    every_suit = suited if {study.code[1] for study in suited} == set(SUITS) else []
    kinds = [
        (*study.card, [kind == ("back" if study.rank == "BACK" else "face") for kind in KINDS]) for study in studies
    ]
    ranks = [
        (*study.card, [study.rank in (rank, rank == "JQ" and meaning["V"]) for rank in CARD_RANKS]) for study in faces
    ]
    suits = [(*study.card, [suit == study.code[1] for suit in SUITS]) for study in every_suit]
    # A corner may be under a finger or blank, so "none" is always allowed: what matters is that it tells no lie.
    glyphs = [
        (*study.corners, [meaning.get(glyph, glyph) in (study.rank, "none") for glyph in GLYPHS]) for study in faces
    ]
    glyphs += [
        (
            study.corners[0][[0, 2] * 4],
            study.corners[1][[0, 2] * 4],
            [meaning.get(glyph) == study.rank for glyph in GLYPHS],
        )
        for study in suited
    ]
    signs = [
        (*(rows[shown] for rows in study.corners), [suit == study.code[1] for suit in SUITS])
        for study in every_suit
        for shown in [study.glyphs[..., -2].ravel() < 0.5]
    ]
    first = studies[0]
    card = [_correction(rows, part, first.card) for rows, part in ((kinds, KIND), (ranks, RANK), (suits, SUIT))]
    index = [_correction(rows, part, first.corners) for rows, part in ((glyphs, GLYPH), (signs, INDEX_SUIT))]
    return Lessons(np.hstack(card), np.hstack(index), letters)


def learn(specimens: list[Specimen]) -> Lessons:
    return _lessons([_study(specimen, seed) for seed, specimen in enumerate(specimens)])


def learn_and_try(specimens: list[Specimen]) -> tuple[Lessons, Trial]:
    """Learn from all the specimens. To try the learning, leave a quarter of them out at a time."""
    ordered = sorted(specimens, key=lambda specimen: specimen.code)  # so that each rank is spread over the quarters
    studies = [_study(specimen, seed) for seed, specimen in enumerate(ordered)]
    plain, chance, before, after = Reader(), np.random.default_rng(len(ordered)), 0, 0
    for fold in range(min(FOLDS, len(ordered))):
        taught = Reader(_lessons([study for i, study in enumerate(studies) if i % FOLDS != fold]))
        for specimen in ordered[fold::FOLDS]:
            for view in (
                (specimen.picture, OUTLINE),
                *(roughened(specimen.picture, chance) for _ in range(TRIAL_VIEWS - 1)),
            ):
                before += plain.examine(*view).code == specimen.code
                after += taught.examine(*view).code == specimen.code
    return _lessons(studies), Trial(TRIAL_VIEWS * len(ordered), before, after)
