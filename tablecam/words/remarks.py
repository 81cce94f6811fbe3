"""What was wrong with a picture or a video, as a code and its arguments. Words are chosen when one is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tablecam.words.language import N_, _, reads_a_page

WORDS = {
    "no_cards": N_("No cards are in view. Point the camera down at the middle of the table, and deal."),
    "small": N_("The cards are too small to read. Move the camera closer, until the piles fill most of the picture."),
    "dark": N_("The picture is too dark. Turn on a light over the table."),
    "glare": N_("Glare is washing out the cards. Move the lamp or the camera a little to one side."),
    "blur": N_("The picture is blurred. Wipe the lens, add light, or move the camera back until it can focus."),
    "slow": N_("The camera sends too few frames for a fast game. Add light, or close other programs that use it."),
    "flat": N_(
        "The camera's angle is too flat. Raise it so that it looks down on the table; a phone on a shelf will do."
    ),
    "out_of_view": N_(
        "A pile is at the edge of the picture or beyond it. Move the camera until the whole row is in view."
    ),
    "deck": N_(
        "This deck is hard to read. Teach it to tablecam with `tablecam calibrate`, which takes under a minute."
    ),
    "deck_letter": N_(
        "This deck is hard to read. Teach it to tablecam with `tablecam calibrate`, which takes under a minute. "
        "Cards with the letter {letter} are not read, as it is a queen in some decks and a jack in others. "
        "Give `tablecam calibrate` a photo of one that is named for it, such as QH.jpg."
    ),
    "mirror": N_("The picture is a mirror image. Left and right are given as they were on the table."),
    "no_card_seen": N_("No card was seen lying on the table."),
    "no_face_seen": N_("Cards lay on the table, but none was seen face up."),
    "no_row_seen": N_("Cards lay face up, but never as a row of centre piles on which cards were played up or down."),
    "damaged_start": N_("The start of the video is damaged. Times count from its first sound picture."),
    "damaged": N_("The video is damaged from {start} to {end}. That stretch was skipped."),
    "gap": N_("The video has no picture from {start} to {end}."),
    "cut_short": N_("The video breaks off at {time} of {length}."),
    "broken_off": N_("The video breaks off at {time}."),
    "more_damage": N_("The video has more damage or gaps after that."),
}
"""Records store these codes, so a code keeps its meaning and its arguments. Its sentence may be reworded."""
ON_A_PAGE = {
    "deck": N_("This deck is hard to read. Teach it to tablecam under Decks, which takes under a minute."),
    "deck_letter": N_(
        "This deck is hard to read. Teach it to tablecam under Decks, which takes under a minute. "
        "Cards with the letter {letter} are not read, as it is a queen in some decks and a jack in others."
    ),
}
DAMAGE = ("damaged_start", "damaged", "cut_short", "broken_off")


@dataclass(frozen=True)
class Remark:
    code: str
    values: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        """In the reader's language. A code that this release does not know is shown as it is."""
        words = WORDS | ON_A_PAGE if reads_a_page() else WORDS
        return _(words[self.code], **self.values) if self.code in words else self.code

    @property
    def tells_of_damage(self) -> bool:
        """Whether a video's data is broken, as against a mere gap in it."""
        return self.code in DAMAGE
