"""A result belongs to the people who played it, and the standings follow the records."""

import csv
import io
import json
import shutil
from contextlib import closing

import pytest

from tablecam.calls.schema import Call, Correction
from tablecam.media.report.page import report_page
from tablecam.record import digests
from tablecam.record.game import RecordedGame
from tablecam.record.log import LOG, Record, games_folder
from tablecam.record.writer import Log
from tablecam.results.people import Lineup
from tablecam.reviewing.editor import RecordEditor
from tablecam.reviewing.players import all_standings, merge
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.demo import DEMO_VIDEO
from tablecam.storage import players
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tests.cli.reviews import review, tablecam
from tests.recordings import scripted_record
from tests.stored import LIVE, RELEASED, released_record

TOP, BOTTOM = Seat.TOP, Seat.BOTTOM


class Evening:
    """A live record, written as the table writes it. Each round is one play and a win."""

    def __init__(self, *names, best_of=1):
        self.settings, self.t, self.ids = (
            Settings(HouseRules(best_of=best_of), unseated=names),
            0.0,
            iter(range(1, 999)),
        )
        with Log.create(self.settings, "camera") as log:
            self.folder = log.folder

    def call(self, kind, **fields):
        self.t += 1
        with Log(self.folder) as log:
            log.finish(self.t, [Call(next(self.ids), kind, self.t, self.t, **fields)])
        return self

    def deal(self, number=1):
        return self.call("round_start", round=number, tops=(None, None), cards_left={TOP: 20, BOTTOM: 20})

    def win(self, seat, number=1):
        self.call("play", pile=0, player=seat, verdict="legal")
        return self.call("round_won", round=number, player=seat, slap=True, reason="named")

    def seat(self, *names):
        with Log(self.folder) as log:
            log.scoresheet(Record.open(self.folder).sheet.seated(Lineup({}, names, self.t + 0.25)))
        return self

    @property
    def game(self):
        return RecordedGame.of(Record.open(self.folder))


def results():
    return {each.name: (each.won, each.matches) for each in all_standings()}


def test_a_guest_and_a_swap_take_nothing_that_was_won_before():
    evening = Evening("Ana", "Sam").deal().win(BOTTOM).seat("Kim", "Sam").deal().win(TOP)
    evening.seat("Sam", "Kim").deal().win(BOTTOM).seat("Lee", "Jo")
    assert results() == {"Sam": (2, 3), "Ana": (1, 1), "Kim": (0, 2)}
    assert {name: vars(score) for name, score in all_standings()[0].against.items()} == {
        "Ana": {"won": 0, "lost": 1},
        "Kim": {"won": 2, "lost": 0},
    }
    game = evening.game
    assert (game.headline, [str(each.player) for each in game.players]) == (
        "Sam leads on matches",
        ["Ana", "Sam", "Kim"],
    )
    assert [line for line in game.result if "the match" in line] == [
        f"{name} wins the match." for name in ("Ana", "Sam", "Sam")
    ]
    assert (game.match_at(1).headline, b"Lee" in report_page(game)) == ("Ana wins the match", False)
    assert "Ana played" in review("last").out


def test_names_typed_during_a_match_count_for_it_and_not_for_the_one_before():
    evening = Evening(best_of=3).deal().win(TOP).deal(2).win(TOP, 2)
    evening.deal().win(BOTTOM).deal(2).seat("Ana", "Sam").win(BOTTOM, 2)
    assert [(each.name, each.won, each.matches, each.rounds_won) for each in all_standings()] == [
        ("Ana", 1, 1, 2),
        ("Sam", 0, 1, 0),
    ]


def test_rounds_go_with_people_who_change_seats_in_mid_match():
    evening = Evening("Ana", "Sam", best_of=3).deal().win(BOTTOM).seat("Sam", "Ana").deal(2).win(TOP, 2)
    assert "Match score: Ana 2, Sam 0." in evening.game.result
    with closing(RecordEditor(evening.folder)) as editor:
        editor.rename(1, {TOP: "Anna"})
    assert [(each.name, each.rounds_won) for each in all_standings()] == [("Anna", 2), ("Sam", 0)]


def test_a_name_is_put_right_in_one_match_only():
    evening = Evening("Ana", "Sam").deal().win(BOTTOM).deal().win(BOTTOM).deal().win(TOP)
    with closing(RecordEditor(evening.folder)) as editor:
        editor.rename(editor.game.rounds[1].end, {BOTTOM: " Kim\u202e"})
        with pytest.raises(BadInputError, match="Two people are called"):
            editor.rename(1, {BOTTOM: "sam"})
    assert results() == {"Kim": (1, 1), "Ana": (1, 2), "Sam": (1, 3)}
    log = (evening.folder / LOG).read_bytes()
    run = review("last", "--keep", "--names", "Jo,Lee")
    assert (run.status, "players changed" in run.err, (evening.folder / LOG).read_bytes()) == (2, True, log)


