"""An event at the camera's table, on its page and on the second screen."""

import re
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tablecam.live.evening import Evening
from tablecam.record.catalog import last_live_record
from tablecam.record.events import event_path, new_event, open_event
from tablecam.reviewing.players import known_names
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings
from tablecam.web.state import score_json
from tests.cli.reviews import tablecam
from tests.cli.test_programs import FORMATS
from tests.recordings import scripted_record
from tests.web.test_live_page import press, visit

ONE_ROUND = Settings(HouseRules(best_of=1))


def seats(table):
    return {player["name"]: player["seat"] for player in table.state["players"]}


def camera_sees_win(table, name):
    table.deal_and_play()
    assert table.post("correct", action="winner", player=seats(table)[name]).is_success


def act(table, action, one="", other="", **more):
    return table.post("event", event="Friday", action=action, one=one, other=other, **more)


def results():
    return {each.winner: each.how for each in open_event("Friday").fixtures if each.entry}


@pytest.fixture
def night(sit):
    new_event("Friday", "knockout", [*"ABCD"])
    table = sit(ONE_ROUND)
    assert (act(table, "host").json(), {*seats(table)}) == ({}, {"A", "D"})
    return table


def test_a_whole_night_of_seven_with_a_correction_and_a_restart_ends_with_the_right_champion(page, sit):
    table = sit(ONE_ROUND)
    page.goto(table.address)
    page.get_by_role("link", name="Events").click()
    page.get_by_label("Its name").fill("Friday & co/1")
    page.get_by_label("Who plays").fill("Ana\nBen\nCy\nDee\nEve, Flo\nGus\n")
    press(page, "Start the event")
    expect(page.locator("#due b")).to_have_text(["Dee against Eve", "Ben against Gus", "Cy against Flo"])
    address = page.url.removeprefix(table.url)
    press(page, "Run it at this table")
    expect(page.locator("#due .meeting").first).to_contain_text("At the camera")
    screen = page.context.new_page()
    screen.goto(table.client.get("/api/scoreboard").json()["url"])

    press(page, "Ben won")
    press(page, "Cy won")
    camera_sees_win(table, "Dee")
    expect(screen.locator(".fixture.due")).to_have_text([re.compile(r"Ana\s+Dee"), re.compile(r"Ben\s+Cy")])
    visit(page, table)
    expect(page.locator("#finish")).to_contain_text("Ana is next, in place of Eve")
    camera_sees_win(table, "Ana")  # The deal alone has seated her.

    # It was Eve who won the first match, so Ana has beaten the wrong opponent.
    press(page, "Name the winner, or void the round")
    page.get_by_label("Which round").select_option(label="Match 1, round 1: Dee won")
    press(page, "Eve", "#correct")
    for shown in (page.locator("#notices"), screen.locator(".set-aside")):
        expect(shown).to_contain_text("no longer meet: Ana beat Dee.")
    assert screen.evaluate("document.documentElement.scrollHeight <= innerHeight"), "nobody can scroll a television"
    screen.close()

    table.close()
    record = last_live_record()
    table = sit(record.settings, earlier=record, evening=Evening.of(record))
    visit(page, table)
    press(page, "Next match")
    expect(page.locator("#finish")).to_be_hidden()
    assert {*seats(table)} == {"Ana", "Eve"}
    camera_sees_win(table, "Eve")
    page.goto(table.url + address)
    press(page, "Cy won")
    page.get_by_text("Change a result").click()
    expect(page.locator("#due b")).to_have_text(["Eve against Cy"])
    camera_sees_win(table, "Eve")
    expect(page.locator(".champion")).to_have_text("Champion: Eve")
    page.locator("#played .meeting", has_text="Ben against Cy").get_by_text("Give it to Ben").click()
    expect(page.locator("#confirm")).to_contain_text("Eve beat Cy")
    press(page, "Cancel")

    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sheet to print").click()
    sheet = opened.value
    expect(sheet.locator(".champion")).to_have_text("Champion: Eve")
    expect(sheet.locator(".won")).to_have_text(["Ana", "Eve", "Ben", "Cy", "Eve", "Cy", "Eve"])
    expect(sheet.locator(".fixture small")).to_have_text(["bye", "typed", "typed", "typed"])
    assert table.client.get(address.replace("one", "sheet.csv")).text.count(",camera,Eve,") == 3
    page.locator("#ending").get_by_role("link", name="Players").click()
    expect(page.locator("#standings tbody tr").first).to_contain_text(re.compile(r"Eve\s*33"))


