"""Rounds, names and the evening's end, in real Chromium."""

from contextlib import closing
from dataclasses import replace

from playwright.sync_api import expect

from tablecam.calls.schema import Correction
from tablecam.record.catalog import record_folders
from tablecam.record.log import Record
from tablecam.reviewing.editor import RecordEditor
from tablecam.reviewing.players import all_standings
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import script_game
from tablecam.simulate.script import FAULTLESS
from tablecam.storage.settings import Settings, load_settings
from tablecam.words.remarks import Remark
from tests.live_table import demo_clip, until
from tests.recordings import scripted_record
from tests.results.table import SHORT, play_an_unclear_round
from tests.web.test_live_page import press, visit

NAMES = "Ana", "Sam"


def wins():
    return {each.name: each.won for each in all_standings()}


def test_a_round_with_no_winner_is_asked_about_until_it_is_answered_and_any_round_can_be_changed(page, sit):
    table = sit(Settings(SHORT, unseated=NAMES))
    visit(page, table)
    page.locator("#score").click()
    play_an_unclear_round(table)
    play_an_unclear_round(table)
    question = page.locator("#hints .notice")
    expect(question).to_contain_text("Who won round 1?")
    until(lambda: "Who won round 1?" in page.evaluate("said"))
    assert "Nobody can play: flip" not in page.evaluate("said")
    table.post("correct", action="winner", player="bottom")
    page.reload()
    press(page, "Ana", "#hints")
    expect(page.locator("#finish")).to_contain_text("Ana wins the match")
    expect(question).to_have_count(0)

    play_an_unclear_round(table)
    press(page, "Name the winner, or void the round")
    page.get_by_label("Which round").select_option(label="Match 1, round 2: Ana won")
    press(page, "Sam", "#correct")
    expect(page.locator("#tally b")).to_have_count(0)
    expect(page.locator("#round")).to_contain_text("Round 1")
    assert [len(match.rounds) for match in Record.open(table.folder).results.matches] == [2, 1]


def test_a_rule_ticked_after_a_match_holds_and_that_match_can_still_be_changed_at_the_table(page, sit):
    table = sit(Settings(HouseRules(best_of=1), unseated=NAMES))
    table.round_won_by("bottom")
    visit(page, table, "setup")
    page.locator("#house summary").click()
    page.locator("[name=doubles]").check()
    until(lambda: table.state["house"]["doubles"] and load_settings().house.doubles)
    table.deal_and_play()
    press(page, "Name the winner, or void the round")
    page.get_by_label("Which round").select_option(label="Match 1, round 1: Ana won")
    press(page, "Sam", "#correct")
    expect(page.locator("#tally b")).to_have_text(["Ana 0", "Sam 1"])
    assert len(record_folders()) == 2


def test_names_are_put_right_at_the_table_after_a_match(page, sit):
    table = sit(Settings(HouseRules(best_of=1), unseated=("Sam", "Anna")))
    table.round_won_by("bottom")
    visit(page, table)
    press(page, "Swap seats")
    press(page, "No, the names were the wrong way round")
    expect(page.locator("#finish")).to_contain_text("Anna wins the match")
    press(page, "Set up")
    page.get_by_label("Sits at the bottom", exact=True).fill("Ana")
    page.keyboard.press("Enter")
    press(page, "The name was wrong all evening")
    press(page, "Scoreboard")
    expect(page.locator("#tally b")).to_have_text(["Ana 1", "Sam 0"])
    press(page, "Name the winner, or void the round")
    press(page, "Put names right", "#correct")
    page.locator("#rename").get_by_label("At the top").fill("Kim")
    press(page, "Put names right", "#rename")
    expect(page.locator(".player h2")).to_have_text(["Ana", "Kim"])
    assert wins() == {"Ana": 1, "Kim": 0}


def test_a_round_that_is_given_to_the_loser_stays_out_of_the_next_players_match(page, sit):
    table = sit(Settings(unseated=("Mia", "Tom", "Zoe")))
    for seat in ("bottom", "bottom", "top", "bottom", "bottom"):
        table.round_won_by(seat)
    visit(page, table)
    press(page, "Name the winner, or void the round")
    page.get_by_label("Which round").select_option(label="Match 1, round 2: Mia won")
    press(page, "Tom", "#correct")
    until(lambda: {each.name: each.rounds_won for each in all_standings()} == {"Mia": 3, "Tom": 1, "Zoe": 1})
    expect(page.locator("#finish")).to_contain_text("Mia wins the match")
    assert wins() == {"Mia": 1, "Tom": 0, "Zoe": 0}


def test_a_swap_outlasts_names_that_are_wiped_and_typed_back(page, sit):
    table = sit(Settings(unseated=NAMES))
    table.round_won_by("bottom")
    assert table.post("settings", names={"bottom": "Sam", "top": "Ana"}).is_success
    visit(page, table, "setup")
    for seat, name in (("bottom", ""), ("top", ""), ("bottom", "Sam"), ("top", "Ana")):
        page.get_by_label(f"Sits at the {seat}", exact=True).fill(name)
        with page.expect_response("**/api/settings"):
            page.keyboard.press("Enter")
    table.round_won_by("top")
    press(page, "Scoreboard")
    expect(page.locator("#finish")).to_contain_text("Ana wins the match")