def test_a_draw_counts_as_played_and_as_nobodys_win():
    evening = Evening("Ana", "Sam", best_of=2).deal().win(TOP)
    assert results() == {"Ana": (0, 0), "Sam": (0, 0)}
    evening.deal(2).win(BOTTOM, 2)
    assert [(each.matches, each.won, each.drawn, each.against) for each in all_standings()] == [(1, 0, 1, {})] * 2
    assert (evening.game.headline, json.loads(review("last", "--summary").out)["winner"]) == (
        "The match is a draw",
        None,
    )


def test_two_spellings_are_merged_and_parted_but_two_opponents_are_not():
    for name in ("Ana", "ANA", "Anna", "Annie"):
        Evening(name, "Sam").deal().win(BOTTOM)
    assert results() == {"Ana": (2, 2), "Anna": (1, 1), "Annie": (1, 1), "Sam": (0, 4)}
    merge("Annie", "Anna")
    assert tablecam("standings", "--merge", "anna", "Ana").status == 0
    assert (results(), all_standings()[1].against["Ana"].lost) == ({"Ana": (4, 4), "Sam": (0, 4)}, 4)
    for one, other, words in [("Sam", "Ana", "played each other"), ("Kim", "Ana", "Nobody called Kim")]:
        with pytest.raises(BadInputError, match=words):
            merge(one, other)
    players.part("Anna")
    assert results() == {"Ana": (3, 3), "Anna": (1, 1), "Sam": (0, 4)}


def test_a_correction_and_a_deleted_game_show_in_the_standings():
    folder = scripted_record(video=None)
    ana, sam = all_standings()
    assert (ana.won, sam.fouls, 0.5 < ana.reaction < 2, len(sam.reactions)) == (1, 1, True, 1)
    with closing(RecordEditor(folder)) as editor:
        foul = next(call for call in editor.game.calls if call.verdict == "illegal" and not call.reason)
        editor.correct(Correction("amend", foul.t, foul.id, verdict="legal"))
        editor.correct(Correction("winner", 30, player=TOP))
    assert [(each.name, each.won, each.fouls) for each in all_standings()] == [("Sam", 1, 0), ("Ana", 0, 0)]
    tablecam("games", "delete", "last")
    assert (b"Ana" in (games_folder() / digests.INDEX).read_bytes(), all_standings()) == (False, [])


@pytest.mark.parametrize("damage", [None, b"", b"[{", b'[{"name": 1}]'])
def test_the_index_spares_reading_the_records_and_is_rebuilt_from_them(damage, monkeypatch):
    Evening("Ana", "Sam").deal().win(BOTTOM)
    whole, index = all_standings(), games_folder() / digests.INDEX
    index.unlink() if damage is None else index.write_bytes(damage)
    assert all_standings() == whole
    monkeypatch.setattr(Record, "open", lambda folder: pytest.fail("a record was read"))
    assert all_standings() == whole


def test_released_records_count_and_a_damaged_one_stops_nothing(home):
    shutil.copytree(RELEASED / "home", home)
    (games_folder() / "broken").mkdir()
    (games_folder() / "broken" / LOG).write_text("?\n")
    lines = tablecam("standings", "--json").lines
    assert [(line["name"], line["matches"], line["won"]) for line in lines if line["matches"]] == [
        ("Zoë", 1, 1),
        ("سام", 1, 0),
    ]
    assert next(line for line in lines if line["name"] == "Ana")["rounds_won"] == 1


@pytest.mark.parametrize(("place", "winner"), [(1, "Kim"), (-1, "Zoë"), (999, "Kim")])
def test_a_name_typed_in_a_released_record_counts_from_then_on_unless_it_came_in_a_review(home, place, winner):
    log = released_record(home, LIVE) / LOG
    lines = log.read_bytes().splitlines()
    typed = json.loads(lines[0])["record"]["settings"] | {"names": {"bottom": "Kim"}, "unseated": []}
    lines.insert(place, json.dumps({"settings": typed}).encode())
    log.write_bytes(b"\n".join([*lines, b""]))
    assert all_standings()[0].name == winner


def test_a_video_with_two_records_and_a_live_games_own_video_count_once(home):
    scripted_record(DEMO_VIDEO, ("Ana", "Sam"))
    scripted_record(DEMO_VIDEO, ("Ana", "Sam"))
    scripted_record(released_record(home, LIVE) / "video.mp4", ("Zoë", "Lee"))
    assert results() == {"Ana": (1, 1), "Zoë": (1, 1), "Sam": (0, 1), "سام": (0, 1)}


def test_the_table_and_the_spreadsheet_keep_names_as_text():
    Evening("=1+1", "[red]Zoë").deal().win(BOTTOM)
    assert tablecam("standings").out.splitlines()[1].split() == ["=1+1", "1", "1", "0", "1.00", "s", "[red]Zoë", "1–0"]
    rows = list(csv.DictReader(io.StringIO(tablecam("standings", "--csv").out)))
    assert [(row["name"], row["won"], row["won against [red]Zoë"]) for row in rows] == [
        ("'=1+1", "1", "1"),
        ("[red]Zoë", "0", ""),
    ]
