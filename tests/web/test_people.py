"""Results belong to people, whatever happens to the names and the seats afterwards."""

import pytest

from tablecam.live.evening import Evening
from tablecam.record.catalog import delete, last_live_record, record_folders
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.reviewing.players import all_standings
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings, load_settings, save_settings, settings_path

ONE_ROUND = HouseRules(best_of=1)


def shown(table, figure):
    state = table.state
    return {each["name"]: each[figure] for each in state["players"] + state["queue"] * (figure == "matches")}


def results():
    return {each.name: (each.matches, each.won, each.rounds_won) for each in all_standings()}


def winners(table):
    return [call["words"].split()[0] for call in table.state["calls"] if call["type"] == "round_won"]


def test_a_guest_and_a_swap_leave_earlier_wins_with_those_who_won_them(sit):
    table = sit(Settings(ONE_ROUND, unseated=("Ana", "Sam")))
    table.round_won_by("bottom")
    table.post("marks", seats=["top", "bottom"])
    assert list(shown(table, "matches").items()) == [("Sam", 0), ("Ana", 1)]
    assert shown(table, "won") == {"Ana": True, "Sam": False}
    table.post("settings", names={"bottom": "Sam", "top": "Kim"})
    assert (shown(table, "matches"), shown(table, "rounds")) == ({"Sam": 0, "Kim": 0},) * 2
    assert table.state["finish"]["words"] == "Ana wins the match"
    table.round_won_by("top")
    assert winners(table) == ["Ana", "Kim"]
    assert results() == {"Ana": (1, 1, 1), "Sam": (2, 0, 0), "Kim": (1, 1, 1)}


@pytest.mark.parametrize("restart", [False, True])
def test_rounds_go_with_players_who_swap_seats_in_mid_match(sit, restart):
    table = sit()
    table.round_won_by("bottom")
    table.post("marks", seats=["top", "bottom"])
    assert shown(table, "rounds") == {"Ana": 1, "Sam": 0}
    table.round_won_by("bottom")
    assert (shown(table, "rounds"), table.state["finish"]) == ({"Ana": 1, "Sam": 1}, None)
    if restart:
        table.close()
        table = sit(last_live_record().settings, earlier=last_live_record())
    table.round_won_by("top")
    assert table.state["finish"]["words"] == "Ana wins the match"
    assert results() == {"Ana": (1, 1, 2), "Sam": (1, 0, 1)}
    assert Replay.of(Record.open(table.folder)).referee.calls == table.session.game.referee.calls


def test_a_swap_that_is_taken_back_changes_nothing(table):
    table.round_won_by("bottom")
    table.post("marks", seats=["top", "bottom"])
    table.gather()
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    table.post("marks", seats=["top", "bottom"])
    table.play("top", "9S", 0)
    table.post("correct", action="winner", player="bottom")
    assert table.state["finish"]["words"] == "Ana wins the match"


def test_two_players_of_one_name_keep_their_own_rounds(sit):
    table = sit(load_settings(names="Sam,Sam"))
    for seat in ("bottom", "top"):
        table.round_won_by(seat)
    assert ([player["rounds"] for player in table.state["players"]], table.state["finish"]) == ([1, 1], None)


def test_a_newcomer_in_mid_match_takes_over_no_round(table):
    table.round_won_by("bottom")
    table.post("settings", names={"bottom": "Kim", "top": "Sam"})
    table.round_won_by("bottom")
    assert (shown(table, "rounds"), table.state["finish"]) == ({"Kim": 1, "Sam": 0}, None)
    assert results() == {"Ana": (0, 0, 1), "Sam": (0, 0, 0), "Kim": (0, 0, 1)}


def test_a_wrong_name_is_put_right_for_this_match_alone(table):
    for seat in ("bottom", "bottom", "bottom"):
        table.round_won_by(seat)
    table.post("settings", names={"bottom": "Kim", "top": "Sam"}, misnamed="match")
    table.round_won_by("bottom")
    assert winners(table) == ["Ana", "Ana", "Kim", "Kim"]
    assert results() == {"Ana": (1, 1, 2), "Sam": (2, 0, 0), "Kim": (1, 1, 2)}


