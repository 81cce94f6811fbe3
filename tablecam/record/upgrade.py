"""All that is known of older records."""

import re

from tablecam.remarks import Remark

SENTENCES = {
    "deck_letter": r"This deck is hard to read\..* the letter (?P<letter>\S+) ",
    "deck": "This deck is hard to read",
    "no_cards": "No cards are in view",
    "small": "The cards are too small",
    "dark": "The picture is too dark",
    "glare": "Glare is washing out",
    "blur": "The picture is blurred",
    "slow": "The camera sends too few frames",
    "flat": "The camera's angle is too flat",
    "out_of_view": "A pile is at the edge",
    "mirror": "The picture is a mirror image",
    "damaged_start": "The start of the video is damaged",
    "damaged": r"The video is damaged from (?P<start>\S+) to (?P<end>\S+)\. ",
    "gap": r"The video has no picture from (?P<start>\S+) to (?P<end>\S+)\.$",
    "cut_short": r"The video breaks off at (?P<time>\S+) of (?P<length>\S+)\.$",
    "broken_off": r"The video breaks off at (?P<time>\S+)\.$",
    "more_damage": "The video has more damage",
}
"""How the notes of versions 1 and 2 began, which were kept as English sentences."""


def remark_of(sentence: str) -> Remark:
    for code, beginning in SENTENCES.items():
        if found := re.match(beginning, sentence):
            return Remark(code, found.groupdict())
    return Remark(sentence)
