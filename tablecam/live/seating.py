"""The seats of one live game, and who has sat in them. The referee knows nothing of people."""

from dataclasses import dataclass, replace

from tablecam.calls.schema import Score
from tablecam.live.latest_match import LatestMatch
from tablecam.live.people import People
from tablecam.measurements import Reseat
from tablecam.record.roster import Lineup, Roster
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import SEATING, Settings

USUAL_SEATS = {2: (Seat.BOTTOM, Seat.TOP), 3: SEATING[:3], 4: SEATING}


@dataclass
class Seating:
    roster: Roster
    taken: tuple[Seat, ...] = ()
    """The seats that people have sat down at, until the table shows better."""
    _told: Reseat | None = None

    def house(self, referee: Referee, settings: Settings) -> HouseRules:
        """Until there is a round, the row of cards or the names say how many play."""
        house, layout = referee.house, referee.layout
        if referee.seats or "players" not in settings.find_out or house.game == "spit":
            return house
        named = len(self.taken) or len(settings.names) + len(settings.unseated)
        return replace(house, players=layout.house.players if layout else named if named in USUAL_SEATS else 2)

    def seats(self, players: int, score: Score, *shown: tuple[Seat, ...]) -> list[Seat]:
        """Clockwise from the bottom. Until a deal or the picture has `shown` them, they are the usual ones."""
        dealt = tuple(score.cards_left)
        known = (dealt if score.playing else (), *shown, dealt, self.taken)
        seats = next((seats for seats in known if len(seats) == players), USUAL_SEATS[players])
        return sorted(seats, key=SEATING.index)

    def sit(self, people: People) -> None:
        if len(people.seated) in USUAL_SEATS:
            self.taken = tuple(people.seated)

    def name(self, before: Settings, after: Settings, since: float) -> None:
        if Lineup.of(after) != Lineup.of(before):
            self.roster = self.roster.seated(after, since)

    def take_reseat(self, match: LatestMatch) -> Reseat | None:
        """The referee counts a match by seats, so it is told, once, when people change places between two rounds."""
        reseat, told = match.reseat(), self._told
        if reseat and reseat != told and (reseat.seats or (told and told.t == reseat.t)):
            self._told = reseat
            return reseat
        return None
