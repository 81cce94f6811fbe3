"""Cards' names as people type them: `qh`, `10H`, `QH (2)`, `queen_of_hearts`, `hearts-q`, `Q♥`."""

import re
from collections.abc import Iterable

from tablecam.rules.cards import RANK_CODES, Card
from tablecam.words.bidi import unmarked, western_digits
from tablecam.words.language import _, pgettext

_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANK_BY_WORD = {
    **{code.lower(): code for code in RANK_CODES},
    **dict(zip(_RANK_WORDS, RANK_CODES, strict=True)),
    **{f"{number:0{digits}}": code for number, code in enumerate(RANK_CODES, 1) for digits in (1, 2)},
    "deuce": "2",
    "knave": "J",
}
_SUIT_BY_WORD = {
    spelling: word[0].upper()
    for word, signs in (("club", "♣♧"), ("diamond", "♦♢"), ("heart", "♥♡"), ("spade", "♠♤"))
    for spelling in (word[0], word, word + "s", *signs)
}
_RANK, _SUIT = ("|".join(sorted(names, key=len, reverse=True)) for names in (_RANK_BY_WORD, _SUIT_BY_WORD))
_COPY = r"(?: (?:copy|\d{1,3}))*"
"""What file managers and people add to tell a second photo from the first."""
_COLOUR = "(?:red|black|blue)"


def card_named(words: str) -> str | None:
    """A card's code, `JOKER` or `BACK`; None if the words name no card."""
    plain = re.sub(r"[\s_.()\ufe0f-]+", " ", western_digits(unmarked(words)).lower()).strip()
    if match := re.fullmatch(rf"(?:{_COLOUR} ?|card ?)?(joker|back)s?(?: ?{_COLOUR})?\d?{_COPY}", plain):
        return match[1].upper()
    for pattern in (rf"(?P<rank>{_RANK}) ?(?:of ?)?(?P<suit>{_SUIT})\d?", rf"(?P<suit>{_SUIT}) ?(?P<rank>{_RANK})"):
        if match := re.fullmatch(pattern + _COPY, plain):
            return _RANK_BY_WORD[match["rank"]] + _SUIT_BY_WORD[match["suit"]]
    return None


def ranks_not_among(codes: Iterable[str]) -> list[str]:
    """As people are shown them: `10`, `Q`."""
    known = {code[0] for code in codes if len(code) == 2}
    return [rank.replace("T", "10") for rank in RANK_CODES if rank not in known]


def shown(code: str | None) -> str:
    """As people are shown it: `10♠`, `joker`, `back`."""
    return _("unread") if code is None else pgettext("of a card", "back") if code == "BACK" else str(Card.parse(code))
