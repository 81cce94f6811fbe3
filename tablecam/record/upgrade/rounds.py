"""Rounds of which a record kept only the calls. They stand as recorded until a correction changes what they rest on."""

from collections.abc import Sequence
from dataclasses import replace

from tablecam.calls.schema import Call, Drafts
from tablecam.measurements import TOWARDS, Framing, Reading, Sight
from tablecam.referee.centre import CentrePiles
from tablecam.referee.corrections import CARDS, certain
from tablecam.referee.layout import NEIGHBOURS, Layout
from tablecam.referee.observations import Observation
from tablecam.referee.referee import Referee
from tablecam.referee.round import RoundReferee
from tablecam.referee.round_state import Carryover, Outcome, RoundState
from tablecam.referee.seating import CHAIR, Seating
from tablecam.referee.tabletop import Tabletop
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules

NOT_REJUDGED = ("stall", "foul", "hint")
"""Calls that rested on hands and stocks, of which nothing was recorded. They are not judged again."""


class RecallingReferee(Referee):
    def recall(self, calls: Sequence[Call], end: float) -> None:
        """Start from the standing calls of a record that has no measurements, and went on until `end`. They keep their
        ids and can be corrected. Measurements that follow must begin with a `Framing`."""
        calls = sorted(calls, key=lambda call: call.t)
        for call in calls:
            self._ledger.restore(replace(call, key=f"recalled:{call.id}"))
        for number, own in enumerate(_by_round(calls)):
            if self._rounds:
                self._rounds[-1].dealt_again = True
            players = len(own[0].cards_left) or self._house.players
            house = replace(self._house, game=own[0].game or self._house.game, players=players)
            round_ = RecalledRound(number, house, own, self._start(number), end)
            self._rounds.append(round_)
            for key, call in round_.recorded.items():
                self._ledger.restore(call)
                self._owners[key] = round_
        self._now = self._forgot_at = self._watched = end


def _by_round(calls: Sequence[Call]) -> list[list[Call]]:
    """Each round's calls, from its `round_start` on."""
    rounds: list[list[Call]] = []
    for call in calls:
        if call.type == "round_start":
            rounds.append([call])
        elif rounds and call.type != "camera":
            rounds[-1].append(call)
    return rounds


class RecalledCentre(CentrePiles):
    """Where the piles lay was not recorded, so they are put in a plain row."""

    def __init__(self, house: HouseRules, opening: Call) -> None:
        super().__init__(Tabletop(Framing(opening.t), [Sight(opening.t, None)]), {house: 0.0})
        piles = tuple(complex(NEIGHBOURS * pile) for pile in range(len(opening.tops)))
        self.layout = Layout(house, piles, 1, (None, None), 0.0)
        self.seating = Seating({seat: CHAIR * TOWARDS[seat] for seat in opening.cards_left})
        self._counted = opening.reason != "mid_round"

    @property
    def fresh(self) -> bool:
        return self._counted


class RecalledRound(RoundReferee):
    def __init__(self, number: int, house: HouseRules, calls: Sequence[Call], start: Carryover, end: float) -> None:
        """The record went on until `end`."""
        super().__init__(number, RecalledCentre(house, calls[0]), start)
        self.ended = self._end = end
        self.recorded: Drafts = {}
        self._piles: list[list[Card | None]] = [[] for _ in calls[0].tops]
        self._won: Outcome | None = None
        for call in calls:
            key = self._enter(call)
            self.recorded[key] = replace(call, key=key)
        self._at_first: Drafts | None = None
        self.announced = self.judge(end)

    def _enter(self, call: Call) -> str:
        """Lay the call's cards on the piles, and give its key."""
        key = f"recalled:{call.id}"
        if call.type in CARDS:
            self._lay(replace(call, key=key))
            return key
        if call.type == "reshuffle":
            self.centres[-1].gathered = dict.fromkeys(range(self.piles), call.t)
            self._piles = [[] for _ in self._piles]
            return self.next_break(call.t).key
        if call.type == "round_start":
            for pile, top in enumerate(call.tops):
                self._find(f"{key}:{pile}", call.t, pile, top)
        elif call.type == "round_won":
            self._won = Outcome(
                call.t, call.player, bool(call.slap), call.reason, call.pile, call.taken_by, call.no_cards
            )
        return key if call.type in NOT_REJUDGED else f"{call.type}:{self.number}"

    def _lay(self, call: Call) -> None:
        cards = self._piles[call.pile or 0]
        if gathered := self.centres[-1].gathered:
            opening = next(iter(self.recorded.values()))
            self.continue_with(RecalledCentre(self.house, opening), gathered[0], reshuffled=True)
        if call.type == "play" and cards[-1:] != [call.on]:
            self._find(f"under:{call.key}", call.t, call.pile or 0, call.on)
        self.centres[-1].observations.append(certain(call, call.corrected))
        if call.type != "take_back":
            cards.append(call.card)
        elif len(cards) > 1:
            cards.pop()

    def _find(self, key: str, t: float, pile: int, card: Card | None) -> None:
        self.centres[-1].observations.append(Observation(key, t, ((pile, 1.0),), Reading.of(card), certain="found"))
        self._piles[pile].append(card)

    def _abandoned(self, state: RoundState) -> bool:
        """A round that the record had moved on from counted then, and still does."""
        return (self.ended or 0) > self._end and super()._abandoned(state)

    def _by_play(self, state: RoundState, now: float) -> Outcome | None:
        won = self._won
        if (
            won
            and won.reason == "forfeit"
            and not state.transcript.history.fouls_standing(over=True)
            and self.corrected
        ):
            won = None
        if won and won.t > self._corrections.not_won_by:
            return won
        return super()._by_play(state, now) if state.transcript.last.t > self._end or now > self._end else None

    def _drafts(self, state: RoundState, now: float) -> Drafts:
        drafts = super()._drafts(state, now)
        drafts = {key: call for key, call in drafts.items() if call.type not in NOT_REJUDGED or call.t > self._end}
        if self._at_first is None:
            self._at_first = drafts
        changed = {key for key in drafts.keys() | self._at_first.keys() if drafts.get(key) != self._at_first.get(key)}
        kept = {key: call for key, call in self.recorded.items() if key not in changed}
        return kept | {key: call for key, call in drafts.items() if key in changed}
