"""How many play at a live table, and where they sit, before a round has shown it."""

from dataclasses import replace

from tablecam.calls.schema import Score
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import USUAL_SEATS, Seat
from tablecam.storage.settings import SEATING, Settings


def house_in_play(referee: Referee, settings: Settings, taken: tuple[Seat, ...]) -> HouseRules:
    """Until there is a round, the row of cards, the seats `taken` or the names say how many play."""
    house, layout = referee.house, referee.layout
    if referee.seats or "players" not in settings.find_out or house.game == "spit":
        return house
    named = len(taken) or len(settings.names) + len(settings.unseated)
    return replace(house, players=layout.house.players if layout else named if named in (3, 4) else 2)


def seats_in_play(players: int, score: Score, taken: tuple[Seat, ...], *shown: tuple[Seat, ...]) -> list[Seat]:
    """Clockwise from the bottom. Until a deal or the picture has `shown` them, they are the usual ones."""
    dealt = tuple(score.cards_left)
    known = (dealt if score.playing else (), *shown, dealt, taken)
    seats = next((seats for seats in known if len(seats) == players), USUAL_SEATS[players])
    return sorted(seats, key=SEATING.index)
