"""The only code that groups rounds into matches, and says who won one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tablecam.calls.schema import Call
from tablecam.calls.words import Names
from tablecam.results.people import People, Player, former_seats
from tablecam.results.rounds import PlayedRound
from tablecam.results.scoresheet import Scoresheet, Why
from tablecam.rules.seats import Seat

MATCH_IDS = 1_000_000
"""A `match_won` has the id of its last round's start and this much more, which no call of the referee's reaches."""


@dataclass(frozen=True)
class Match:
    """Its seats are those of its last round. One person's time trials are grouped as one that is never decided."""

    rounds: Sequence[PlayedRound]
    """Numbered from 1, and with their players."""
    tally: Mapping[Seat, int]
    winner: Seat | None = None
    drawn: bool = False
    over: bool = False
    """No further round can belong to it. With a round still open, it may be over and have no winner yet."""
    why: Why | None = None
    """Why it began where it did, if no boundary of the scoresheet says so."""
    call: Call | None = None
    """Its `match_won`."""
    time_trial: bool = False

    @property
    def began(self) -> float:
        return self.rounds[0].began

    @property
    def players(self) -> Mapping[Seat, Player]:
        return self.rounds[-1].players

    @property
    def names(self) -> Names:
        return self.rounds[-1].names

    @property
    def handicap(self) -> dict[Player, int]:
        """That of the latest round which had one."""
        return next((played.handicap for played in reversed(self.rounds) if played.handicap), {})

    @property
    def decided(self) -> bool:
        return self.drawn or self.winner is not None

    def former_seats(self, seated: Names) -> dict[Seat, Seat]:
        """Where those who are `seated` now sat in its last round. Newcomers are left out."""
        return former_seats({seat: player.name or "" for seat, player in self.players.items()}, seated)

    def next_people(self, people: People) -> People | None:
        """The winner stays, and whoever did worst leaves first. None if nobody waits, or has sat down already."""
        was, last = self.former_seats(people.seated), self.rounds[-1]
        if not (self.winner and people.waiting and len(was) == len(people.seated)):
            return None
        losers = [seat for seat in people.seated if was[seat] != self.winner]
        losers.sort(key=lambda seat: (self.tally[was[seat]], -last.counts(was[seat])[-1][1]))
        return people.after([people.seated[seat] for seat in losers])


def matches(rounds: Sequence[PlayedRound], sheet: Scoresheet) -> list[Match]:
    """A match ends when it is decided, at a boundary, and when other people or another game come to the table."""
    groups: list[_Group] = []
    for played in rounds:
        seated = sheet.people_at(played.last_card, played.seats).seated
        if not groups or sheet.is_parted(groups[-1].rounds[-1].began, played.began):
            groups.append(_Group(sheet))
        elif why := groups[-1].ends_before(played, seated):
            groups.append(_Group(sheet, why))
        groups[-1].add(played, seated)
    return [group.match() for group in groups]


@dataclass(eq=False)
class _Side:
    """One player of a match, whose name may come later."""

    name: str
    seat: Seat
    won: int = 0


