"""A game's calls, parted into rounds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tablecam.calls.schema import Call
from tablecam.measurements import Trouble
from tablecam.results.people import Player
from tablecam.rules.seats import Seat
from tablecam.storage.settings import SEATING


@dataclass(frozen=True)
class PlayedRound:
    """Its calls, from its start until the next round's."""

    calls: Sequence[Call]
    followed: bool = False
    """Whether the cards have been dealt again since."""
    players: Mapping[Seat, Player] = field(default_factory=dict)
    """Who sat where. `matches` fills this in."""

    @property
    def start(self) -> Call:
        return self.calls[0]

    @property
    def began(self) -> float:
        return self.start.t

    @property
    def number(self) -> int:
        return self.start.round or 1

    @property
    def game(self) -> str:
        return self.start.game or "speed"

    @property
    def names(self) -> dict[Seat, str]:
        return {seat: player.name for seat, player in self.players.items() if player.name}

    @cached_property
    def question(self) -> Call | None:
        return next((call for call in self.calls if call.type == "round_over"), None)

    @property
    def is_open(self) -> bool:
        """Whether it is over, and nobody has said who won."""
        return not self.win and (self.followed or self.question is not None)

    @property
    def in_play(self) -> bool:
        return not (self.win or self.is_open)

    @property
    def likeliest(self) -> list[Seat]:
        """Its seats, with the likeliest winner first."""
        by_count = sorted(self.seats, key=lambda seat: self.counts(seat)[-1][1])
        return [*dict.fromkeys([*(self.question.likeliest if self.question else ()), *by_count])]

    @cached_property
    def win(self) -> Call | None:
        return next((call for call in self.calls if call.type == "round_won"), None)

    @property
    def end(self) -> float:
        return (self.win or self.calls[-1]).t

    @cached_property
    def last_card(self) -> float:
        return max(call.t for call in self.calls if call.type in ("round_start", "play", "flip") and call.t <= self.end)

    @property
    def counted(self) -> bool:
        """False if the recording began after the deal."""
        return bool(self.start.cards_left) and None not in self.start.cards_left.values()

    @property
    def dealt(self) -> dict[Seat, int]:
        """Each player's cards to shed, where they are known."""
        return {seat: cards for seat, cards in self.start.cards_left.items() if cards is not None}

    @property
    def handicap(self) -> dict[Player, int]:
        """Everybody's cards to shed, in a round of Speed in which those differed. The fewest come first."""
        uneven = self.game == "speed" and len({*self.dealt.values()}) > 1
        return {
            self.players[seat]: self.dealt[seat] for seat in sorted(self.dealt, key=self.dealt.__getitem__) if uneven
        }

    @cached_property
    def seats(self) -> list[Seat]:
        """Clockwise from the bottom."""
        taken = {*self.start.cards_left, *(call.player for call in self.calls)}
        return [seat for seat in SEATING if seat in taken]

    @cached_property
    def doubted_from(self) -> float:
        """The time from which the counts are not certain."""
        return next((call.t for call in self.calls if blurs_the_count(call)), math.inf)

    def counts(self, seat: Seat) -> list[tuple[float, int]]:
        """A player's cards left from each time on. Where they are not known, the count falls from zero."""
        # A third player's seat may be found only after the start. In that game everybody is dealt alike.
        dealt = self.start.cards_left
        left = (dealt.get(seat) or next(iter(dealt.values())) or 0) if self.counted else 0
        steps = [(self.start.t, left)]
        for call in self.calls:
            if call.player == seat and call.type in ("play", "take_back") and call.t <= self.end:
                left += 1 if call.type == "take_back" else -1
                steps.append((call.t, max(left, 0) if self.counted else left))
        return steps


def rounds(calls: Iterable[Call]) -> list[PlayedRound]:
    """Those that count. All that is left of any other is its `misdeal` call, which belongs to none."""
    found: list[list[Call]] = []
    last_deal = -math.inf
    for call in calls:
        if call.type in ("round_start", "misdeal"):
            last_deal = call.t
        if call.type == "round_start":
            found.append([])
        if found and call.type not in ("misdeal", "match_won"):
            found[-1].append(call)
    return [PlayedRound(each, followed=each[0].t < last_deal) for each in found]


def blurs_the_count(call: Call) -> bool:
    """Whether a card may have been missed here, or put down to the wrong player."""
    if call.type == "camera":
        return call.reason not in (None, Trouble.POOR)
    return call.type == "play" and (call.player is None or call.reason == "unseen")
