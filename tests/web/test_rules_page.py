"""The rules: set in the form of the live page, kept in the settings, and read on their own page."""

from playwright.sync_api import expect

from tablecam.rules.house import HouseRules
from tablecam.settings import load_settings
from tests.live_table import until


def test_the_rules_of_speed_outlast_an_evening_of_spit_and_are_read_on_their_page(page, table):
    page.goto(f"{table.address}#setup")
    page.get_by_text("House rules").click()
    for rule in ("Forfeit.", "For children", "Runs", "Slap to win", "One from each side"):
        page.get_by_label(rule).check()
        until(lambda: page.locator("#deal").text_content())
    page.locator("[name=match]").select_option("first_to")
    until(lambda: page.locator("#deal").text_content())
    page.get_by_label("Rounds", exact=True).fill("٤")
    page.keyboard.press("Tab")
    speed = HouseRules(runs=True, first_to=4, require_slap=True, one_each_side=True, children=True)
    until(lambda: load_settings().house == speed)

    page.locator("[name=game]").select_option("spit")
    until(lambda: load_settings().house == HouseRules("spit", children=True))
    page.reload()
    expect(page.get_by_label("Runs")).to_be_checked()
    page.locator("[name=game]").select_option("speed")
    until(lambda: table.state["house"]["game"] == "speed")
    assert table.session.game.settings.house == load_settings().house == speed

    page.get_by_role("link", name="Rules", exact=True).click()
    expect(page.locator("main")).to_contain_text("The first to win 4 rounds")
    page.get_by_role("link", name="Spit").click()
    expect(page.locator("main")).to_contain_text("five stock piles")
    expect(page.locator("main")).to_contain_text("For children")
