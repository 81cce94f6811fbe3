"""Teaching a deck on the page, and adding a corrected card to it. The cards are read by the real models."""

import cv2
import numpy as np
from playwright.sync_api import expect

from tablecam.art.paint import blank, lay
from tablecam.capture.frame import Frame
from tablecam.decks.catalog import deck_names
from tablecam.decks.store import load_deck, reader_for
from tablecam.storage.settings import load_settings
from tablecam.vision.detection import survey
from tablecam.web.guard import UPLOAD_LIMIT
from tests.decks.cards import DUTCH, FELT, design, photo, spread
from tests.live_table import PILES, until


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cards(name):
    return [specimen.code for specimen in load_deck(name).specimens]


def test_from_a_name_to_a_stored_deck_and_a_corrected_card_added_to_it(page, table, tmp_path):
    page.goto(f"{table.address}#setup")
    page.get_by_role("link", name="Teach a new deck").click()
    page.get_by_label("Name of the deck").fill("../x")
    press(page, "Next")
    expect(page.get_by_label("Name of the deck")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_role("alert")).to_contain_text("cannot be a deck's name")
    page.get_by_label("Name of the deck").fill("Oma's cards")
    press(page, "Next")
    expect(page.locator("#count")).to_have_text("0 of 52 cards")

    table.picture = spread(["7S", "QH"], DUTCH)
    table.open("7S", "QH")
    until(lambda: table.wait(0.25) or page.locator("#doubt button").count())
    assert table.state["calls"] == [], "the game refereed the spread cards"
    table.watcher.changes = []
    page.locator("#doubt").get_by_role("button", name="queen of hearts").click()
    expect(page.locator("#count")).to_have_text("2 of 52 cards")

    large = photo(tmp_path / "9C.bmp", "9C", letters=DUTCH, card=700)
    assert large.stat().st_size > UPLOAD_LIMIT
    page.locator("#files").set_input_files([large, photo(tmp_path / "table.jpg", None)])
    expect(page.locator("#problems")).to_contain_text("No card was found in table.jpg")
    page.reload()
    expect(page.locator("#count")).to_have_text("3 of 52 cards")
    assert deck_names() == []

    press(page, "Learn this deck")
    expect(page.locator("#result")).to_contain_text("V is Q")
    press(page, "Play with this deck")
    page.wait_for_url(f"{table.url}/play#*")
    until(lambda: not table.state["paused"])
    assert table.state["deck"] == load_settings(None).deck == "Oma's cards"
    assert cards("Oma's cards") == ["9C", "QH", "7S"]

    play_a_misread_card(table)
    page.locator("#banner").get_by_role("button", name="Correct").click()
    page.locator("#correct [data-rank='8']").click()
    expect(page.locator(".toast")).to_contain_text("Add to the deck")
    page.locator("#calls li", has_text="(corrected)").get_by_title("Correct", exact=True).click()
    press(page, "Add this card to the deck")
    expect(page.locator("#teach img")).to_be_visible()
    press(page, "8 of diamonds")
    expect(page.locator(".toast")).to_contain_text("is added to Oma's cards")
    assert cards("Oma's cards") == ["9C", "8D", "QH", "7S"]


def test_a_reload_during_an_upload_loses_no_photo_and_a_card_left_out_can_be_put_back(page, table, tmp_path):
    draft = table.post("calibrate/start", name="ताश").json()["id"]
    page.goto(table.guard.address(table.url, "/calibrate") + f"&draft={draft}")
    expect(page.locator("#count")).to_have_text("0 of 52 cards")
    held = []
    page.route("**/api/calibrate/photo?*", lambda route: held.append(route.fetch()))
    page.locator("#files").set_input_files([photo(tmp_path / f"{code}.jpg", code) for code in ("2C", "5D", "KS")])
    until(lambda: page.wait_for_timeout(50) or held)
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect(page.locator("#count")).to_have_text("3 of 52 cards")
    assert table.post(f"calibrate/look?draft={draft}", camera=False).json()["doubled"] == []

    page.locator("#sheet").get_by_role("button", name="5 of diamonds").click()
    press(page, "Leave it out")
    expect(page.locator("#count")).to_have_text("2 of 52 cards")
    page.get_by_role("button", name="Put it back").click()
    expect(page.locator("#sheet").get_by_role("button", name="5 of diamonds")).to_be_visible()


def table_with(tops):
    picture = blank(960, 540, FELT)
    for code, outline in zip(tops, PILES, strict=False):
        lay(picture, design()[code], np.array(outline, np.float32) * np.float32((960, 540)))
    return picture


def play_a_misread_card(table, tops=("4C", "8D")):
    table.picture = table_with(tops)
    table.open("4C", "9S")
    table.play("top", "3?", 1)
    table.wait(1.5)
    return table.state["calls"][-1]["id"]


def test_a_corrected_card_starts_a_deck_with_the_picture_of_its_own_pile(table):
    path = f"/api/calibrate/calls/{play_a_misread_card(table)}"
    assert table.client.post(path, json={"card": "8D"}).status_code == 400
    assert table.client.get(path).json().items() >= {"deck": "my-deck", "new": True}.items()
    assert table.client.post(path, json={"card": "8?"}).status_code == 400
    assert table.client.post(path, json={"card": "8D"}).json() == table.state["deck"] == "my-deck"
    assert [seen.code for seen in survey(reader_for(None), load_deck("my-deck").pictures["8D"])] == ["8D"]


def test_a_card_that_is_not_in_the_picture_is_not_offered(table):
    answer = table.client.get(f"/api/calibrate/calls/{play_a_misread_card(table, ['4C'])}")
    assert (answer.status_code, "never in clear view" in answer.text) == (400, True)


def test_steps_out_of_order_and_bad_photos_are_refused_and_lose_nothing(table):
    def upload(name, data):
        return table.client.post("/api/calibrate/photo", params={"name": name, "draft": draft}, content=data)

    def post(step, **body):
        return table.post(f"calibrate/{step}?draft={draft}", **body)

    card = cv2.imencode(".jpg", spread(["5D"]))[1].tobytes()
    for draft in ("0" * 32, ".."):  # noqa: B007
        assert upload("5D.jpg", card).status_code == post("learn").status_code == 400
    assert post("discard").status_code == 400
    draft = post("start", name="mine").json()["id"]
    assert "No card was found" in post("learn").text
    key = upload("5D.jpg", card).json()["sheet"]["5D"][0]["id"]
    assert "is not a photo" in upload("notes.jpg", b"words").text
    assert upload("large.jpg", bytes(UPLOAD_LIMIT + 1)).status_code == 413
    assert post("answer", id=key, card="ZZ").status_code == 400
    assert post("answer", id="another", card="6D").status_code == 400
    assert post("play").status_code == 400
    assert list(post("answer", id=key, card="6D").json()["sheet"]) == ["6D"]


def test_the_whole_picture_is_shown_only_while_the_game_is_held_and_a_players_pause_is_kept(table):
    table.show([Frame.of(1.0, table.picture)])
    table.post("calibrate/start", name="mine")
    assert table.client.get("/api/calibrate/camera").status_code == 204
    table.post("calibrate/look", camera=False)
    assert table.client.get("/api/calibrate/camera").status_code == 200
    table.post("calibrate/leave")
    assert not table.state["paused"]
    table.post("pause", paused=True)
    table.post("calibrate/look", camera=False)
    table.post("calibrate/leave")
    assert table.state["paused"]
