"""Cards' names as people type them: `qh`, `10H`, `QH (2)`, `queen_of_hearts`, `hearts-q`, `Q♥`."""

import re

_RANKS = {
    **{code.lower(): code for code in "A23456789TJQK"},
    **dict(
        zip(
            ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"],
            "A23456789TJQK",
            strict=True,
        )
    ),
    "1": "A",
    "01": "A",
    "10": "T",
    "deuce": "2",
    "knave": "J",
    **{f"0{number}": str(number) for number in range(2, 10)},
}
_SUITS = {
    spelling: word[0].upper()
    for word, signs in (("club", "♣♧"), ("diamond", "♦♢"), ("heart", "♥♡"), ("spade", "♠♤"))
    for spelling in (word[0], word, word + "s", *signs)
}
_RANK, _SUIT = ("|".join(sorted(names, key=len, reverse=True)) for names in (_RANKS, _SUITS))
_COPY = r"(?: (?:copy|\d{1,3}))*"
"""What file managers and people add to tell a second photo from the first."""


def card_named(words: str) -> str | None:
    """A card's code, `JOKER` or `BACK`; None if the words name no card."""
    plain = re.sub(r"[\s_.()\ufe0f-]+", " ", words.lower()).strip()
    if match := re.fullmatch(
        rf"(?:(?:red|black|blue|card) ?)?(joker|back)s?(?: ?(?:red|black|blue))?\d?{_COPY}", plain
    ):
        return match[1].upper()
    for pattern in (rf"(?P<rank>{_RANK}) ?(?:of ?)?(?P<suit>{_SUIT})\d?", rf"(?P<suit>{_SUIT}) ?(?P<rank>{_RANK})"):
        if match := re.fullmatch(pattern + _COPY, plain):
            return _RANKS[match["rank"]] + _SUITS[match["suit"]]
    return None
