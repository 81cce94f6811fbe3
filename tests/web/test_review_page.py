"""The report and `review --open`, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tablecam.media.report.page import write_report
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.reviewing import video_records
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import script_game
from tablecam.simulate.script import FAULTLESS
from tablecam.storage.settings import settings_path
from tests.live_table import Command
from tests.recordings import MJPEG, scripted_record, unowned

NAMES = "=1+1", "<b>Sam</b>"


@pytest.fixture
def serve(app):
    return lambda folder: app.address(f"/games/{folder.name}")


def video_time(page):
    page.wait_for_function("() => !video.seeking && video.readyState >= 2")
    return page.evaluate("video.currentTime")


def on_first_pile(page):
    box = page.locator("#picture").bounding_box()
    return {"x": box["width"] * 0.42, "y": box["height"] * 0.55}


def test_the_report_works_offline_on_a_phone_and_names_stay_text(page, tmp_path):
    write_report(RecordedGame.of(Record.open(scripted_record(names=NAMES))), tmp_path / "game.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.context.set_offline(True)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "game.html").as_uri())
    expect(page.locator("h1")).to_have_text("=1+1 wins the match")
    foul = page.locator(".moment").last
    expect(foul.locator("h3")).to_have_text("<b>Sam</b> played 6♠ on 10♠: illegal")
    assert page.locator("b", has_text="Sam").count() == 0
    assert foul.locator("img").evaluate_all("images => images.map(image => image.naturalWidth > 100)") == [True, True]
    assert foul.locator("video").evaluate("async video => { await video.play(); return video.duration; }") > 6
    expect(page.locator(".plot path")).to_have_count(2)
    expect(page.get_by_role("row", name="Races lost")).to_have_text(re.compile("0.*1"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert [url for url in asked if not url.startswith("data:")] == [page.url]


def test_jump_step_correct_and_undo(page, serve):
    folder = scripted_record(names=NAMES)
    page.goto(serve(folder))
    expect(page.locator("#now")).to_contain_text("has not begun")
    page.locator(".moment .when").last.click()
    expect(page.locator("#now")).to_contain_text("<b>Sam</b> played 6♠ on 10♠: illegal")
    landing = video_time(page)
    assert landing == pytest.approx(14.6, abs=0.1)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
        video_time(page)
    assert video_time(page) - landing == pytest.approx(2 / 30, abs=0.001)

    page.keyboard.press("c")
    page.get_by_role("button", name="Legal", exact=True).click()
    expect(page.locator(".lines")).to_contain_text("0 fouls")
    assert [call.verdict for call in Record.open(folder).calls if call.corrected] == ["legal"]
    page.reload()
    expect(page.locator(".lines")).to_contain_text("0 fouls")
    page.locator("#undo").click()
    expect(page.locator(".lines")).to_contain_text("1 foul,")

    page.locator("#mark").click()
    page.locator(".seat-mark.bottom").press("ArrowUp")
    expect(page.locator(".seat-mark.top")).to_have_text(NAMES[0])
    page.locator("#apply").click()
    expect(page.locator("h1")).to_have_text("<b>Sam</b> wins the match")
    assert Record.open(folder).results.rounds[0].names[Seat.TOP] == NAMES[0]
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the report").click()
    assert "&lt;b&gt;Sam&lt;/b&gt; wins the match" in saved.value.path().read_text(encoding="utf-8")


def test_a_record_with_no_video_can_be_corrected(page, serve):
    page.goto(serve(scripted_record(video=None)))
    expect(page.locator("#no-video")).to_be_visible()
    page.locator("#winner").click()
    page.locator("#correct").get_by_role("button", name="Sam").click()
    expect(page.locator("h1")).to_have_text("Sam wins the match")


@pytest.mark.parametrize(
    ("answer", "rules", "fouled"), [("Yes, turn it on", "(doubles)", False), ("No", "Speed ·", True)]
)
def test_one_tap_answers_a_hint(page, serve, answer, rules, fouled):
    script = script_game(3, HouseRules(doubles=True), FAULTLESS, rounds=1)
    page.goto(serve(scripted_record(video=None, script=script, house=HouseRules())))
    expect(page.locator("#questions")).to_contain_text("Are you playing doubles")
    page.locator("#questions").get_by_role("button", name=answer, exact=True).click()
    expect(page.locator("#questions")).to_have_count(0)
    expect(page.locator(".about")).to_contain_text(rules)
    expect(page.locator("#disputed")).not_to_contain_text("house rule")
    assert bool(page.locator(".moment .foul").count()) == fouled
    assert not settings_path().exists()


def test_a_round_is_voided_and_brought_back(page, serve):
    page.goto(serve(scripted_record(video=None)))
    page.locator(".timeline .fix").first.click()
    page.get_by_role("button", name="Void this round").click()
    expect(page.locator(".lines")).to_have_text("No round was played.")
    page.get_by_role("button", name="Count this round").click()
    expect(page.locator("h1")).to_have_text("Ana wins the match")


def test_one_tap_says_whose_a_card_was(page, serve):
    page.goto(serve(scripted_record(video=None, names=NAMES, edit=unowned)))
    expect(page.locator(".moment h3").first).to_contain_text("not sure whose")
    expect(page.locator(".moment .answers button")).to_have_text([f"It was {name}" for name in NAMES])
    page.get_by_role("button", name=f"It was {NAMES[0]}").click()
    expect(page.locator(".answers")).to_have_count(0)
    expect(page.locator(".trust")).to_have_text("This result rests on the players' corrections")


def test_the_server_refuses_senseless_corrections(app):
    game = f"/api/games/{scripted_record(video=None).name}"
    assert app.post(f"{game}/correct", json={"action": "remove", "id": 999}).status_code == 400
    assert app.post(f"{game}/marks", json={"piles": [[0.5, 0.5]]}).status_code == 400
    assert "no video" in app.post(f"{game}/marks", json={"piles": [[0.4, 0.5], [0.6, 0.5]]}).json()["detail"]


def test_corrections_outlive_a_new_pass_and_are_found_again_for_a_moved_video(page, tmp_path):
    video = MJPEG.make(tmp_path, start=1, end=4.5)
    untouched = video.read_bytes()
    with Command("review", video, "--open", "--no-browser") as command:
        page.goto(command.url)
        expect(page.locator("#player")).to_be_visible()
        page.locator(".timeline .legal .fix").first.click()
        assert video_time(page) == pytest.approx(1.85, abs=0.15)
        page.get_by_role("button", name="Not sure").click()
        expect(page.locator(".lines")).to_contain_text("1 unsure")
        page.locator("#mark").click()
        page.locator(".pile-mark").first.drag_to(
            page.locator("#picture"), target_position=on_first_pile(page), force=True
        )
        page.locator("#apply").click()
        expect(page.locator(".toast")).to_have_text("The video was refereed again.")
        expect(page.locator(".lines")).to_contain_text("3 plays, 0 fouls, 0 lost races, 1 unsure")
        assert command.interrupt() == 0
    assert video.read_bytes() == untouched

    moved = video.rename(tmp_path / "renamed.avi")
    assert len(video_records.records_of(moved)[0].marks.piles) == 2
    with Command("review", moved, "--open", "--no-browser", "--names", "Ana,Sam") as command:
        page.goto(command.url)
        expect(page.locator(".moment h3")).to_contain_text(["Ana played Q♠ on K♥: unsure"])
        assert video_time(page) == 0
