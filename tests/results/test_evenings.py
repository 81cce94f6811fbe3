"""Whole evenings, in which every face of tablecam must agree with a plain model after every step."""

import json
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tablecam.calls.schema import Correction
from tablecam.live.evening import Evening
from tablecam.media.report.page import report_body
from tablecam.record.catalog import last_live_record
from tablecam.record.digests import digests
from tablecam.record.game import RecordedGame
from tablecam.record.listing import summary
from tablecam.record.log import Record
from tablecam.results.people import People
from tablecam.reviewing.players import all_standings
from tablecam.storage.settings import Settings
from tests.results.calls import BOTTOM, TOP
from tests.results.table import SHORT, QuickTable, play_an_unclear_round

seats = st.sampled_from([BOTTOM, TOP])
winners = st.sampled_from([BOTTOM, TOP, BOTTOM, TOP, None])
any_round = st.integers(0, 20)


@dataclass
class Deal:
    names: dict
    cards: dict
    winner: str | None = None
    void: bool = False


@dataclass
class Contest:
    deals: list = field(default_factory=list)
    won: Counter = field(default_factory=Counter)
    unnamed: int = 0
    winner: str | None = None

    @property
    def handicap(self):
        uneven = [deal for deal in self.deals if len({*deal.cards.values()}) > 1]
        return {uneven[-1].names[seat]: n for seat, n in uneven[-1].cards.items()} if uneven else {}

    @property
    def people(self):
        return set(self.deals[-1].names.values())


class Model:
    """The rules of an evening for two seats, written without the package."""

    def __init__(self, best_of, names):
        self.to_win, self.deals, self.starts = best_of // 2 + 1, [], set()
        self.seated, self.waiting = {BOTTOM: names[0], TOP: names[1]}, names[2:]
        self.handicaps = {}

    @property
    def cards(self):
        return {seat: self.handicaps.get(name, SHORT.to_shed) for seat, name in self.seated.items()}

    def index(self, deal):
        return next(number for number, each in enumerate(self.deals) if each is deal)

    def is_parted(self, contest, until):
        return any(self.index(contest.deals[-1]) < start <= until for start in self.starts)

    @property
    def contests(self):
        found = []
        for number, deal in enumerate(self.deals):
            if deal.void:
                continue
            last = found[-1] if found else None
            if (
                not last
                or last.winner
                or last.won.total() + last.unnamed >= 2 * self.to_win - 1
                or last.people != set(deal.names.values())
                or self.is_parted(last, number)
            ):
                found.append(last := Contest())
            last.deals.append(deal)
            last.unnamed += not deal.winner and deal is not self.deals[-1]
            if deal.winner:
                last.won[name := deal.names[deal.winner]] += 1
                last.winner = name if last.won[name] == self.to_win else None
        return found

    @property
    def latest(self):
        last = [None, *self.contests][-1]
        return None if not last or self.is_parted(last, len(self.deals)) else last

    @property
    def loser(self):
        """Whoever makes way for the next in line."""
        last = self.latest
        stays = last and last.winner and self.waiting and last.people == set(self.seated.values())
        return next(seat for seat, name in self.seated.items() if name != last.winner) if stays else None

    def take_turns(self):
        if seat := self.loser:
            self.seated[seat], *self.waiting = *self.waiting, self.seated[seat]

    def pin(self, only_people=False):
        contests = self.contests
        for before, contest in pairwise(contests):
            first = self.index(contest.deals[0])
            if not self.is_parted(before, first) and (before.people != contest.people or not only_people):
                self.starts.add(first)


