"""A handicap, the question about the deal and a time trial, as people meet them in a browser."""

from playwright.sync_api import expect

from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings
from tests.results.calls import BOTTOM, TOP
from tests.results.table import go_out


def test_a_handicap_is_typed_beside_the_names_and_shows_in_the_rules_and_the_standings(page, sit):
    table = sit(Settings(HouseRules(best_of=1), unseated=("Ana", "Sam")))
    page.goto(table.address)
    page.locator("#handicaps summary").click()
    field = page.get_by_label("Cards for Ana")
    field.fill("40")
    field.press("Tab")
    expect(page.locator("#fault")).to_contain_text("That deal needs 62 cards")
    field.fill("٦")
    field.press("Tab")
    expect(page.locator("#deal")).to_contain_text("deal Ana: 6, Sam: 20")
    expect(page.locator("#deal")).to_contain_text("side piles of 12")
    go_out(table, BOTTOM, 6)
    expect(page.locator("#result h2")).to_have_text("Ana wins the match")
    page.goto(f"{table.url}/rules")
    expect(page.locator(".deal .near")).to_contain_text("Ana")
    expect(page.locator(".deal .near b")).to_have_text("1")
    page.goto(f"{table.url}/players")
    expect(page.locator("#standings tbody td").first).to_have_text("1*")
    expect(page.locator("#person-1")).to_contain_text("Handicap, in cards to shed: Ana 6, Sam 20.")


def test_one_tap_answers_the_question_about_the_deal_at_the_table_and_on_a_past_games_page(page, sit):
    table = sit(Settings(HouseRules(best_of=1), unseated=("Ana", "Sam")))
    go_out(table, TOP, 15)
    page.goto(table.address)
    expect(page.locator("#hints")).to_contain_text("Did you deal side piles of 10 cards?")
    page.get_by_role("button", name="Yes, judge the round again").click()
    expect(page.locator("#result h2")).to_have_text("Sam wins the match")
    go_out(table, BOTTOM, 8)
    table.wait(10)
    record = table.folder.name
    table.post("end-evening")
    page.goto(f"{table.url}/games/{record}")
    expect(page.locator("#questions")).to_contain_text("Did Ana have 8 cards to shed?")
    page.get_by_role("button", name="Yes, judge the round again").click()
    expect(page.locator("#report .lines")).to_contain_text("Ana wins the match")


def test_a_time_trial_is_chosen_as_the_game_and_its_times_are_charted(page, table):
    page.goto(table.address)
    page.locator("[name=game]").select_option("trial")
    expect(page.locator("#deal")).to_contain_text("Deal yourself 20")
    expect(page.locator("#names input:visible")).to_have_count(1)
    table.post("cards", seat="bottom", cards=5)
    go_out(table, BOTTOM, 5, pace=1)
    expect(page.locator("#stopwatch")).to_have_text("Seconds5.0A personal best!")
    go_out(table, BOTTOM, 5, pace=1.5)
    expect(page.locator("#stopwatch")).to_have_text("Seconds7.5Best: 5.0 s")
    expect(page.locator("#banner .title")).to_have_text("Ana is out in 7.5 seconds")
    page.goto(f"{table.url}/players")
    expect(page.locator(".trials")).to_contain_text("Personal best: 5.0 s")
    expect(page.locator(".trials circle")).to_have_count(2)
    page.goto(f"{table.url}/play#setup")
    expect(page.locator("[name=game]")).to_have_value("trial")
    page.locator("[name=game]").select_option("")
    expect(page.locator("#names input:visible")).to_have_count(2)
