"""Sessions of practice, in which the page and the standings must agree with a plain list of times."""

import tempfile
from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tablecam.calls.schema import Correction
from tablecam.live.evening import Evening
from tablecam.record.catalog import last_live_record
from tablecam.results.people import People
from tablecam.reviewing.players import all_standings
from tablecam.rules.house import HouseRules
from tablecam.storage import players
from tablecam.storage.settings import Settings, load_settings
from tests.cli.reviews import tablecam
from tests.results.calls import BOTTOM
from tests.results.table import QuickTable, go_out

ALONE = HouseRules(players=1, side_pile=20)


@dataclass
class Try:
    name: str
    cards: int
    seconds: float
    clean: bool
    void: bool = False


class Practice(RuleBasedStateMachine):
    @initialize(pace=st.sampled_from([0.75, 1]))
    def sit_down(self, pace):
        self.patch, self.home = pytest.MonkeyPatch(), tempfile.TemporaryDirectory()
        self.patch.setenv("TABLECAM_HOME", self.home.name)
        self.patch.setattr("os.fsync", lambda file: None)
        self.table = QuickTable(self.patch, Settings(ALONE, unseated=("Ana",)))
        self.name, self.cards, self.tries, self.tonight = "Ana", {}, [], []
        self.play(pace, foul=False)

    def teardown(self):
        if hasattr(self, "table"):
            self.table.close()
            self.patch.undo()
            self.home.cleanup()

    @rule(pace=st.sampled_from([0.75, 1, 1.25]), foul=st.sampled_from([False, False, True]))
    def play(self, pace, foul):
        cards = self.cards.get(self.name, 5)
        go_out(self.table, BOTTOM, cards, pace, foul)
        self.tries.append(Try(self.name, cards, cards * pace, not foul))
        self.tonight.append((self.tries[-1], self.table.session.game.results.rounds[-1].start.id))

    @rule(name=st.sampled_from(["Ana", "Sam"]))
    def take_a_turn(self, name):
        self.name = name
        self.table.session.seat(People({BOTTOM: name}))

    @rule(cards=st.sampled_from([4, 5]))
    def set_cards(self, cards):
        self.cards[self.name] = cards
        self.table.session.set_cards(BOTTOM, cards)

    @precondition(lambda self: self.tonight)
    @rule(undone=st.booleans())
    def void(self, undone):
        (tried, start), session = self.tonight.pop(), self.table.session
        session.correct(Correction("void", session.game.t, start))
        tried.void = not undone
        if undone:
            session.correct(Correction("undo", session.game.t))

    @rule(resume=st.booleans())
    def restart(self, resume):
        self.table.close()
        saved = load_settings(players=1, side_pile=20, names=self.name)
        if resume and self.tonight:
            record = last_live_record()
            self.table = QuickTable(self.patch, record.settings, record, Evening.of(record))
            self.cards = {self.name: self.cards.get(self.name, 5)}
        else:
            self.table, self.tonight, self.cards = QuickTable(self.patch, saved), [], {}

    @invariant()
    def the_page_agrees(self):
        state, kind = self.table.state, (self.name, self.cards.get(self.name, 5))
        times = [each.seconds for each in self.tries if (each.name, each.cards) == kind and each.clean > each.void]
        assert (state["stopwatch"]["best"], state["finish"]) == (min(times, default=None), None)
        assert [each["matches"] for each in state["players"]] == [0]

    @invariant()
    def the_standings_agree(self):
        people = all_standings()
        assert {(each.matches, each.won, each.rounds_won, each.plays, each.reaction) for each in people} <= {
            (0, 0, 0, 0, None)
        }
        assert sorted(
            (each.name, kind.cards, trial.seconds, trial.clean)
            for each in people
            for kind, trials in each.trials.items()
            for _at, trial in trials
        ) == sorted((each.name, each.cards, each.seconds, each.clean) for each in self.tries if not each.void)


TestPractice = pytest.mark.slow(Practice.TestCase)
TestPractice.settings = settings(
    max_examples=10, stateful_step_count=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)


def test_the_clock_runs_and_stops_and_no_match_is_ever_won(monkeypatch):
    table = QuickTable(monkeypatch, Settings(replace(ALONE, best_of=1), unseated=("Ana",)))
    go_out(table, BOTTOM, 5, pace=1)
    assert table.state["stopwatch"] == {"seconds": 5, "running": False, "best": 5, "is_best": True}
    go_out(table, BOTTOM, 5, pace=1.25)
    assert table.state["stopwatch"] == {"seconds": 6.25, "running": False, "best": 5, "is_best": False}
    table.gather()
    table.open("7H", "KS")
    table.wait(2)
    assert table.state["stopwatch"] == {"seconds": 2, "running": True, "best": 5, "is_best": False}
    table.close()
    assert "match_won" not in {call.type for call in table.heard.calls}
    assert "Ana, personal best with 5 cards: 5.0 s" in tablecam("standings").out
    assert "Time trial" in tablecam("games").out


def test_a_time_trial_is_not_saved_as_the_rule_of_the_table(monkeypatch):
    table = QuickTable(monkeypatch, Settings())
    table.session.change(Settings(HouseRules(players=1, doubles=True)))
    table.close()
    assert load_settings().house == HouseRules(doubles=True)


def test_the_length_of_a_trial_is_no_handicap_in_the_next_match(monkeypatch):
    players.remember_handicaps({"Ana": 14})
    table = QuickTable(monkeypatch, load_settings(players=1, names="Ana,Sam", in_turns=True))
    table.session.set_cards(BOTTOM, 6)
    table.session.change(replace(table.session.game.settings, house=HouseRules()))
    assert ([each["handicap"] for each in table.state["players"]], players.handicaps()) == ([14, None], {"Ana": 14})
    table.close()
