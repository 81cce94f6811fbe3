"""The referee's rounds, put together into matches."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablecam.calls.schema import Call, Correction, Score
from tablecam.measurements import Measurement, Reseat
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.match import Match

MATCH_IDS = 1_000_000
"""A `match_won` has the id of its last `round_won` and this much more, which no call of the referee's reaches."""


class MatchReferee(Referee):
    """Numbers the rounds within their match, and adds `match_won`."""

    def __init__(self, house: HouseRules, find_out: Iterable[str] = (), recorded: Iterable[Call] = ()) -> None:
        super().__init__(house, find_out, [call for call in recorded if call.id < MATCH_IDS])
        self._told: dict[int, Call] = {}
        self._match = Match()
        self._moved: list[Reseat] = []
        self._recalled: dict[float, int] = {}

    @property
    def calls(self) -> list[Call]:
        return list(self._told.values())

    @property
    def score(self) -> Score:
        score, match = super().score, self._match
        if not score.round:
            return score
        nothing = dict.fromkeys(score.cards_left, 0)
        return replace(
            score, round=match.round, rounds_won=nothing | dict(match.rounds_won),
            matches_won=nothing | dict(match.matches_won), match_winner=match.winner, match_drawn=match.drawn,
        )  # fmt: skip

    def recall(self, calls: Sequence[Call], end: float) -> None:
        self._recalled = {call.t: call.id for call in calls if call.type == "match_won"}
        ended = [replace(call, no_cards=True) if self._ends_spit(call, calls) else call for call in calls]
        super().recall([call for call in ended if call.type != "match_won"], end)
        self._count([], end)

    def judge(self, measurement: Measurement) -> list[Call]:
        lines = super().judge(measurement)
        if isinstance(measurement, Reseat):
            self._moved.append(measurement)
            return self._count(lines, measurement.t)
        return lines and self._count(lines, lines[0].called)

    def finish(self, t: float) -> list[Call]:
        return self._count(super().finish(t), t)

    def correct(self, correction: Correction) -> list[Call]:
        lines = super().correct(correction)
        return lines and self._count(lines, lines[0].called)

    def _ends_spit(self, call: Call, calls: Sequence[Call]) -> bool:
        return call.type == "round_won" and call.t in self._recalled and any(each.game == "spit" for each in calls)

    def _count(self, lines: list[Call], now: float) -> list[Call]:
        calls, match, house, told = super().calls, Match(), self.house, dict[int, Call]()
        starts = [call.t for call in calls if call.type == "round_start"]
        reseats = {max((t for t in starts if t <= each.t), default=None): each for each in self._moved}
        for call in calls:
            if call.type == "round_start":
                match, house = (
                    match.next_round() if call.t > starts[0] else match,
                    replace(house, game=call.game or house.game),
                )
                if reseat := reseats.get(call.t):
                    moves = dict(zip(reseat.seats, reseat.taken, strict=True))
                    match = replace(match, rounds_won={moves.get(s, s): n for s, n in match.rounds_won.items()})
            told[call.id] = replace(call, round=match.round) if call.round else call
            if call.type == "round_won" and (match := match.won_by(call.player, house, call.no_cards)).over:
                number = self._recalled.get(call.t, MATCH_IDS + call.id)
                won = Call(number, "match_won", call.t, call.called, player=match.winner, key=f"match_won:{call.id}")
                told[number] = won
        before, self._told, self._match = self._told, told, match
        gone = [
            Call(call.id, "withdrawn", call.t, now, key=call.key) for call in before.values() if call.id not in told
        ]
        again = {line.id for line in lines}
        return gone + [
            replace(call, called=now) for call in told.values() if call.id in again or before.get(call.id) != call
        ]