def test_the_evening_is_ended_from_the_table_and_from_the_page_that_was_refused(page, sit):
    table = sit(Settings(HouseRules(best_of=1), unseated=NAMES))
    table.round_won_by("bottom")
    visit(page, table)
    press(page, "Rematch")
    table.wait(10)
    expect(page.locator("#banner")).to_contain_text("Ready when you are")
    with page.context.new_page() as games:
        games.goto(f"{table.url}/games")
        expect(games.locator("[data-do=end]")).to_be_visible()
        press(games, "Put names right")
        games.get_by_label("At the top").fill("Kim")
        press(games, "Put names right", "#rename")
        press(games, "End the evening", ".toast")
        expect(games.locator(".toast")).to_contain_text("The evening has ended")
        press(games, "Put names right", "#rename")
        expect(games.locator("[data-do=delete]")).to_be_visible()
    assert wins() == {"Ana": 1, "Kim": 0}

    table = sit(Settings(unseated=NAMES))
    table.round_won_by("top")
    visit(page, table)
    press(page, "End the evening")
    press(page, "End the evening", "#ending")
    expect(page.locator("[data-do=delete]")).to_have_count(2)


def test_a_suit_and_a_rank_are_one_correction_with_one_undo(page, app):
    folder = scripted_record(video=None)
    before = Record.open(folder).calls
    play = next(call for call in before if call.type == "play")
    page.goto(app.address(f"/games/{folder.name}"))
    page.locator(f"[data-correct='{play.id}']").click()
    page.locator("#correct .card-choices .choices").first.locator("[aria-pressed=false]").first.click()
    page.locator("#correct [data-rank='5']").click()
    expect(page.locator(f"#moment-{play.id} h3")).to_contain_text("played 5")
    expect(page.locator("#overturned li")).to_have_count(1)
    expect(page.locator("#overturned li")).to_contain_text(f"played {play.card} on")
    press(page, "Undo")
    expect(page.locator("#undo")).to_be_disabled()
    assert Record.open(folder).calls == before


def test_a_games_page_changes_the_length_names_the_deck_and_asks_who_won(page, app):
    folder = scripted_record(script=script_game(3, HouseRules(), FAULTLESS, rounds=2))
    with closing(RecordEditor(folder)) as editor, editor._changing() as keeper:
        keeper.log.settings(replace(editor.game.settings, deck="dutch"))
        won = editor.game.rounds[0].win
        keeper.correct(Correction("remove", won.t, won.id))
    page.goto(app.address(f"/games/{folder.name}"))
    expect(page.locator(".about")).to_contain_text("the deck dutch")
    expect(page.locator("h1")).to_contain_text("wins the round")
    press(page, "Sam won", "#open-rounds")
    expect(page.locator("#open-rounds")).to_have_count(0)
    page.get_by_label("A match is").select_option("1")
    expect(page.locator("#timeline summary")).to_have_text(["Match 1, round 1", "Match 2, round 1"])
    assert sum(wins().values()) == 2


def test_three_names_keep_the_seats_that_they_were_typed_for(page, sit):
    table = sit(Settings(HouseRules(players=3)))
    visit(page, table, "setup")
    for seat, name in (("bottom", "Ana"), ("left", "Kim"), ("top", "Sam")):
        page.get_by_label(f"Sits at the {seat}", exact=True).fill(name)
        page.keyboard.press("Enter")
        until(lambda name=name: name in [each["name"] for each in table.state["players"]])
    table.open("7H", "KS", "2D")
    for seat, card, pile in [("right", "3D", 2), ("top", "QS", 1), ("right", "4D", 2), ("bottom", "8H", 0)]:
        table.play(seat, card, pile)
    for seat, name in (("bottom", "Ana"), ("top", "Sam"), ("right", "Kim")):
        expect(page.locator(f".player[data-seat={seat}] h2")).to_have_text(name)


def test_the_review_page_refuses_one_person_twice_and_keeps_a_known_videos_players(page, app, tmp_path):
    scripted_record(video := demo_clip(tmp_path / "game.mp4", 0.2))
    page.goto(app.address("/review"))
    for names, words in (("Kim, kim", "Two people are called Kim"), ("Kim, Jo", "with the players Ana and Sam")):
        page.locator("[name=names]").fill(names)
        page.locator("#drop input").set_input_files(video)
        expect(page.locator(".upload .notice").last).to_contain_text(words)
    expect(page.get_by_role("link", name="Open the report")).to_be_visible()
    assert wins() == {"Ana": 1, "Sam": 0}


def test_a_games_page_says_why_no_game_was_found(page, table):
    table.wait(1)
    folder = table.folder
    table.post("end-evening")
    page.goto(table.address)
    page.goto(f"{table.url}/games/{folder.name}")
    expect(page.locator("#no-game")).to_contain_text(str(Remark("no_row_seen")))
