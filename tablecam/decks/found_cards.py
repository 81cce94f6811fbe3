"""The cards that were shown, and their names. A deck has each card once, which settles most poor readings."""

import math
import uuid
from dataclasses import dataclass, field

import numpy as np

from tablecam.decks.assignment import cheapest_assignment
from tablecam.decks.specimen import likeness
from tablecam.picture import Array, Picture
from tablecam.rules.cards import DECK
from tablecam.vision.crops import SUITS
from tablecam.vision.sighting import Sighting

PLACES = np.array([*(card.code for card in DECK), "JOKER", "JOKER", "JOKER"])
SURE = 0.95
"""The probability above which a card is named without asking."""
UNNAMED = 7.0
"""The cost, as a negative log probability, of leaving a card without a name rather than giving it an unlikely one."""
BARRED = 99.0
"""A cost, as a negative log probability, that rules a name out."""
MOST_BACKS = 4
"""A deck has one back. Many that look unlike are the faces of a strange deck."""
UNLIKE = 0.003
"""If two readings are of one card with less than this probability, they are of two. For an unread card it is 0.02."""
TWIN, ALIKE, AKIN = 0.95, 0.8, 0.6
"""The correlation that two pictures need to count as one card: within one photo, in two photos, and in two photos
that also read alike."""


@dataclass(frozen=True, eq=False)
class CardCrop:
    """One straightened picture of a card, with what the reader made of it."""

    picture: Picture
    seen: Sighting
    source: str
    view: int
    """The same for cards that lay side by side."""
    jpeg: bytes = b""
    """The picture as a deck stores it."""

    @property
    def clear(self) -> bool:
        return self.seen.face_up and self.seen.belief.confidence > SURE

    @property
    def is_v(self) -> bool:
        return self.seen.belief.letter == "V"

    def repeats(self, other: "CardCrop") -> bool:
        """Whether both show the same card. To read alike is not enough, since either may be misread."""
        if self.seen.face_up != other.seen.face_up:
            return False
        agree = self.seen.belief.same(other.seen.belief) if self.seen.face_up else 1.0
        needed = TWIN if self.view == other.view else AKIN if agree > 0.9 else ALIKE
        return agree > 0.2 and likeness(self.picture, other.picture) > needed

    def contradicts(self, other: "CardCrop") -> bool:
        return self.seen.belief.same(other.seen.belief) < (1 - SURE if self.clear and other.clear else UNLIKE)


@dataclass(eq=False)
class FoundCard:
    """A card that was shown, once or more."""

    crops: list[CardCrop]
    code: str | None = None
    """Its name, or the best guess at it."""
    told: bool = False
    """A person gave `code`, by a file's name or an answer. With no code, they said to leave it out."""
    sure: bool = False
    told_before: str | None = None
    """The name that a person had given it before it was left out."""
    disputed: bool = False
    """Its name was given to another card, so a person has to say what it is."""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def left_out(self) -> bool:
        return self.told and self.code is None

    @property
    def first(self) -> CardCrop:
        return self.crops[0]

    def tell(self, code: str | None) -> None:
        if self.told and self.code:
            self.told_before = self.code
        self.code, self.told, self.sure = code, True, code is not None
        self.disputed = False

    def dispute(self) -> None:
        self.told, self.sure, self.disputed = False, False, True

    def put_back(self) -> None:
        if self.left_out:
            self.code = self.told_before
            self.told = self.sure = self.code is not None

    def costs(self) -> Array:
        """For each of `PLACES`, the negative log probability that it belongs there."""
        if self.told:
            return np.where(self.code == PLACES, -BARRED, BARRED)
        return np.asarray(np.mean([-np.log(_chances(crop.seen) + 1e-9) for crop in self.crops], 0))

    def guesses(self, taken: set[str]) -> list[str]:
        """Every name that is not `taken`, the likeliest first."""
        free = [str(code) for code in PLACES[self.costs().argsort()] if code not in taken]
        return list(dict.fromkeys([self.code, *free] if self.code else free))


def name_all(finds: list[FoundCard]) -> None:
    """Name those that nobody has named, using each card's name once."""
    finds = [find for find in finds if not find.disputed]
    backs = [find for find in finds if not find.told and not find.first.seen.face_up]
    strange = len(backs) > max(MOST_BACKS, len(finds) / 2)
    for find in backs:
        find.code, find.sure = "BACK", find.first.seen.back > SURE and not strange
    faces = [find for find in finds if (find.code in PLACES if find.told else find.first.seen.face_up)]
    costs = np.full((len(faces), len(PLACES) + len(faces)), UNNAMED)
    for row, find in enumerate(faces):
        costs[row, : len(PLACES)] = find.costs()
    _assign(faces, costs)
    # What a V stands for in one suit, it stands for in all.
    meanings = {find.code[0] for find in faces if find.first.is_v and find.sure and find.code}
    if meanings in ({"J"}, {"Q"}):
        rows = [row for row, find in enumerate(faces) if find.first.is_v and not find.told]
        columns = [column for column, card in enumerate(DECK) if card.code[0] in {"J", "Q"} - meanings]
        costs[np.ix_(rows, columns)] = BARRED
        _assign(faces, costs)


def _assign(faces: list[FoundCard], costs: Array) -> None:
    """`costs` has a row for each face, and a column for each place and for each way of having none."""
    rows, columns = cheapest_assignment(costs)
    best = costs[rows, columns].sum()
    for row, column in zip(rows, columns, strict=True):
        if (find := faces[row]).told:
            continue
        if column >= len(PLACES):
            find.code, find.sure = str(PLACES[costs[row, : len(PLACES)].argmin()]), False
            continue
        find.code = str(PLACES[column])
        # A name is sure if the whole deck would fit much worse with the card named anything else.
        otherwise = costs.copy()
        otherwise[row, np.flatnonzero(find.code == PLACES)] = BARRED
        margin = otherwise[cheapest_assignment(otherwise)].sum() - best
        # A deck need have no jokers, so being left over does not make a card one.
        left_over = find.code == "JOKER" and costs[row, column] > math.log(2)
        find.sure = bool(margin > -math.log(1 - SURE) and not left_over)


def _chances(seen: Sighting) -> Array:
    ranks, suits = seen.belief.ranks, seen.belief.suits
    cards = [ranks[card.rank - 1] * suits[SUITS.index(card.code[1])] for card in DECK]
    return np.array(cards + [ranks[-1]] * (len(PLACES) - len(DECK)))
