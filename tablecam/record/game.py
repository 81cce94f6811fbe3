"""All that is known of one game once it is over: what the report, the exports and the review page are made from."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile
from pathlib import Path
from typing import Self

from tablecam.calls import words
from tablecam.calls.schema import Call, Correction, Score
from tablecam.language import _
from tablecam.record.figures import Figures, figures
from tablecam.record.log import Made, Record
from tablecam.record.matched import MatchReferee as Referee
from tablecam.record.roster import Lineups, Player, Roster
from tablecam.record.rounds import Round, blurs_the_count, matches, rounds
from tablecam.results.rules_played import played_words, rules_played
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
    made: Sequence[Made] = ()
    roster: Roster | None = None
    """Without one, the names of the settings hold throughout."""

    @classmethod
    def of(cls, record: Record, score: Score | None = None) -> Self:
        """Its title and notes are in the reader's language. With no `score` at hand, that comes from the calls."""
        return cls(
            _("Game of {date}", date=f"{record.started:%Y-%m-%d %H:%M}") if record.live else record.source,
            record.settings,
            record.calls,
            score or _score(record.settings, record.corrections, record.calls, record.end),
            record.end,
            record.video,
            record.folder,
            record.views,
            [*record.faults, *map(str, record.notes)],
            record.fingerprint or record.started.isoformat(),
            tuple(record.made),
            record.roster,
        )

    @property
    def corrections(self) -> list[Correction]:
        return [made.correction for made in self.made]

    @property
    def house(self) -> HouseRules:
        """The rules of the last round."""
        return self.played[-1][1]

    @cached_property
    def played(self) -> list[tuple[float, HouseRules]]:
        return rules_played(self.settings.house, self.calls, self.corrections)

    @property
    def rules(self) -> str:
        return played_words(self.played)

    @cached_property
    def rounds(self) -> list[Round]:
        return rounds(self.calls)

    @cached_property
    def seats(self) -> list[Seat]:
        taken = {*self.score.cards_left, *(call.player for call in self.calls)}
        taken.update(*(call.cards_left for call in self.calls))
        return [seat for seat in SEATING if seat in taken]

    @cached_property
    def piles(self) -> int:
        return max((len(call.tops) for call in self.calls), default=0) or self.house.players

    @cached_property
    def lineups(self) -> Lineups:
        return (self.roster or Roster.of(self.settings)).lineups(self.calls)

    @cached_property
    def players(self) -> list[Figures]:
        return figures(self.rounds, self.lineups)

    def name(self, seat: Seat | None, t: float) -> str:
        """Of whoever sat there at that time."""
        return words.name_of(seat, self.lineups.at(t))

    def written(self, call: Call) -> str:
        return words.written(call, self.lineups.at(call.t), self.settings.house.children)

    @property
    def result(self) -> list[str]:
        """For each company that played, in turn."""
        companies = groupby(self.rounds, lambda played: set(self.lineups.at(played.start.t).values()))
        parts = [self._as_seated_last([*played]) for _names, played in companies] or [self]
        return [line for part in parts for line in words.result(part.calls, part.score, part.lineups.at(math.inf))]

    @property
    def winner(self) -> Player | None:
        """Whoever won most matches, unless another won as many."""
        return _leader(self._wins("match_won"))

    @property
    def headline(self) -> str:
        """The result in one line."""
        won, matches_won = self._wins("round_won"), self._wins("match_won")
        finished = [played for played in self.rounds if played.win]
        if len(matches(self.rounds)) == 1 and self.rounds[-1].match_won:
            return _("{name} wins the match", name=self.winner.subject) if self.winner else _("The match is a draw")
        if not finished:
            return _("No round was finished")
        leader = _leader(matches_won or won)
        if len(finished) == 1:
            return _("{name} wins the round", name=leader.subject) if leader else _("The round is a tie")
        if matches_won:
            return _("{name} leads on matches", name=leader.subject) if leader else _("Level on matches")
        return _("{name} leads on rounds", name=leader.subject) if leader else _("Level on rounds")

    def match_at(self, t: float) -> "Game":
        """That match alone."""
        every = matches(self.rounds)
        if len(every) < 2:
            return self
        return self._only([match for match in every if match[0].start.t <= t or match is every[0]][-1])

    def view_at(self, t: float) -> TableView:
        seen = [(since, view) for since, view in self.views if view.piles]
        return next((view for since, view in reversed(seen) if since <= t), seen[0][1] if seen else TableView())

    def _wins(self, kind: str) -> Counter[Player]:
        wins = (call for call in self.calls if call.type == kind)
        return Counter(self.lineups.player(call.player, call.t) for call in wins if call.player)

    def _only(self, played: Sequence[Round]) -> "Game":
        calls = [call for each in played for call in each.calls]
        end = self.duration if played[-1] is self.rounds[-1] else calls[-1].called
        return replace(self, calls=calls, score=_score(self.settings, self.corrections, calls, end))

    def _as_seated_last(self, played: Sequence[Round]) -> "Game":
        """These rounds, as if everybody had always sat where they ended: a score is kept by seats."""
        last = self.lineups.at(played[-1].start.t)
        if all(self.lineups.at(each.start.t) == last for each in played):
            return self if len(played) == len(self.rounds) else self._only(played)
        moves = (self.lineups.moves(each, played[-1]) for each in played)
        return self._only(
            [Round([_reseated(call, moved) for call in each.calls]) for each, moved in zip(played, moves, strict=True)]
        )


def _reseated(call: Call, moves: dict[Seat, Seat]) -> Call:
    player, beaten_by, taken_by = (
        seat and moves.get(seat, seat) for seat in (call.player, call.beaten_by, call.taken_by)
    )
    cards_left = {moves.get(seat, seat): cards for seat, cards in call.cards_left.items()}
    return replace(call, player=player, beaten_by=beaten_by, taken_by=taken_by, cards_left=cards_left)


def _leader(wins: Counter[Player]) -> Player | None:
    leaders = [player for player, won in wins.items() if won == max(wins.values())]
    return leaders[0] if len(leaders) == 1 else None


def _score(settings: Settings, corrections: Sequence[Correction], calls: Sequence[Call], end: float) -> Score:
    options = (correction.option for correction in corrections if correction.option)
    referee = Referee(settings.house.turned_on(*options), settings.find_out)
    calls = [call for call in calls if call.type != "misdeal"]
    referee.recall(calls, end)
    last_round = takewhile(lambda call: call.type != "round_start", reversed(calls))
    score = referee.score
    return replace(score, counts_sure=False) if any(map(blurs_the_count, last_round)) else score