def test_the_winner_stays_and_a_new_deal_needs_no_click(sit):
    table = sit(Settings(ONE_ROUND, unseated=("Ana", "Sam", "Kim", "Jo", "Li")))
    table.round_won_by("top")
    assert table.state["finish"]["next"] == [{"in": "Kim", "out": "Ana"}]
    table.round_won_by("bottom")
    assert table.state["finish"]["next"] == [{"in": "Jo", "out": "Sam"}]
    assert shown(table, "matches") == {"Kim": 1, "Sam": 1, "Jo": 0, "Li": 0, "Ana": 0}
    assert results() == {"Ana": (1, 0, 0), "Sam": (2, 1, 1), "Kim": (1, 1, 1)}
    assert not settings_path().exists()


def test_the_line_is_not_saved_for_another_evening(sit):
    table = sit(load_settings(best_of=1))
    table.post("settings", names={"bottom": "Ana", "top": "Sam"}, waiting=["Kim"])
    table.post("settings", waiting=["Kim", "Jo"])
    table.post("marks", seats=["top", "bottom"])
    assert list(shown(table, "matches")) == ["Sam", "Ana", "Kim", "Jo"]
    assert (load_settings().names, load_settings().unseated) == ({"bottom": "Sam", "top": "Ana"}, ())


@pytest.mark.parametrize("restart", [False, True])
def test_the_third_player_of_another_evening_is_not_dealt_in(sit, restart):
    save_settings(Settings(ONE_ROUND, unseated=("Ana", "Sam", "Kim")), Settings())
    table = sit(load_settings())
    table.round_won_by("top")
    if restart:
        table.close()
        table = sit(last_live_record().settings, earlier=last_live_record())
    table.round_won_by("bottom")
    assert (table.state["queue"], results()) == ([], {"Ana": (2, 1, 1), "Sam": (2, 1, 1)})
    table.post("settings", waiting=["Jo"])
    assert table.state["finish"]["next"] == [{"in": "Jo", "out": "Sam"}]


def test_a_rematch_keeps_the_loser_and_a_draw_sends_nobody_away(sit):
    table = sit(Settings(HouseRules(best_of=2), unseated=("Ana", "Sam", "Kim")))
    for seat in ("top", "top"):
        table.round_won_by(seat)
    table.post("new-game")
    assert list(shown(table, "rounds")) == ["Ana", "Sam"]
    for seat in ("top", "bottom"):
        table.round_won_by(seat)
    assert (table.state["finish"]["words"], table.state["finish"]["next"]) == ("The match is a draw", None)
    assert table.post("next-match").status_code == 400


def test_the_tally_follows_the_records_and_outlives_a_restart(sit):
    first = sit(Settings(ONE_ROUND, unseated=("Ana", "Sam", "Kim")), evening=Evening("rtsp://me:secret@table.test/"))
    for seat in ("bottom", "bottom"):
        first.round_won_by(seat)
        first.post("next-match")
        first.post("settings", house={"best_of": 1, "doubles": not first.state["house"]["doubles"]})
    first.post("marks", seats=["top", "bottom"])
    first.close()
    record = last_live_record()
    evening = Evening.of(record)
    assert evening.camera == "rtsp://me:secret@table.test/"
    assert not [path for folder in record_folders() for path in folder.glob("*.json*") if "secret" in path.read_text()]
    second = sit(record.settings, earlier=record, evening=evening)
    assert list(shown(second, "matches").items()) == [("Sam", 0), ("Ana", 2), ("Kim", 0)]
    delete(record_folders()[0])
    assert shown(second, "matches")["Ana"] == 1


@pytest.mark.parametrize("text", ["", "[]", '{"records": 3}', "\udcff"])
def test_a_damaged_file_of_the_evening_leaves_the_match_to_be_resumed(table, home, text):
    table.round_won_by("top")
    (home / "evening.json").write_text(text, errors="surrogateescape")
    assert Evening.of(last_live_record()).records == [table.folder.name]


def test_names_that_were_given_for_one_run_are_not_saved_by_a_swap(sit):
    table = sit(load_settings(names="Ana,Sam", doubles=True))
    table.post("marks", seats=["top", "bottom"])
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"waiting": ["ana"]}, "Two people are called"),
        ({"waiting": ["a=b"]}, "equals sign"),
        ({"waiting": [f"Guest {n}" for n in range(21)]}, "No more than 20"),
    ],
)
def test_a_line_that_cannot_be_is_refused(table, body, words):
    before = table.state
    assert words in table.post("settings", **body).json()["detail"]
    assert table.state == before
