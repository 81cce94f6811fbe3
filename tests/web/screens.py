"""A walk through every screen of the app. It goes by no words, so it works in any language."""

import re
import shutil
import threading
from dataclasses import replace
from unittest import mock

from playwright.sync_api import expect

from tablecam.decks.catalog import deck_path
from tablecam.reviewing.uploads import Upload
from tablecam.table.view import Advice
from tablecam.words.remarks import Remark
from tests.decks.cards import DUTCH, photo
from tests.live_table import PATIENCE, demo_clip, play_doubles, until
from tests.results.table import go_out
from tests.stored import LIVE, RELEASED, released_record
from tests.web.test_calibrate import table_with


def screens(page, table, home, folder):
    """Yields the name of each while it is shown."""

    def visit(path, ready):
        page.goto(table.url + path)
        expect(page.locator(ready).first).to_be_visible()

    def dialog(name, opener=None, key=None):
        page.keyboard.press(key) if key else page.locator(opener).first.click()
        expect(page.locator(f"dialog#{name}")).to_be_visible()
        yield name
        page.keyboard.press("Escape")
        expect(page.locator("dialog:focus-within")).to_have_count(0)

    page.goto(table.address)
    for path in ("/", "/review", "/games", "/players", "/space", "/rules", "/rules?game=spit", "/games/0", "/phone"):
        visit(path, "main")
        yield path
    yield from _playing(page, table, visit, dialog)
    yield from _uploads(page, folder, visit)
    yield from _past_games(page, table, home, visit, dialog)
    yield from _newcomer(page, table, visit)
    yield from _events(page, table, visit, dialog)
    yield from fair_play(page, table, visit)
    yield from _decks(page, folder, visit, dialog)


def _playing(page, table, visit, dialog):
    table.watcher.seen = replace(table.watcher.seen, advice=(Advice("glare", Remark("glare")),))
    table.wait(0.5)
    visit("/play#setup", "#form")
    page.locator("#house summary").click()
    yield "setup"
    table.watcher.seen = replace(table.watcher.seen, advice=())
    play_doubles(table)
    table.play("top", "3C", 1)
    table.wait(1)
    visit("/play#table", "#hints button")
    yield "table"
    for name, key in (("keys", "?"), ("correct", "c"), ("correct", "a"), ("correct", "w"), ("replay", "r")):
        yield from (f"{name} {key}" for name in dialog(name, key=key))
    yield from dialog("share", "[data-key=share]")
    yield from _teaching_a_card(page, table)
    table.post("correct", action="winner", player="bottom")
    table.wait(3)
    expect(page.locator("#result")).to_be_visible()
    yield "winner"
    page.locator("#result button").last.click()
    expect(page.locator("#moment a")).to_have_count(2)
    yield "moment"
    page.goto(table.client.get("/api/scoreboard").json()["url"])
    expect(page.locator("#score")).to_be_visible()
    yield "scoreboard"


def _teaching_a_card(page, table):
    table.picture = table_with(("9H", "8D"))
    table.play("top", "8?", 1)
    table.wait(1.5)
    table.post("correct", action="amend", id=table.state["calls"][-1]["id"], card="8D")
    expect(page.locator("#calls li").first).to_contain_text("8♦")
    page.locator("#calls [data-key=correct]").first.click()
    page.locator("#correct .sheet-body > button").click()
    expect(page.locator("#teach img")).to_be_visible()
    yield "teach"
    page.keyboard.press("Escape")


def _uploads(page, folder, visit):
    video, notes = demo_clip(folder / "game.mp4", 0.3), folder / "notes.mp4"
    notes.write_text("no video")
    visit("/review", "#drop")
    page.locator("#drop input").set_input_files(notes)
    expect(page.locator("#sending .notice")).to_be_visible()
    held, go_on = [], threading.Event()
    page.route("**/api/uploads?*", lambda route: held.append(route))

    def review_halfway(upload):
        upload.stage, upload.done = "refereeing", 0.5
        go_on.wait(PATIENCE)
        upload.close()

    with mock.patch.object(Upload, "review", review_halfway):
        page.locator("#drop input").set_input_files(video)
        until(lambda: page.locator("#sending progress").count() and held)
        yield "copying"
        held[0].continue_()
        expect(page.locator("#uploads progress[value]")).to_be_visible()
    try:
        yield "refereeing"
    finally:
        go_on.set()
    page.locator("#uploads button").click()
    expect(page.locator("#uploads .upload")).to_have_count(0)


