"""What it means for a record when a person puts right its seats or its piles."""

from dataclasses import dataclass, replace

from tablecam.calls.words import Names
from tablecam.record.game import RecordedGame
from tablecam.results.rounds import PlayedRound
from tablecam.results.scoresheet import Scoresheet
from tablecam.storage.settings import SEATING, Settings
from tablecam.table.view import Marks
from tablecam.words.errors import BadInputError


@dataclass(frozen=True)
class Marking:
    settings: Settings
    sheet: Scoresheet
    marks: Marks | None
    """None if only names have changed places, so that the video need not be refereed again."""


def marking(game: RecordedGame, earlier: Marks, asked: Marks, t: float) -> Marking:
    if not game.rounds:
        return Marking(_for_piles(game.settings, asked), game.sheet, asked)
    if len(asked.seats) not in (0, len(game.seats)) or len(asked.piles) not in (0, game.piles):
        raise BadInputError(
            "Players in this game: {players}. Centre piles: {piles}.", players=len(game.seats), piles=game.piles
        )
    moves = dict(zip(game.seats, asked.seats or game.seats, strict=True))
    moved = set(moves.values()) != set(moves)

    def names_in(played: PlayedRound) -> Names:
        return {moves[seat]: name for seat, name in played.names.items() if seat in moves}

    # Where people took turns, names that were the wrong way round were so in one match only.
    swapped = game.match_at(t).rounds if game.results.people_changed and not moved else game.rounds
    sheet = game.results.reseated(swapped, names_in) if any(old != new for old, new in moves.items()) else game.sheet
    marks = Marks(asked.piles or earlier.piles, asked.seats if moved else earlier.seats)
    return Marking(game.settings, sheet, marks if asked.piles or moved else None)


def _for_piles(settings: Settings, asked: Marks) -> Settings:
    """Where no game was found, the number of piles that are marked says how many play."""
    if not 2 <= len(asked.piles) <= len(SEATING) or len(asked.seats) not in (0, len(asked.piles)):
        raise BadInputError("Drag a number onto each centre pile.")
    house = replace(settings.house, players=1 if settings.house.time_trial else len(asked.piles))
    house.check()
    return replace(settings, house=house)
