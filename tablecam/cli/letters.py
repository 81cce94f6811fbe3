"""Finding out which letter made a deck hard to read, so that a review's warning can name it."""

from contextlib import suppress

from tablecam.capture.video import Video
from tablecam.errors import BadInputError
from tablecam.record.game import Game
from tablecam.table.check import WORDS
from tablecam.vision.survey import survey

LOOKS = 8
SETTLED = 0.5
"""Seconds after a play by which the hand has mostly left the card."""


def letter_warning(game: Game) -> str | None:
    """Look again at the cards that stayed unread, if the deck was found hard to read."""
    if not (game.video and WORDS["deck"] in game.notes):
        return None
    from tablecam.decks.store import reader_for  # only now: it is slow to import

    unread = [call.t + SETTLED for call in game.calls if call.type in ("play", "flip") and call.card is None]
    with suppress(BadInputError):  # The review stands, though its video or its deck has gone since.
        reader = reader_for(game.settings.deck)
        for t in unread[:LOOKS]:
            with Video(game.video) as video:
                frame = next(video.between(t, t + SETTLED), None)
            for seen in survey(reader, frame.picture) if frame else []:
                if letter := seen.belief.letter:
                    return (
                        f"Cards with the letter {letter} were not read, as it is a queen in some decks and a jack in "
                        "others. Give `tablecam calibrate` a photo of one that is named for it, such as QH.jpg."
                    )
    return None