def _newcomer(page, table, visit):
    table.post("settings", house={"best_of": 3})
    table.round_won_by("top")
    visit("/play#setup", "#form")
    page.locator("#names input").first.fill("هدى")
    page.keyboard.press("Enter")
    expect(page.locator("#newcomer")).to_be_visible()
    yield "newcomer"


def _past_games(page, table, home, visit, dialog):
    played = table.folder.name
    table.post("settings", house={"best_of": 1})
    log = released_record(home, LIVE) / "log.jsonl"
    log.write_text(re.sub(r"Zo(ë|\\u00eb)", "ليلى", log.read_text(encoding="utf-8")), encoding="utf-8")
    visit("/games", ".game")
    yield "games"
    yield from dialog("rename", "[data-do=rename]")
    yield from dialog("importing", "[data-do=import]")
    yield from dialog("confirm", "[data-do=delete]")
    visit("/players", "#standings")
    yield "players"
    yield from dialog("merge", "[data-merge]")
    visit("/space", ".game")
    yield "space"
    for name in (played, LIVE):
        visit(f"/games/{name}", "#report h1")
        yield f"game {name}"
        yield from (f"{each} {name}" for each in dialog("correct", "#report [data-correct]:visible"))
        page.goto("about:blank")
        page.set_content(table.client.get(f"/games/{name}/report.html").text)
        yield f"report {name}"


def _events(page, table, visit, dialog):
    for name, format in (("الدوري", "round-robin"), ("الكأس", "knockout")):
        address = table.post("event/new", name=name, format=format, names="نور,زيد,هند,علي,سعد").json()["address"]
        table.post("event", event=name, action="host")
        table.post("event", event=name, action="leave", one="سعد")
        table.post("event", event=name, action="result", one="زيد", other="هند")
        visit(address, ".board")
        yield f"event {format}"
    yield from dialog("confirm", "[data-action=delete]")
    for path in ("/events", "/scoreboard", "/players", "/play"):
        visit(path, "main:visible")
        yield f"{path} with an event"
    table.post("event", event=name, action="stop")


def fair_play(page, table, visit):
    table.post("settings", house={"best_of": 1}, names={"bottom": "ليلى", "top": "عمر"})
    table.post("cards", seat="bottom", cards=6)
    visit("/play#setup", "#form")
    page.locator("#handicaps summary").click()
    yield "handicap"
    visit("/rules", ".deal")
    yield "handicap rules"
    go_out(table, "bottom", 6)
    go_out(table, "top", 15)
    visit("/play#table", "#hints button")
    yield "question about the deal"
    visit(f"/games/{table.folder.name}", "#report h1")
    yield "handicap report"
    table.post("settings", house={"players": 1})
    visit("/play#setup", "#form")
    yield "time trial set up"
    for pace in (1.25, 1.5, 0.75):
        go_out(table, "bottom", 6, pace)
    for path in ("/play#table", "/rules", "/players", "/games", f"/games/{table.folder.name}"):
        visit(path, "#report h1" if path.startswith("/games/") else "main:visible")
        yield f"{path} with a time trial"


def _decks(page, folder, visit, dialog):
    deck_path("ورق").parent.mkdir(exist_ok=True)
    shutil.copy(RELEASED / "home" / "decks" / "dutch.deck", deck_path("ورق"))
    visit("/decks", "#shelf summary")
    page.locator("#shelf summary").click()
    yield "decks"
    for opener in (".filled", "#shelf .danger"):
        yield from (f"{name} {opener}" for name in dialog("deck-question", opener))
    visit("/calibrate", "#form")
    yield "name a deck"
    page.locator("[name=deck]").fill("ورق الجدة")
    page.keyboard.press("Enter")
    expect(page.locator("#work")).to_be_visible()
    photos = [photo(folder / f"{n}.jpg", code, letters=DUTCH) for n, code in enumerate(("7S", "QH", None), 101)]
    page.locator("#files").set_input_files(photos)
    expect(page.locator("#problems .notice")).to_be_visible()
    yield "teach a deck"
    yield from dialog("naming-card", "#sheet .filled")
    page.locator("#finish .primary").click()
    expect(page.locator("#result .primary")).to_be_visible()
    yield "deck learned"
