"""Scripts that run from right to left, and the digits and commas that people type in them."""

import re
import unicodedata

ISOLATE, END = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
"""Marks, embeddings, overrides and isolates. The joiners that Persian and Hindi are spelled with are none of these."""
COMMAS = re.compile("[,\N{ARABIC COMMA}\N{FULLWIDTH COMMA}]")
COMMAND = re.compile(
    r"""
    `[^`]*`  # a command
    | (?<![!-~]) (?:tablecam\ (?:[a-z]+\ )*)? [-.$%]-?\w[\w-]* (?:\ [\w-]+)*  # an option, or a file's ending
    | \b\w+\ =\ (?:"[^"]*"|\w+)  # a line of settings
    | \b\w\w?[♣♦♥♠?]  # a card
    """,
    re.ASCII | re.VERBOSE,
)
"""What begins or ends with a sign that has no direction of its own."""


def runs_leftward(text: str) -> bool:
    """Whether it has any letter of such a script."""
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def isolated(text: str, line_runs_leftward: bool) -> str:
    """Text that runs the same way as its line is left as it is, and so is text that was put together for that line."""
    if ISOLATE in text:
        return text
    if line_runs_leftward:
        alike = runs_leftward(text) and not any(unicodedata.bidirectional(letter) == "L" for letter in text)
    else:
        alike = not runs_leftward(text)
    return text if alike or not text else ISOLATE + text + END


def isolate_commands(translation: str) -> str:
    """In a line from right to left, `--doubles` would be shown as `doubles--`. Translators need not know."""
    return COMMAND.sub(rf"{ISOLATE}\g<0>{END}", translation)


def unmarked(text: str) -> str:
    """Without invisible signs of direction: for a name that somebody gave, for speech, and for a file's name."""
    return DIRECTION_MARKS.sub("", text)


def western_digits(text: str) -> str:
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)
