"""Managing stored decks in the browser."""

from pathlib import Path

from playwright.sync_api import expect

from tablecam.decks.catalog import deck_names, deck_path
from tablecam.decks.store import LARGEST_FILE, import_deck, stored_specimens
from tablecam.storage.settings import load_settings
from tablecam.web.decks import IMPORT
from tests.decks.cards import photo
from tests.live_table import until

DUTCH = Path(__file__).parents[1] / "released" / "home" / "decks" / "dutch.deck"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_a_deck_is_added_used_renamed_mended_downloaded_and_deleted(page, table):
    def cards():
        return sorted(specimen.code for specimen in stored_specimens("ไพ่ของยาย"))

    page.goto(table.guard.address(table.url, "/decks"))
    expect(page.locator("#shelf")).to_contain_text("In use")
    page.locator("#file").set_input_files(DUTCH)
    press(page, "Use this deck")
    expect(page.get_by_role("region", name="dutch")).to_contain_text("In use")

    press(page, "Rename")
    page.get_by_label("Name of the deck").fill("ไพ่ของยาย")
    press(page, "Save")
    expect(page.get_by_role("region", name="ไพ่ของยาย")).to_contain_text("In use")
    assert deck_names() == [table.state["deck"]] == [load_settings().deck] == ["ไพ่ของยาย"]

    whole = cards()
    page.get_by_text("See its cards").click()
    page.locator(".filled").first.click()
    press(page, "Take it out")
    expect(page.locator(".toast")).to_contain_text("is taken out")
    assert len(set(whole) - set(cards())) == 1
    press(page, "Undo")
    expect(page.locator(".toast")).to_contain_text("is back")
    assert cards() == whole

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == deck_path("ไพ่ของยาย").read_bytes()

    press(page, "Delete")
    press(page, "Delete")
    until(lambda: not deck_names())
    assert (table.state["deck"], load_settings().deck) == (None, None)


def test_a_file_that_is_no_deck_or_a_name_that_is_a_path_is_refused(table):
    def upload(name, content):
        return table.client.post(IMPORT, params={"name": name}, content=content)

    assert "is no deck" in upload("notes.deck", b"words").text
    assert "cannot be a deck's name" in upload("../x.deck", DUTCH.read_bytes()).text
    assert upload("large.deck", bytes(LARGEST_FILE + 1)).status_code == 413
    assert table.client.get("/api/shelf/download", params={"name": "../settings"}).status_code == 400
    assert deck_names() == []


def test_a_file_whose_name_is_taken_is_given_another(page, table):
    import_deck(DUTCH, "dutch")
    page.goto(table.guard.address(table.url, "/decks"))
    page.locator("#file").set_input_files(DUTCH)
    expect(page.get_by_role("dialog")).to_contain_text("already a deck called dutch")
    page.get_by_label("Name of the deck").fill("Oma's")
    press(page, "Save")
    expect(page.get_by_role("region", name="Oma's")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_add_cards_opens_that_deck_and_the_one_that_was_left_can_be_taken_up_again(page, table, tmp_path):
    import_deck(DUTCH, "dutch")
    page.goto(table.guard.address(table.url, "/calibrate"))
    page.get_by_label("Name of the deck").fill("kitchen")
    press(page, "Next")
    expect(page.locator("#count")).to_have_text("0 of 52 cards")
    page.locator("#files").set_input_files([photo(tmp_path / f"{code}.jpg", code) for code in ("2C", "KS")])
    expect(page.locator("#count")).to_have_text("2 of 52 cards")
    page.goto(f"{table.url}/decks")
    page.get_by_role("link", name="Add cards").click()
    expect(page.locator("#deck-name")).to_have_text("dutch")
    page.goto(f"{table.url}/calibrate")
    page.get_by_role("link", name="Go on with kitchen").click()
    page.locator("#sheet").get_by_role("button", name="2 of clubs").click()
    page.get_by_role("dialog").get_by_role("button", name="king of spades").click()
    expect(page.locator("#doubt")).to_contain_text("Another card was given its name")
