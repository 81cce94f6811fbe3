"""One calibration: pictures go in, cards are named, doubts are asked about, and a deck is stored at the end."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from tablecam.decks.learn import Trial, learn_and_try
from tablecam.decks.specimen import Specimen, likeness, straightened
from tablecam.decks.store import Deck, deck_path, load_deck, newest, save_deck
from tablecam.errors import BadInputError
from tablecam.picture import Array, Picture, Quad
from tablecam.rules.cards import DECK, Card
from tablecam.vision import quads
from tablecam.vision.crops import SUITS
from tablecam.vision.reader import MIRROR, Reader
from tablecam.vision.sighting import Sighting
from tablecam.vision.survey import outlines_at_any_size, survey

PLACES = (*(card.code for card in DECK), "JOKER", "JOKER", "JOKER")
SURE = 0.95
ALIKE = 0.8
"""The likeness above which two pictures that read alike are of one card."""
UNNAMED = 7.0
"""The cost, as a negative log probability, of leaving a card without a name rather than giving it an unlikely one."""


@dataclass(eq=False)
class Find:
    """A card that was shown."""

    picture: Picture
    seen: Sighting
    source: str
    code: str | None = None
    told: bool = False
    """A person gave `code`, by a file's name or an answer. With no code, they said to leave it out."""
    sure: bool = False


@dataclass(frozen=True)
class Outcome:
    deck: Deck
    trial: Trial
    doubled: list[str]
    """Cards that were shown more than once."""
    left_out: int