class _Group:
    """A match as it is being put together."""

    def __init__(self, sheet: Scoresheet, why: Why | None = None) -> None:
        self.rounds: list[PlayedRound] = []
        self._sheet, self._why = sheet, why
        self._sat: list[dict[Seat, _Side]] = []
        self._sitting: dict[Seat, _Side] = {}

    def ends_before(self, played: PlayedRound, seated: Names) -> Why | None:
        last = self.rounds[-1]
        if played.began < self._sheet.grouped_until:
            return "decided" if self._ending()[0] else None
        if (played.game, played.game == "spit" or len(played.start.tops)) != (
            last.game,
            last.game == "spit" or len(last.start.tops),
        ):
            return "rules"
        if len(self._former(seated, self._after_moves(played))) < min(len(seated), len(self._sitting)):
            return "people"
        return "decided" if any(self._ending()) else None

    def add(self, played: PlayedRound, seated: Names) -> None:
        sitting = self._after_moves(played) if self.rounds else {}
        former, self._sitting = self._former(seated, sitting), {}
        for seat, name in seated.items():
            # In an older record, a newcomer took over the rounds of the seat.
            left = sitting.get(seat) if seat not in former.values() else None
            side = sitting[former[seat]] if seat in former else _Side(name, seat, left.won if left else 0)
            side.name, side.seat = name or side.name, seat
            side.won += bool(played.win and played.win.player == seat)
            self._sitting[seat] = side
        self.rounds.append(played)
        self._sat.append(self._sitting)

    def match(self) -> Match:
        last, (decided, exhausted) = self.rounds[-1], self._ending()
        tally = {seat: side.won for seat, side in self._sitting.items()}
        if self._sheet.time_trial:
            return Match(self._numbered(), tally, why=self._why, time_trial=True)
        cut_off = self._sheet.length.open_ended and self._sheet.ended and not (decided or last.in_play)
        if last.win and last.win.no_cards:
            winner = last.win.player
        else:
            winner = self._leader() if decided or exhausted or cut_off else None
        drawn, call = decided and winner is None, None
        # To other programs, `match_won` says that a game of Spit was played out, and not that its video has ended.
        if drawn or (winner and not (cut_off and last.game == "spit")):
            ending = last.win or last.question or last.calls[-1]
            call = Call(MATCH_IDS + last.start.id, "match_won", ending.t, ending.called, player=winner)
        return Match(self._numbered(), tally, winner, drawn, decided or exhausted or cut_off, self._why, call)

    def _ending(self) -> tuple[bool, bool]:
        """Whether it is decided, and whether it must be over however its open rounds went."""
        last, won = self.rounds[-1], [side.won for side in self._sitting.values()]
        to_win, most = (None, None) if self._sheet.time_trial else self._sheet.length.goal(last.game)
        if (last.win and last.win.no_cards) or (to_win and max(won, default=0) >= to_win) or sum(won) == most:
            return True, False
        return False, bool(to_win and sum(won) + self._open >= (most or len(won) * (to_win - 1) + 1))

    @property
    def _open(self) -> int:
        return sum(played.is_open and played.began >= self._sheet.grouped_until for played in self.rounds)

    def _leader(self) -> Seat | None:
        """Whoever is ahead. Until the match is decided, the open rounds must not be able to change that."""
        first, *others = sorted(self._sitting.values(), key=lambda side: -side.won)
        doubt = 0 if self._ending()[0] else self._open
        return first.seat if first.won > max((side.won for side in others), default=0) + doubt else None

    def _after_moves(self, played: PlayedRound) -> dict[Seat, _Side]:
        """Who sits where just before this round. A swap counts even if the names were wiped after it."""
        sitting = self._sitting
        for since in sorted(each.since for each in self._sheet.seatings):
            if self.rounds[-1].last_card < since <= played.last_card:
                former = self._former(self._sheet.people_at(since, sitting).seated, sitting)
                if len(former) == len(sitting):
                    sitting = {new: sitting[old] for new, old in former.items()}
        return sitting

    @staticmethod
    def _former(seated: Names, sitting: Mapping[Seat, _Side]) -> dict[Seat, Seat]:
        return former_seats({seat: side.name for seat, side in sitting.items()}, seated)

    def _numbered(self) -> list[PlayedRound]:
        namesakes = Counter(side.name for side in {side for sat in self._sat for side in sat.values()})

        def player(side: _Side) -> Player:
            return (
                Player(side.name) if side.name and namesakes[side.name] == 1 else Player(side.name or None, side.seat)
            )

        return [
            PlayedRound(
                [replace(call, round=number) if call.round not in (None, number) else call for call in played.calls],
                played.followed,
                {seat: player(side) for seat, side in sat.items()},
            )
            for number, (played, sat) in enumerate(zip(self.rounds, self._sat, strict=True), 1)
        ]