def test_a_friendly_says_so_and_never_counts_even_once_its_pair_is_due(night):
    night.session.ask(lambda: night.session.game.seat(night.session.game.people.given_to(("A", "B")))).result()
    assert "will not count" in night.state["event_notices"][0]["words"]
    camera_sees_win(night, "A")
    act(night, "result", "A", "D")
    act(night, "result", "B", "C")
    (played,) = night.session.game.results.rounds
    assert night.post("correct", action="winner", id=played.start.id, player=seats(night)["B"]).is_success
    assert (night.state["event"]["due"], results()) == ([["A", "B"]], {"A": "typed", "B": "typed"})


def test_the_table_moves_on_when_its_pair_is_settled_in_a_terminal(night):
    assert tablecam("events", "leave", "Friday", "D").status == 0
    assert {*seats(night)} == {"B", "C"}
    assert (tablecam("events", "delete", "Friday").status, night.state["event"]) == (0, None)


def test_an_undone_win_is_due_again_and_a_result_that_was_taken_back_stays_out(night):
    camera_sees_win(night, "A")
    night.post("correct", action="undo")
    assert (results(), night.state["event"]["due"][0]) == ({}, ["A", "D"])
    night.post("correct", action="winner", player=seats(night)["D"])
    assert results() == {"D": "camera"}
    act(night, "clear", "A", "D")
    assert (results(), night.state["finish"]["next"]) == ({}, None)
    camera_sees_win(night, "A")
    act(night, "result", "D", "A")
    assert (night.post("end-evening").is_success, night.state["event"], results()) == (True, None, {"D": "typed"})


def test_seating_another_pair_asks_before_it_breaks_off_a_match(night):
    night.deal_and_play()
    assert (act(night, "seat", "A", "B").status_code, {*act(night, "seat", "B", "C").json()}) == (400, {"question"})
    assert {*seats(night)} == {"A", "D"}
    act(night, "seat", "B", "C", sure=True)
    camera_sees_win(night, "C")
    assert results() == {"C": "camera"}


def test_a_result_that_the_events_file_could_not_take_is_entered_once_it_can(night):
    whole = event_path("Friday").read_bytes()
    event_path("Friday").write_text("{")
    camera_sees_win(night, "D")
    assert len([words for words in night.heard.warnings if "damaged" in words]) == 1
    event_path("Friday").write_bytes(whole)
    assert (night.state["event"]["due"], results()) == ([["B", "C"]], {"D": "camera"})


def test_the_feed_has_the_manuals_fields_and_its_example_follows_a_game(night, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    section = FORMATS.read_text(encoding="utf-8").split("## The scoreboard's feed")[1].split("\n## ")[0]
    example = {}
    exec(section.split("```python")[1].split("```")[0], example)
    address = night.client.get("/api/scoreboard").json()["url"]
    night.deal_and_play()
    with closing(example["scores"](address)) as scores:
        assert next(scores) == {"A": 19, "D": 19}
        night.play(seats(night)["A"], "9S", 0)
        assert {"A": 18, "D": 19} in scores
    state = score_json(night.session.broadcast.state)
    for table, fields in zip(section.split("| Field of a player"), (state, state["players"][0]), strict=True):
        documented = {name for row in re.findall(r"^\| (`.*?) \|", table, re.M) for name in re.findall(r"\w+", row)}
        assert documented == fields.keys()


def test_the_games_page_imports_records_and_asks_about_namesakes(page, home, tmp_path, sit):
    scripted_record(video=None)
    other = shutil.move(home, tmp_path / "other laptop")
    scripted_record(video=None)
    table = sit()
    page.goto(table.guard.address(table.url, "/games"))
    press(page, "Import records")
    page.get_by_label("The path of that copy").fill(f' "{other}" ')
    press(page, "Import")
    page.get_by_label("Sam").fill("Sam B")
    press(page, "Import")
    expect(page.locator("#importing")).to_contain_text("Records imported: 1.")
    press(page, "Past games")
    expect(page.get_by_text("Sam B")).to_be_visible()
    assert known_names() == ["Ana", "Sam", "Sam B"]