class Calibration:
    def __init__(self, name: str) -> None:
        deck_path(name)  # a bad name should fail before anybody has laid out a deck
        self.name = name
        self.finds: list[Find] = []
        self.warnings: list[str] = []
        self._reader = Reader()

    def add_view(self, picture: Picture, source: str) -> list[Find]:
        """Take every uncovered card in a picture. They need no names."""
        whole = [seen for seen in survey(self._reader, picture) if _inside(seen.quad, picture) and seen.fingers < 0.25]
        return [self._add(picture, seen, source) for seen in whole]

    def add_card(self, picture: Picture, quad: Quad, source: str) -> Find:
        """Take the one card at a known place."""
        return self._add(picture, self._reader.examine(picture, quad), source)

    def add_named(self, picture: Picture, code: str, source: str) -> Find | None:
        """Take a photo of the card `code`. None if there is no card in it."""
        found = sorted(
            (seen for seen in survey(self._reader, picture) if seen.face_up != (code == "BACK")),
            key=lambda seen: -seen.height,
        )
        found = [
            seen for seen in found if _inside(seen.quad, picture) and seen.height > 0.7 * found[0].height
        ] or found[:1]
        if (
            len(
                names := {
                    str(seen.belief.card) for seen in found if seen.belief.confidence > SURE and seen.covered < 0.2
                }
            )
            > 1
        ):
            raise BadInputError(
                f"{source} is named as one card but shows {' and '.join(sorted(names))}. Photograph one card, or rename it."
            )
        seen = max(found, key=lambda seen: seen.belief.confidence) if found else self._unlikely(picture)
        if seen is None:
            return None
        if seen.face_up and seen.belief.confidence > SURE and seen.code != code:
            for other in self.finds:
                if (
                    other.code == code == other.seen.code
                    and other.told
                    and likeness(other.picture, straightened(picture, seen.quad)) < ALIKE
                ):
                    raise _two_cards(other.source, source)
            self.warnings.append(
                f"{source} looks like {seen.belief.card}. It was learned under its own name all the same."
            )
        find = self._add(picture, seen, source)
        for other in self.finds:
            if (
                other.told
                and other.code == code == seen.code
                and other.seen.code != code
                and other.seen.belief.confidence > SURE
                and likeness(other.picture, find.picture) < ALIKE
            ):
                raise _two_cards(other.source, source)
        find.code, find.told, find.sure = code, True, True
        return find

    def _unlikely(self, picture: Picture) -> Sighting | None:
        """A card that the reader does not believe in by itself. Such decks are what calibration is for."""
        outlines = [outline.quad for outline in outlines_at_any_size(self._reader, picture) if outline.score > 0.5][:1]
        height, width = picture.shape[:2]
        edge = quads.portrait(np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32))
        if outlines:
            return self._reader.examine(picture, outlines[0])
        scan = self._reader.examine(picture, edge)
        return scan if scan.face > 0.5 and scan.belief.card else None

    def _add(self, picture: Picture, seen: Sighting, source: str) -> Find:
        self.finds.append(
            find := Find(straightened(picture, seen.quad[MIRROR] if seen.mirrored > 0.5 else seen.quad), seen, source)
        )
        return find

    def answer(self, find: Find, code: str | None) -> None:
        """Name a card, or with None leave it out."""
        find.code, find.told, find.sure = code, True, code is not None

    def doubts(self) -> list[Find]:
        """Name every card, each name used once, and return those that a person should be asked about."""
        for find in self.finds:
            if not find.told and not find.seen.face_up:
                find.code, find.sure = "BACK", find.seen.back > SURE
        groups = _grouped([find for find in self.finds if find.seen.face_up and (find.code or not find.told)])
        costs = np.full((len(groups), len(PLACES) + len(groups)), UNNAMED)
        for row, group in zip(costs, groups, strict=True):
            told = [find.code for find in group if find.told]
            row[: len(PLACES)] = (
                np.where(np.array(PLACES) == told[0], -UNNAMED, 99)
                if told
                else np.mean([_costs(find.seen) for find in group], 0)
            )
        rows, columns = linear_sum_assignment(costs)
        for row, column in zip(rows, columns, strict=True):
            code = PLACES[column] if column < len(PLACES) else None
            # A name is sure if the whole deck would fit much worse with the card named anything else.
            without = costs.copy()
            without[row, [i for i, place in enumerate(PLACES) if place == code]] = 99
            margin = without[linear_sum_assignment(without)].sum() - costs[rows, columns].sum()
            for find in groups[row]:
                if not find.told:
                    find.code, find.sure = code or find.seen.code, code is not None and margin > -np.log(1 - SURE)
        first = [group[0] for group in groups] + [find for find in self.finds if not find.seen.face_up]
        return [find for find in first if not (find.sure or find.told)]

    def finish(self, add: bool = False) -> Outcome:
        """Learn from the cards that are named for sure, and only then replace the stored deck, or `add` to it."""
        self.doubts()
        specimens = [Specimen(find.code, find.picture) for find in self.finds if find.sure and find.code]
        if not specimens:
            cause = "None of the cards could be named" if self.finds else "No card was found"
            raise BadInputError(f"{cause}, so nothing was learned. Show the cards face up and apart, in good light.")
        counts = Counter(specimen.code for specimen in specimens)
        kept = newest((load_deck(self.name).specimens if add else []) + specimens)
        lessons, trial = learn_and_try(kept)
        save_deck(self.name, deck := Deck(kept, lessons))
        return Outcome(
            deck, trial, [card.code for card in DECK if counts[card.code] > 1], len(self.finds) - len(specimens)
        )


def _two_cards(one: str, other: str) -> BadInputError:
    return BadInputError(f"{one} and {other} have one card's name but show two different cards. Rename or remove one.")


def _inside(quad: Quad, picture: Picture) -> bool:
    slack = 0.06 * quads.height(quad)
    return bool(((quad > -slack) & (quad < np.array(picture.shape[1::-1]) + slack)).all())


def _costs(seen: Sighting) -> Array:
    ranks, suits = seen.belief.ranks, seen.belief.suits
    cards = map(Card.parse, PLACES)
    return -np.log(
        [
            1e-9 + (ranks[-1] if card.suit is None else ranks[card.rank - 1] * suits[SUITS.index(card.suit)])
            for card in cards
        ]
    )


def _grouped(finds: list[Find]) -> list[list[Find]]:
    """Pictures of one card, from several views, belong together."""
    groups: list[list[Find]] = []
    for find in finds:
        for group in groups:
            first = group[0]
            if first.told and find.told:
                same = first.code == find.code
            else:
                agree = first.seen.belief.same(find.seen.belief)
                same = (
                    first.source != find.source
                    and agree > 0.2
                    and (agree > 0.9 or likeness(first.picture, find.picture) > ALIKE)
                )
            if same:
                group.append(find)
                break
        else:
            groups.append([find])
    return groups
