"""What becomes of results at a live table."""

import errno
import os
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime

import pytest

from tablecam.calls.schema import Correction
from tablecam.live.evening import Evening
from tablecam.media.report.finish import last_finish
from tablecam.record.catalog import evening_path, find_record, last_live_record, record_folders
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.record.writer import Log
from tablecam.results.people import People
from tablecam.reviewing.players import all_standings
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.storage import players
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tests.cli.reviews import tablecam
from tests.results.calls import BOTTOM, LEFT, RIGHT, TOP
from tests.results.table import QuickTable


@pytest.fixture
def sit(monkeypatch):
    def sit(*names, evening=None, **rules):
        table = QuickTable(monkeypatch, Settings(HouseRules(**rules), unseated=names), None, evening)
        return tables.enter_context(closing(table))

    with ExitStack() as tables:
        yield sit


@pytest.fixture
def full_disk(monkeypatch):
    """While the list holds anything."""
    full, sync = [], os.fsync

    def fsync(file):
        if full:
            raise OSError(errno.ENOSPC, "")
        sync(file)

    monkeypatch.setattr("os.fsync", fsync)
    return full


def win(table, *seats):
    for seat in seats:
        table.deal_and_play()
        table.session.correct(Correction("winner", table.session.game.t, player=seat))


def results():
    return {each.name: (each.matches, each.won, each.rounds_won) for each in all_standings()}


def tally(table):
    return {each["name"]: each["matches"] for each in table.state["players"]}


@pytest.mark.parametrize(("action", "toms"), [("winner", 1), ("void", 0), ("remove", 0)])
def test_a_correction_never_reaches_past_a_change_of_people(sit, action, toms):
    table = sit("Mia", "Tom", "Zoe")
    win(table, BOTTOM, BOTTOM, TOP, BOTTOM, BOTTOM)
    second = table.matches[0]["rounds"][1]["win"]
    table.session.correct(Correction(action, second["t"], second["id"], player=TOP if toms else None))
    assert results() == {"Mia": (1, 1, 3), "Tom": (0, 0, toms), "Zoe": (1, 0, 1)}


def test_three_names_stay_where_they_were_typed_when_the_third_sits_on_the_right(sit):
    table = sit(players=3)
    table.session.seat(People({BOTTOM: "Ana", LEFT: "Kim", TOP: "Sam"}))
    table.open("7H", "KS", "2D")
    for seat, card, pile in [("right", "3D", 2), ("top", "QS", 1), ("right", "4D", 2), ("bottom", "8H", 0)]:
        table.play(seat, card, pile)
    assert table.session.game.people.seated == {BOTTOM: "Ana", TOP: "Sam", RIGHT: "Kim"}


def test_a_misspelt_name_is_put_right_in_every_record_of_the_evening_and_keeps_its_tally(sit):
    table = sit("Anna", "Sam", best_of=1)
    win(table, BOTTOM)
    table.session.change(replace(table.session.game.settings, house=HouseRules(best_of=1, doubles=True)))
    win(table, BOTTOM)
    assert (tally(table), len(record_folders())) == ({"Anna": 2, "Sam": 0}, 2)
    table.session.seat(People({BOTTOM: "Ana", TOP: "Sam"}), misnamed="evening")
    assert (tally(table), results()) == ({"Ana": 2, "Sam": 0}, {"Ana": (2, 2, 2), "Sam": (2, 0, 0)})


@pytest.mark.parametrize("typed", ["before the deal", "in mid-round"])
@pytest.mark.parametrize(("how", "best_of"), [("match", 3), ("page", 3), ("evening", 3), ("evening", 1)])
def test_a_name_is_put_right_in_a_voided_round_that_is_brought_back(sit, how, best_of, typed):
    table = sit(*["Anna", "Sam"] * (typed == "before the deal"), best_of=best_of)
    session = table.session
    table.deal_and_play()
    session.seat(People({BOTTOM: "Anna", TOP: "Sam"}))
    table.play("bottom", "9S", 0)
    session.correct(Correction("winner", session.game.t, player=BOTTOM))
    win(table, BOTTOM)
    first, second = session.game.results.rounds
    session.correct(Correction("void", session.game.t, first.start.id))
    if how == "page":
        session.game.put_right(session.game.results.renamed(second.began, {BOTTOM: "Ana"}))
    else:
        session.seat(People({BOTTOM: "Ana", TOP: "Sam"}), misnamed=how)
    session.correct(Correction("undo", session.game.t))
    matches = 1 if best_of == 3 else 2
    assert results() == {"Ana": (matches, matches, 2), "Sam": (matches, 0, 0)}


def test_names_that_were_the_wrong_way_round_are_put_right_after_the_match(sit):
    table = sit("Ana", "Sam", best_of=1)
    win(table, BOTTOM)
    table.session.seat(People({BOTTOM: "Sam", TOP: "Ana"}), misnamed="match")
    assert (table.state["finish"]["words"], results()["Sam"]) == ("Sam wins the match", (1, 1, 1))


