"""Dropping in a video, the past games, the players and the disk space, in real Chromium."""

import re
import shutil
from pathlib import Path

import av
from playwright.sync_api import expect

from tablecam.record.catalog import record_folders
from tablecam.record.log import Record
from tablecam.reviewing.review import Review
from tablecam.simulate.demo import DEMO_VIDEO
from tablecam.storage.settings import load_settings
from tests.live_table import demo_clip
from tests.recordings import scripted_record

DROP = """bytes => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "<i>evening.mp4"));
  const dropped = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.getElementById("drop").dispatchEvent(dropped);
}"""


def standings(page, app):
    page.goto(f"{app.origin}/players")
    rows = page.locator("#standings tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"
    )
    return [row[:3] for row in rows]


def saved(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return download.value


def test_a_dropped_video_ends_as_a_report_a_past_game_and_a_saved_moment(page, app, tmp_path):
    page.goto(app.address("/review"))
    page.evaluate(DROP, [*b"no video"])
    expect(page.get_by_role("alert")).to_contain_text("<i>evening.mp4 is not a video")
    page.locator("[name=names]").fill("<b>Ana</b>، Sam")
    page.locator("summary").click()
    page.locator("[name=best_of]").select_option("1")
    page.locator("[name=side_pile]").select_option("10")
    page.evaluate(DROP, [*demo_clip(tmp_path / "game.mp4", 4.5).read_bytes()])
    expect(page.locator(".upload progress").first).to_be_visible()
    expect(page.locator(".about")).to_contain_text("<i>evening.mp4 · Speed (side pile 10, best of 1)")

    page.locator(".timeline .when").last.click()
    page.locator("#winner").click()
    page.locator("#correct").get_by_role("button", name="<b>Ana</b>").click()
    expect(page.locator("h1")).to_have_text("<b>Ana</b> wins the match")
    page.locator(".finish").get_by_role("button", name="Save this moment").click()
    clip, picture = saved(page, "Save the video"), saved(page, "Save a picture")
    assert re.fullmatch(r"tablecam-0m0\ds-finish\.mp4", clip.suggested_filename)
    with av.open(str(clip.path())) as video:
        assert (video.streams.video[0].codec_context.name, video.duration / av.time_base > 4) == ("h264", True)
    assert picture.path().read_bytes().startswith(b"\xff\xd8")
    page.keyboard.press("Escape")
    assert b"Photo finish" in saved(page, "Save the report").path().read_bytes()

    assert standings(page, app) == [["<b>Ana</b>", "1", "1"], ["Sam", "1", "0"]]
    page.goto(f"{app.origin}/games")
    expect(page.locator(".match .won")).to_contain_text("<b>Ana</b>")
    page.get_by_role("link", name="<i>evening.mp4").click()
    expect(page.locator(".finish video")).to_be_visible()


def test_what_becomes_of_a_video_is_in_view_on_a_phones_first_page(page, app):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(app.address("/"))
    page.evaluate(DROP, [*b"no video"])
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_names_are_put_right_and_merged_and_a_game_is_deleted_on_a_phone(page, app):
    for names in (("Ana", "Sam"), ("Anna", "Kim"), ("Sam", "Ana")):
        scripted_record(video=None, names=names)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(app.address("/games"))
    page.get_by_role("button", name="Put names right").first.click()
    page.get_by_label("At the bottom").fill("Kim")
    page.keyboard.press("Enter")
    expect(page.locator(".won bdi")).to_have_text(["Kim", "Anna", "Ana"])
    assert standings(page, app) == [["Anna", "1", "1"], ["Ana", "2", "1"], ["Kim", "2", "1"], ["Sam", "1", "0"]]

    page.locator("[data-name=Anna] [data-merge]").click()
    page.locator("#merge").get_by_role("button", name="Kim").click()
    expect(page.locator(".toast")).to_contain_text("have played each other")
    page.locator("#merge").get_by_role("button", name="Ana").click()
    expect(page.locator("[data-name=Ana] .speed circle")).to_have_count(3)
    expect(page.locator("[data-name=Ana] .against tbody tr")).to_have_text(["Sam10", "Kim11"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Separate").click()
    expect(page.locator(".person")).to_have_count(4)

    page.goto(f"{app.origin}/games")
    page.get_by_role("button", name="Delete").first.click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator(".game")).to_have_count(2)
    assert standings(page, app) == [["Ana", "1", "1"], ["Anna", "1", "1"], ["Kim", "1", "0"], ["Sam", "1", "0"]]


def test_a_video_that_has_moved_is_chosen_again_and_deleting_it_keeps_the_result_and_the_proof(page, app, tmp_path):
    folder = scripted_record(Path(shutil.copy(DEMO_VIDEO, tmp_path / "game.mp4")))
    moved = (tmp_path / "game.mp4").rename(tmp_path / "moved.mp4")
    page.goto(app.address("/games/last"))
    page.get_by_label("game.mp4 has been moved").set_input_files(demo_clip(tmp_path / "other.mp4", 1))
    expect(page.locator(".toast")).to_contain_text("other.mp4 is not the video")
    page.get_by_label("game.mp4 has been moved").set_input_files(moved)
    expect(page.locator("#player")).to_be_visible()
    expect(page.locator(".evidence img")).to_have_count(4)

    page.goto(f"{app.origin}/space")
    page.get_by_role("button", name="Delete the video").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("button", name="Delete the video")).to_have_count(0)
    assert (Record.open(folder).video, moved.exists(), standings(page, app)[0]) == (None, True, ["Ana", "1", "1"])
    page.goto(f"{app.origin}/games/last?lang=ar")
    expect(page.locator(".evidence img, .finish img")).to_have_count(5)
    page.locator(".moment .save").last.click()
    expect(page.locator("#moment a")).to_have_text(["حفظ صورة"])


def test_piles_are_marked_on_a_video_in_which_no_game_was_found(page, app, tmp_path):
    video = demo_clip(tmp_path / "game.mp4", 4.5)
    assert not Review(video, load_settings(players=4)).record(gameless=True).begun
    page.goto(app.address("/games/last") + "&lang=ar")
    expect(page.locator("#no-game")).to_be_visible()
    page.locator("#mark").click()
    assert page.locator("#earlier").bounding_box()["x"] < page.locator("#later").bounding_box()["x"]
    box = page.locator("#picture").bounding_box()
    for pile, x in enumerate((0.42, 0.58)):
        place = {"x": box["width"] * x, "y": box["height"] * 0.55}
        page.locator(".pile-mark").nth(pile).drag_to(page.locator("#picture"), target_position=place, force=True)
        page.evaluate("new Promise((done) => setTimeout(done))")  # the handles are drawn anew just after a drop
    page.locator("#apply").click()
    expect(page.locator(".timeline .legal").first).to_be_visible()
    (record,) = map(Record.open, record_folders())
    assert [round(x, 1) for x, _ in record.marks.piles] == [0.4, 0.6]
