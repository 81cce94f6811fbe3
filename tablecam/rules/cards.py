"""Cards, and the codes that name them."""

from dataclasses import dataclass

from tablecam.words.language import Message, _

RANK_CODES = "A23456789TJQK"
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
JOKER_RANK = 0


@dataclass(frozen=True, slots=True)
class Card:
    rank: int
    """1 for an ace to 13 for a king, or `JOKER_RANK`."""
    suit: str | None = None
    """One of `CDHS`; None for a joker, and where only the rank is known."""

    @classmethod
    def parse(cls, code: str) -> "Card":
        """The card for `TS`, `7?` or `JOKER`."""
        if code == "JOKER":
            return JOKER
        if len(code) != 2 or code[0] not in RANK_CODES or code[1] not in "CDHS?":
            raise ValueError(
                Message("{code} is no card. Write rank and suit, as in QH, TS or 7?, or JOKER.", code=repr(code))
            )
        return cls(RANK_CODES.index(code[0]) + 1, None if code[1] == "?" else code[1])

    @property
    def is_joker(self) -> bool:
        return self.rank == JOKER_RANK

    @property
    def code(self) -> str:
        return "JOKER" if self.is_joker else RANK_CODES[self.rank - 1] + (self.suit or "?")

    def __str__(self) -> str:
        if self.is_joker:
            return _("joker")
        return RANK_CODES[self.rank - 1].replace("T", "10") + SUIT_SIGNS.get(self.suit or "", "")


def look_alike(one: Card, other: Card) -> bool:
    """Of one rank and colour. In a blur, a heart passes for a diamond."""
    return one.rank == other.rank and {one.suit, other.suit} in ({"H", "D"}, {"S", "C"})


JOKER = Card(JOKER_RANK)
DECK = tuple(Card(rank, suit) for suit in SUIT_SIGNS for rank in range(1, 14))
