"""The rules: set in the form of the live page, kept in the settings, and read on their own page."""

import pytest
from playwright.sync_api import expect

from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings, load_settings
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


@pytest.mark.parametrize(
    ("house", "piles", "words"),
    [
        (HouseRules(), ["15", "5", "1", "1", "5", "15"], "This deal is for 2."),
        (HouseRules(players=3), ["8", "8", "5", "1", "1", "1", "5", "8"], "This deal is for 3."),
        (HouseRules("spit"), ["11", "11"], "Slap the smaller pile"),
    ],
    ids=["speed", "three", "spit"],
)
def test_the_rules_begin_with_the_aim_and_picture_the_deal_in_force(page, sit, house, piles, words):
    table = sit(Settings(house))
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(table.guard.address(table.url, "/rules"))
    expect(page.locator("section h2").first).to_contain_text("the aim")
    expect(page.locator("main")).to_contain_text(words)
    expect(page.get_by_role("img", name="The deal").locator(".back b")).to_have_text(piles)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
