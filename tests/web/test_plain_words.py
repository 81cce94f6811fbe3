"""Pages speak in their own words, mark the field at fault, and fit a phone."""

import pytest
from playwright.sync_api import expect

from tablecam.decks.catalog import deck_path
from tablecam.record.catalog import record_folders
from tablecam.record.log import games_folder
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings
from tests.cli.test_chapters import chapters_of_the_demo
from tests.live_table import until

WHOLE_WORDS = """(element) => {
  const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
  const lines = ({ index, 0: word }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length;
  };
  const words = [...text.data.matchAll(/\\S+/g)];
  return element.scrollWidth <= element.clientWidth && words.every((word) => lines(word) === 1);
}"""


def test_a_bad_length_is_marked_at_its_field_until_it_is_changed(page, table):
    page.goto(f"{table.address}#setup")
    expect(page.get_by_label("Doubles")).to_be_visible()
    expect(page.locator("[name=players]")).to_be_hidden()
    page.locator("[name=match]").select_option("first_to")
    rounds = page.get_by_label("Rounds", exact=True)
    rounds.fill("0")
    page.locator("#start").click()
    expect(rounds).to_have_accessible_description("Give a number of rounds from 1 to 99.")
    expect(page.locator(".toast")).to_have_count(0)
    rounds.fill("2")
    expect(page.locator("#fault, [aria-invalid]")).to_have_count(0)


def test_too_many_names_for_a_video_are_marked_with_no_option_and_no_path(page, app, home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text("doubles = true")
    page.goto(app.address("/review"))
    page.locator("[name=names]").fill("A, B, C, D, E")
    page.locator("#drop input").set_input_files({"name": "game.mp4", "mimeType": "video/mp4", "buffer": b"x"})
    words = "That is more names than the 4 players that this game can have."
    expect(page.locator("[name=names]")).to_have_accessible_description(words)


def test_a_damaged_deck_is_named_with_no_folder_and_no_option(table):
    deck_path("old").parent.mkdir(parents=True)
    deck_path("old").write_text("no deck")
    problem = table.client.get("/api/shelf").json()["decks"][0]["problem"]
    assert problem.startswith("The deck old.deck is damaged")
    assert "--" not in problem


@pytest.mark.parametrize("players", [2, 4])
def test_a_phone_shows_the_scoreboard_after_set_up_with_every_name_whole(page, sit, players):
    names = ("Christopher James", "Wolfeschlegelstein", "Maximiliana", "Alexandra")
    table = sit(Settings(HouseRules(players=players), unseated=names[:players]))
    page.set_viewport_size({"width": 340, "height": 640})
    page.goto(f"{table.address}#setup")
    page.locator("#start").click()
    expect(page.locator("#round")).to_be_in_viewport()
    expect(page.locator(".player bdi")).to_have_count(players)
    if players == 2:
        table.open("7H", "KS")
        table.play("top", "2C", 0)
        table.wait(2)
        expect(page.locator("#banner .title")).to_have_text("Foul, Wolfeschlegelstein")
    assert all(words.evaluate(WHOLE_WORDS) for words in page.locator(".player bdi, #banner .title").all())


def test_several_files_are_offered_as_one_recording(page, app, tmp_path):
    page.goto(app.address("/review"))
    page.locator("#drop input").set_input_files(chapters_of_the_demo(tmp_path / "card")[::-1])
    expect(page.locator("#several li")).to_have_text(["GX010007.MP4", "GX020007.MP4"])
    page.get_by_role("button", name="Join them").click()
    expect(page.locator("#report")).to_contain_text("Q♠")
    assert [(folder / "video.mp4").is_file() for folder in record_folders()] == [True]
    until(lambda: not list(games_folder().glob(".upload*")))


def test_a_recording_with_a_part_that_is_no_video_leaves_nothing(page, app, tmp_path):
    first, second = chapters_of_the_demo(tmp_path / "card")
    second.write_text("no video")
    page.goto(app.address("/review"))
    page.locator("#drop input").set_input_files([first, second])
    page.get_by_role("button", name="Join them").click()
    expect(page.get_by_role("alert")).to_contain_text("GX020007.MP4 is not a video")
    assert list(games_folder().iterdir()) == []