def test_wiping_both_names_and_typing_them_back_keeps_a_swap(sit):
    table = sit("Ana", "Sam")
    win(table, BOTTOM)
    for bottom, top in [("Sam", "Ana"), ("", "Ana"), ("", ""), ("Sam", ""), ("Sam", "Ana")]:
        table.session.seat(People({BOTTOM: bottom, TOP: top}))
    win(table, TOP)
    assert results() == {"Ana": (1, 1, 2), "Sam": (1, 0, 0)}


@pytest.mark.parametrize("names", [("Kim", "kim"), ("أحمد", "احمد"), ("مُحَمَّد", "محـمد"), ("Anna", "Ana")])
def test_one_person_cannot_sit_in_two_seats(sit, names):
    players.join("Anna", "Ana")
    with pytest.raises(BadInputError, match="Add an initial"):
        sit().session.seat(People(dict(zip((BOTTOM, TOP), names, strict=True))))


@pytest.mark.parametrize("button", ["rematch", "next_match", "rules"])
def test_the_old_cards_are_no_round_of_the_next_match(sit, button):
    table = sit("Ana", "Sam", "Kim", best_of=1)
    win(table, BOTTOM)
    heard = len(table.state["news"])
    if button == "rules":
        table.session.change(replace(table.session.game.settings, house=HouseRules(best_of=1, doubles=True)))
        table.open("8S", "QD", dealt=False)
        heard = 0
    else:
        getattr(table.session, button)()
    table.wait(20)
    state = table.state
    assert (state["round"], state["playing"], state["finish"], state["news"][heard:]) == (0, False, None, [])
    assert [each["name"] for each in state["players"]] == ["Ana", "Sam" if button == "rematch" else "Kim"]
    win(table, TOP)
    assert [[each["number"] for each in match["rounds"]] for match in table.matches] == [[1], [1]]


def test_a_disk_that_is_full_for_a_while_loses_nothing(sit, full_disk):
    table = sit("Ana", "Sam")
    win(table, BOTTOM)
    full_disk.append(True)
    win(table, BOTTOM)
    assert "no space left" in table.state["warning"]
    table.session.change(replace(table.session.game.settings, house=HouseRules(best_of=1)))
    win(table, TOP)
    assert (tally(table), results()["Ana"]) == ({"Ana": 1, "Sam": 1}, (0, 0, 1))
    full_disk.clear()
    assert (table.state["warning"], tally(table)) == (None, {"Ana": 1, "Sam": 1})
    assert results() == {"Ana": (2, 1, 2), "Sam": (2, 1, 1)}
    table.close()
    for record in map(Record.open, record_folders()):
        replayed = [call.id for call in Replay.of(record).calls]
        assert (record.passed_over, replayed, table.session.unsaved) == ([], [call.id for call in record.standing], [])


def test_a_data_folder_that_could_not_be_made_gets_the_whole_game_once_it_can(sit, home):
    home.write_text("a file is in the way")
    table = sit("Ana", "Sam", best_of=1)
    win(table, BOTTOM)
    home.unlink()
    assert (table.state["warning"], results()["Ana"]) == (None, (1, 1, 1))


def test_the_report_says_why_the_player_who_was_out_first_lost_a_round_that_the_players_gave_away(sit):
    table = sit("Ana", "Sam", side_pile=20)
    table.open("7H", "KS")
    for rank in range(1, 6):
        table.play("top", Card(rank, "D").code, 1, after=0.5)
        table.play("bottom", Card(7 + rank, "C").code, 0, after=0.5)
    table.wait(1)
    table.session.correct(Correction("winner", table.session.game.t, player=BOTTOM))
    captions = [each.words for each in last_finish(table.session.so_far()).captions]
    assert captions == ["Sam is out", "Ana is out", "Sam was out first, but the players gave the round to Ana"]


def test_the_evening_ends_and_takes_its_password_along(sit):
    table = sit("Ana", "Sam", best_of=1, evening=Evening("rtsp://me:secret@table.test/"))
    win(table, BOTTOM)
    assert tally(table)["Ana"] == 1
    assert "End its evening" in tablecam("games", "delete", "last").err
    table.session.end_evening()
    assert (tally(table), evening_path().exists()) == ({"Ana": 0, "Sam": 0}, False)
    assert (results()["Ana"], tablecam("games", "delete", "last").status) == ((1, 1, 1), 0)


def test_deleting_every_game_leaves_no_password(sit, home):
    table = sit("Ana", "Sam", evening=Evening("rtsp://me:secret@table.test/"))
    win(table, BOTTOM)
    table.close()
    assert "secret" in evening_path().read_text()
    tablecam("games", "delete", "--all")
    assert [path for path in home.rglob("*") if path.is_file() and b"secret" in path.read_bytes()] == []


def test_the_last_game_is_the_last_after_the_clock_goes_back(sit, monkeypatch):
    create, folders = Log.create, []
    for clock in ("2026-10-25T02:50:00+02:00", "2026-10-25T02:10:00+01:00"):
        started = datetime.fromisoformat(clock)
        monkeypatch.setattr(Log, "create", lambda settings, source, at=started, **_: create(settings, source, None, at))
        win(table := sit("Ana", "Sam"), TOP)
        folders.append(table.folder)
        table.close()
    assert folders[1].name < folders[0].name
    assert (find_record("last"), last_live_record().folder) == (folders[1],) * 2
    assert [line["name"] for line in tablecam("games", "--json").lines] == [folder.name for folder in folders]
