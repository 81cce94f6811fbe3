"""A player's own number of cards, and the question about the deal, from the table to the standings."""

import json
from contextlib import ExitStack, closing

import pytest

from tablecam.calls.schema import Correction
from tablecam.live.evening import Evening
from tablecam.record.catalog import last_live_record
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.results.people import People
from tablecam.storage import players
from tablecam.storage.settings import load_settings
from tablecam.words.errors import BadInputError
from tests.cli.reviews import tablecam
from tests.results.calls import BOTTOM, TOP
from tests.results.table import QuickTable, go_out


@pytest.fixture
def sit(monkeypatch):
    def sit(names="Ana,Sam", earlier=None, **options):
        settings = load_settings(names=names, in_turns=True, **{"best_of": 1} | options)
        table = QuickTable(monkeypatch, settings, earlier, earlier and Evening.of(earlier))
        return tables.enter_context(closing(table))

    with ExitStack() as tables:
        yield sit


def handicaps(table):
    return {each["name"]: each["handicap"] for each in table.state["players"] if each["handicap"]}


def winners(table):
    return [match.names.get(match.winner) for match in table.session.game.results.matches]


def test_it_goes_with_the_person_to_another_seat_and_another_evening_and_is_marked_in_the_standings(sit):
    table = sit(cards="ana=6")
    go_out(table, BOTTOM, 6)
    table.session.seat(People({BOTTOM: "Sam", TOP: "Ana"}))
    go_out(table, TOP, 6)
    assert winners(table) == ["Ana", "Ana"]
    table.close()
    record = Record.open(table.folder)
    assert Replay.of(record).calls == record.standing
    assert handicaps(sit("Kim,Ana")) == {"Ana": 6}
    ana, _sam = tablecam("standings", "--json").lines
    assert [each["cards"] for each in ana["handicaps"]] == [{"Ana": 6, "Sam": 20}] * 2
    assert "* Handicap, in cards to shed: Ana 6, Sam 20. (2 matches)" in tablecam("standings").out
    assert tablecam("standings", "--csv").out.splitlines()[1].endswith(",2")


def test_whoever_waits_brings_their_own_and_a_record_holds_nobody_elses(sit):
    players.remember_handicaps({"Kim": 7, "Absent": 9})
    table = sit("Ana,Sam,Kim", cards="Ana=6")
    go_out(table, BOTTOM, 6)
    go_out(table, TOP, 7)
    assert winners(table) == ["Ana", "Kim"]
    assert "Absent" not in (table.folder / "log.jsonl").read_text()


def test_one_that_is_given_in_mid_round_holds_at_once_and_a_won_round_keeps_its_deal(sit):
    table = sit()
    table.deal_and_play()
    table.session.set_cards(BOTTOM, 9)
    assert [each["cards_left"] for each in table.state["players"]] == [8, 19]
    go_out(table, BOTTOM, 9)
    table.session.set_cards(BOTTOM, None)
    table.session.seat(People({BOTTOM: "Anna", TOP: "Sam"}), misnamed="evening")
    assert (winners(table), players.handicaps(), handicaps(table)) == (["Anna"], {}, {})


def test_it_outlasts_a_restart_and_other_rules(sit):
    table = sit(names=None, cards="top=6")
    table.deal_and_play()
    table.close()
    table = sit(names=None, earlier=last_live_record())
    assert handicaps(table) == {"top": 6}
    table.session.change(load_settings(doubles=True, cards=table.session.game.settings.cards))
    assert (handicaps(table), players.handicaps()) == ({"top": 6}, {})


def test_one_tap_sets_a_handicap_that_nobody_gave_and_undo_takes_it_away(sit):
    table = sit()
    go_out(table, BOTTOM, 9)
    table.wait(10)
    [hint] = table.state["hints"]
    assert hint["question"] == "Did Ana have 9 cards to shed?"
    table.session.correct(Correction("rule", hint["t"], option=hint["option"]))
    assert (winners(table), players.handicaps(), handicaps(table)) == (["Ana"], {"Ana": 9}, {"Ana": 9})
    table.session.correct(Correction("undo", hint["t"]))
    assert (winners(table), players.handicaps(), handicaps(table)) == ([None], {}, {})


def test_one_tap_sets_the_side_piles_for_good(sit):
    table = sit()
    go_out(table, TOP, 15)
    [hint] = table.state["hints"]
    table.session.correct(Correction("rule", hint["t"], option=hint["option"]))
    assert (winners(table), load_settings().house.side_pile) == (["Sam"], 10)


def test_it_holds_under_a_merged_spelling_and_the_usual_number_forgets_it(sit):
    players.remember_handicaps({"Ana": 14})
    players.join("Anna", "Ana")
    assert handicaps(sit("Anna,Sam")) == {"Anna": 14}
    assert handicaps(sit("Anna,Sam", cards="Anna=20")) == {}
    assert json.loads(players.players_path().read_text()) == {"version": 1, "merged": {"Anna": "Ana"}, "cards": {}}


@pytest.mark.parametrize("options", [("--cards", "Ana=14"), ("--cards", " Ana = ١٤ ،"), ("--names", "Sam,Ana")])
def test_the_rules_give_the_deal(options):
    players.remember_handicaps({"Ana": 14} if "--names" in options else {})
    text = " ".join(tablecam("rules", *options).out.split())
    assert "Ana gets a hidden hand of five and a face-down draw pile of 9: 14 cards to shed." in text
    assert "Everybody else gets a hidden hand of five and a face-down draw pile of 15" in text
    assert "side pile, of 8 cards" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cards": "Ana"}, "does not say who"),
        ({"cards": "=4"}, "does not say who"),
        ({"cards": "Ana=0"}, "1 to 99"),
        ({"cards": {"Ana": 1.5}}, "1 to 99"),
        ({"cards": "Ana=3,ana=4"}, "twice"),
        ({"cards": "Ana=31"}, "needs 53 cards, and there are 52"),
        ({"cards": "Ana=26,Sam=4,Kim=25"}, "needs 53 cards"),
        ({"cards": "Ana=14", "game": "spit"}, "rule of Speed"),
    ],
)
def test_cards_that_cannot_be_dealt_are_refused(options, cause):
    with pytest.raises(BadInputError, match=cause):
        load_settings(**options)
