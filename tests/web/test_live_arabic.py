"""The live page for a reader of Arabic."""

import json

from playwright.sync_api import expect

from tablecam.storage.settings import Settings
from tests.live_table import until
from tests.web.test_browser_habits import SAMANTHA, VOICES, voice


def visit(page, table):
    page.goto(f"{table.address}&lang=ar#table")
    expect(page.locator("#table")).to_be_visible()


def lefts(page, selector):
    return [part.bounding_box()["x"] for part in page.locator(selector).all()]


def test_the_switch_turns_the_page_but_not_the_table_and_each_reader_keeps_a_language(page, sit):
    table = sit(Settings(unseated=("ليلى", "Sam")))
    table.deal_and_play()
    page.goto(f"{table.address}#table")
    page.locator("#language").select_option("ar")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.locator("#calls li").first).to_contain_text("\u2068Sam\u2069")
    expect(page.locator("#calls li").first).to_contain_text("\u2068Q♦\u2069")
    assert lefts(page, "#top nav a") == sorted(lefts(page, "#top nav a"), reverse=True)
    for row in (".player", "#piles .card"):
        assert lefts(page, row) == sorted(lefts(page, row))
    assert table.client.get("/api/calls").json()[-1]["words"] == "Sam played Q♦ on K♠: legal"


def test_hotkeys_go_by_their_place_on_an_arabic_keyboard(page, table):
    def press(key, code):
        page.locator(":focus, body").last.dispatch_event("keydown", {"key": key, "code": code})

    table.deal_and_play()
    visit(page, table)
    press("ب", "KeyF")
    until(lambda: table.state["calls"][-1]["verdict"] == "illegal")
    press("ؤ", "KeyC")
    expect(page.locator("#correct")).to_be_visible()
    press("٣", "Digit3")
    until(lambda: table.state["calls"][-1]["card"] == "3D")


def test_arabic_is_never_read_by_an_english_voice(page, table):
    page.add_init_script(VOICES % json.dumps([SAMANTHA, voice("Google Arabic", "ar", local=False)]))
    visit(page, table)
    page.locator("#banner").click()
    expect(page.locator("#notices")).to_contain_text("speech-dispatcher")
    table.open("7H", "KS")
    table.play("top", "2C", 0)
    expect(page.locator("#said")).to_contain_text("مخالفة")
    assert page.evaluate("speakers") == []
    page.evaluate("(one) => voices.push(one)", voice("com.apple.voice.compact.ar-001.Maged", "ar-001"))
    table.post("correct", action="winner", player="top")
    assert until(lambda: page.evaluate("speakers")) == ["Maged"]