class Evenings(RuleBasedStateMachine):
    @initialize(
        best_of=st.sampled_from([3, 3, 3, 1]),
        people=st.sampled_from([2, 3, 2, 4]),
        first=st.lists(winners, min_size=4, max_size=5),
    )
    def sit_down(self, best_of, people, first):
        self.patch, self.home = pytest.MonkeyPatch(), tempfile.TemporaryDirectory()
        self.patch.setenv("TABLECAM_HOME", self.home.name)
        self.patch.setattr("os.fsync", lambda file: None)
        self.fresh_names = (f"Guest {number}" for number in range(1000))
        names = ["Ana", "Sam", "Kim", "Jo"][:people]
        self.model, self.undone, self.times = Model(best_of, names), [], []
        self.table = QuickTable(self.patch, Settings(replace(SHORT, best_of=best_of), unseated=tuple(names)))
        for winner in first:
            self.play(winner)

    def teardown(self):
        if hasattr(self, "table"):
            self.table.close()
            self.patch.undo()
            self.home.cleanup()

    @property
    def session(self):
        return self.table.session

    def seat(self, **how):
        self.session.seat(People(dict(self.model.seated), tuple(self.model.waiting)), **how)

    def correct(self, number, action, player=None):
        deal, t = self.model.deals[number], self.times[number]
        self.model.pin(only_people=True)
        self.undone.append((deal, deal.winner, deal.void))
        deal.winner, deal.void = player or deal.winner, action == "void"
        calls = (call for call in self.session.game.results.calls if call.type in ("round_start", "misdeal"))
        start = next(call for call in calls if call.t > t)
        self.session.correct(Correction(action, self.session.game.t, start.id, player=player))

    @rule(winner=winners)
    def play(self, winner):
        self.times.append(self.session.game.t)
        play_an_unclear_round(self.table)
        self.model.take_turns()
        self.model.deals.append(Deal(dict(self.model.seated), self.model.cards))
        self.model.pin()
        if winner:
            self.correct(-1, "winner", winner)

    @rule(number=any_round, winner=seats)
    def name_the_winner(self, number, winner):
        self.correct(number % len(self.times), "winner", winner)

    @rule(number=any_round)
    def void(self, number):
        self.correct(number % len(self.times), "void")

    @precondition(lambda self: self.undone)
    @rule()
    def undo(self):
        self.model.pin(only_people=True)
        deal, deal.winner, deal.void = self.undone.pop()
        self.session.correct(Correction("undo", self.session.game.t))

    @rule(corrections=st.lists(st.tuples(any_round, st.none() | seats), min_size=1, max_size=3))
    def undoing_everything_restores_the_start(self, corrections):
        start = self.session.game.results.calls, self.shown(), all_standings()
        for number, winner in corrections:
            self.correct(number % len(self.times), "winner" if winner else "void", winner)
        for _ in corrections:
            self.undo()
        assert (self.session.game.results.calls, self.shown(), all_standings()) == start

    @rule()
    def swap(self):
        self.model.seated = {BOTTOM: self.model.seated[TOP], TOP: self.model.seated[BOTTOM]}
        self.seat()

    @rule(seat=seats)
    def leave(self, seat):
        self.model.seated[seat] = next(self.fresh_names)
        self.seat()

    @rule(first=seats, seat=seats, second=seats)
    def leave_between_two_rounds(self, first, seat, second):
        self.play(first)
        self.leave(seat)
        self.play(second)

    @rule(seat=seats, cards=st.sampled_from([4, 6, SHORT.to_shed]), winner=seats, next_winner=winners)
    def give_a_handicap_between_two_rounds(self, seat, cards, winner, next_winner):
        self.play(winner)
        self.model.handicaps[self.model.seated[seat]] = cards
        self.session.set_cards(seat, cards)
        self.play(next_winner)

    @rule()
    def wait_for_a_turn(self):
        self.model.waiting.append(next(self.fresh_names))
        self.seat()

    @precondition(lambda self: not any(deal.void for deal in self.model.deals))
    @rule(seat=seats, where=st.sampled_from(["match", "evening"]))
    def put_a_name_right(self, seat, where):
        model, old, new = self.model, self.model.seated[seat], next(self.fresh_names)
        model.pin(only_people=True)
        for deal in model.deals if where == "evening" else model.latest.deals if model.latest else ():
            deal.names = {seat: new if name == old else name for seat, name in deal.names.items()}
        model.handicaps[new], model.seated[seat] = model.cards[seat], new
        self.seat(misnamed=where)

    @precondition(lambda self: self.model.deals[-1].winner or self.model.deals[-1].void)
    @rule(same_people=st.booleans())
    def call_for_a_match(self, same_people):
        if same_people or not self.model.loser:
            self.session.rematch()
        else:
            self.model.take_turns()
            self.session.next_match()
        self.model.starts.add(len(self.model.deals))

    @rule()
    def restart(self):
        self.table.close()
        record = last_live_record()
        self.table = QuickTable(self.patch, record.settings, record, Evening.of(record))

    def shown(self):
        state = self.table.state
        return (
            {each["seat"]: (each["name"], each["rounds"], each["matches"]) for each in state["players"]},
            [(each["name"], each["matches"]) for each in state["queue"]],
            state["finish"] and state["finish"]["words"],
            [each["number"] for each in state["questions"]],
        )

    @invariant()
    def the_live_page_agrees(self):
        model, latest = self.model, self.model.latest
        won = Counter(contest.winner for contest in model.contests)
        rounds = latest.won if latest and latest.people == set(model.seated.values()) else Counter()
        assert self.shown() == (
            {seat: (name, rounds[name], won[name]) for seat, name in model.seated.items()},
            [(name, won[name]) for name in model.waiting],
            f"{latest.winner} wins the match" if latest and latest.winner else None,
            [
                number
                for contest in model.contests
                for number, deal in enumerate(contest.deals, 1)
                if not deal.winner and deal is not model.deals[-1]
            ],
        )

    @invariant()
    def the_handicaps_agree(self):
        model = self.model
        assert {each["seat"]: each["handicap"] or SHORT.to_shed for each in self.table.state["players"]} == model.cards
        dealt = [played.dealt for played in self.session.game.results.rounds]
        assert dealt == [deal.cards for deal in model.deals if not deal.void]
        for person in all_standings():
            own = [each.handicap for each in model.contests if each.winner and person.name in each.handicap]
            assert [cards for _at, cards in person.handicaps] == own

    @invariant()
    def the_list_of_games_agrees(self):
        [digest] = digests()
        contests = self.model.contests
        assert [
            {each.name: (each.rounds_won, each.outcome == "won") for each in match.showings} for match in digest.matches
        ] == [{name: (each.won[name], name == each.winner) for name in each.people} for each in contests]
        for name, rounds in sum((each.won for each in contests), Counter()).items():
            assert f"{name} {rounds}" in summary(digest)

    @invariant()
    def the_report_agrees(self):
        game, contests = RecordedGame.of(Record.open(self.table.folder)), self.model.contests
        assert json.dumps([call.to_json() | {"called": 0} for call in game.calls]) == json.dumps(
            [call.to_json() | {"called": 0} for call in self.session.game.results.calls]
        )
        assert [line for line in game.result if "wins the match" in line] == [
            f"{each.winner} wins the match." for each in contests if each.winner
        ]
        assert report_body(game, {}, None).count("<summary>") == sum(len(each.deals) for each in contests)

    @invariant()
    def the_standings_agree(self):
        expected = {}
        for contest in self.model.contests:
            for name in contest.people:
                played, won, rounds = expected.get(name, (0, 0, 0))
                expected[name] = (
                    played + bool(contest.winner),
                    won + (name == contest.winner),
                    rounds + contest.won[name],
                )
        assert {each.name: (each.matches, each.won, each.rounds_won) for each in all_standings()} == expected


TestEvenings = pytest.mark.slow(Evenings.TestCase)
TestEvenings.settings = settings(
    max_examples=20, stateful_step_count=14, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
