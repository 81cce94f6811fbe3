"""All that is known of one game once it is over: what the report, the exports and the review page are made from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Self

from tablecam.record.log import Record
from tablecam.record.rounds import blurs_the_count
from tablecam.record.rules_played import played_words, rules_played
from tablecam.referee import words
from tablecam.referee.calls import Call, Correction, Score
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import SEATING, Settings
from tablecam.table.view import TableView


@dataclass(frozen=True)
class Game:
    title: str
    settings: Settings
    calls: Sequence[Call]
    """Those that stand, in time order."""
    score: Score
    duration: float
    video: Path | None = None
    folder: Path | None = None
    """Its record, if it has one."""
    views: Sequence[tuple[float, TableView]] = ()
    """Where the piles lay, from each of these times on."""
    notes: Sequence[str] = ()
    """What could not be seen, and what was wrong with the video or the record."""
    identity: str = ""
    """Tells it from every other game. A video and the record that was made from it have the same."""
    corrections: Sequence[Correction] = ()

    @classmethod
    def of(cls, record: Record, score: Score | None = None) -> Self:
        """Unless a `score` is at hand, it is worked out from the calls."""
        title = f"Game of {record.started:%d %B %Y, %H:%M}" if record.live else record.source
        return cls(
            title,
            record.settings,
            record.calls,
            score or _score(record),
            record.end,
            record.video,
            record.folder,
            record.views,
            [*record.faults, *record.notes],
            record.fingerprint or record.started.isoformat(),
            record.corrections,
        )

    @property
    def house(self) -> HouseRules:
        """The rules of the last round."""
        return self.played[-1][1]

    def house_at(self, t: float) -> HouseRules:
        return next((house for since, house in reversed(self.played) if since <= t), self.played[0][1])

    @cached_property
    def played(self) -> list[tuple[float, HouseRules]]:
        return rules_played(self.settings.house, self.calls, self.corrections)

    @property
    def rules(self) -> str:
        return played_words(self.played)

    @cached_property
    def seats(self) -> list[Seat]:
        taken = {*self.score.cards_left, *(call.player for call in self.calls)}
        taken.update(*(call.cards_left for call in self.calls))
        return [seat for seat in SEATING if seat in taken]

    @cached_property
    def names(self) -> words.Names:
        return self.settings.names_for(self.score.cards_left)

    @cached_property
    def piles(self) -> int:
        return max((len(call.tops) for call in self.calls), default=0) or self.house.players

    @property
    def result(self) -> list[str]:
        return words.result(self.calls, self.score, self.names)

    @cached_property
    def headline(self) -> str:
        """The result in one line."""
        rounds = [call for call in self.calls if call.type == "round_won"]
        matches = [call for call in self.calls if call.type == "match_won"]
        if len(matches) == 1 and self.score.match_winner:
            return f"{self._called(matches[0].player)} wins the match"
        if len(rounds) == 1:
            return f"{self._called(rounds[0].player)} wins the round" if rounds[0].player else "The round is a tie"
        if not rounds:
            return "No round was finished"
        won, unit = (self.score.matches_won, "matches") if matches else (self.score.rounds_won, "rounds")
        most = max(won.values(), default=0)
        leaders = [seat for seat in won if won[seat] == most]
        return f"{self._called(leaders[0])} leads on {unit}" if len(leaders) == 1 else f"Level on {unit}"

    def name(self, seat: Seat | None) -> str:
        return words.name_of(seat, self.names)

    def _called(self, seat: Seat | None) -> str:
        return self.name(seat) if seat is None or self.names.get(seat) else f"The {seat} player"

    def view_at(self, t: float) -> TableView:
        seen = [(since, view) for since, view in self.views if view.piles]
        return next((view for since, view in reversed(seen) if since <= t), seen[0][1] if seen else TableView())


def _score(record: Record) -> Score:
    options = (correction.option for correction in record.corrections if correction.option)
    referee = Referee(record.settings.house.turned_on(*options), record.settings.find_out)
    calls = [call for call in record.calls if call.type != "misdeal"]
    referee.recall(calls, record.end)
    last_round = takewhile(lambda call: call.type != "round_start", reversed(calls))
    score = referee.score
    return replace(score, counts_sure=False) if any(map(blurs_the_count, last_round)) else score
