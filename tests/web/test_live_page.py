"""The live page in real Chromium."""

import re
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import av
import pytest
from playwright.sync_api import expect

from tablecam.calls.words import spoken, written
from tablecam.capture.video import Video
from tablecam.cli.live import DEMO
from tablecam.live.session import SessionOptions
from tablecam.measurements import Sight, Tick, Trouble
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import script_game
from tablecam.simulate.perfect import measured, measurements_of, ticked
from tablecam.simulate.script import Habits
from tablecam.storage.settings import Settings, load_settings, settings_path
from tablecam.table.view import Advice
from tests.live_table import Table, play_doubles, until

LISTEN = """
    window.said = [];
    window.notes = 0;
    speechSynthesis.getVoices = () => [{ name: "Test", voiceURI: "test", lang: "en-GB", localService: true }];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.speak = (utterance) => utterance.text && said.push(utterance.text);
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { notes += 1; start.call(this, when); };
"""


def visit(page, table, view="table"):
    page.add_init_script(LISTEN)
    page.goto(f"{table.address}#{view}")
    expect(page.locator(f"#{view}")).to_be_visible()


def counts(page):
    return page.locator(".count")


def press(page, name, within=None):
    (page.locator(within) if within else page).get_by_role("button", name=name, exact=True).click()


def test_the_demo_game_from_set_up_to_winner_with_a_correction_and_a_reload(page):
    with closing(Table(Settings())) as table, Video(DEMO) as video:
        page.add_init_script(LISTEN)
        page.goto(table.address)
        page.get_by_label("Sits at the bottom", exact=True).fill("Ana")
        page.get_by_label("Sits at the top", exact=True).fill("Sam")
        page.get_by_label("Rounds", exact=True).fill("1")
        page.keyboard.press("Tab")
        until(lambda: table.state["house"]["best_of"] == 1)
        table.show(video.between(0, 1.0))
        expect(page.locator("#overview-picture")).to_be_visible()
        press(page, "Start")
        expect(page.locator("#banner")).to_contain_text("Ready when you are")

        table.show(video.between(1.01, 15.5))
        expect(page.locator("#banner")).to_contain_text("Foul, Sam")
        assert "Foul, Sam: six on ten" in page.evaluate("said")
        press(page, "Replay", "#banner")
        expect(page.get_by_alt_text("The call in slow motion")).to_be_visible()
        expect(page.get_by_alt_text("The piles before the call")).to_be_visible()
        press(page, "Correct this call")
        press(page, "Not sure")
        expect(page.locator("#calls li", has_text="(corrected)")).to_contain_text("6♠ on 10♠: unsure")

        shown = page.locator("#score").inner_text(), page.locator("#calls").inner_text()
        page.reload()
        expect(page.locator("#piles-picture")).to_be_visible()
        assert (page.locator("#score").inner_text(), page.locator("#calls").inner_text()) == shown
        assert page.evaluate("said") == []

        table.show(video.between(15.51, 1000))
        expect(page.locator("#banner")).to_contain_text("Ana wins the match")
        expect(page.locator("#tally")).to_contain_text("Ana 1")
        assert {"Nobody can play: flip", "Ana wins the round", "Ana wins the match"} <= set(page.evaluate("said"))
        folder = table.folder
    record = Record.open(folder)
    assert [call.verdict for call in record.calls if call.corrected] == ["unsure"]
    assert (Replay.of(record).referee.calls[-1].type, record.calls[-1].type) == ("round_won", "match_won")
    assert (load_settings().names, load_settings().house.best_of) == ({"bottom": "Ana", "top": "Sam"}, 1)


def test_only_fouls_and_lost_races_are_heard_and_mute_silences_them(page, table):
    visit(page, table)
    page.locator("#score").click()
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    expect(counts(page)).to_have_text(["19", "20"])
    assert page.evaluate("[said, notes]") == [[], 0]
    table.play("top", "6D", 0, after=0.5)
    expect(page.locator("#banner")).to_contain_text("Too late, Sam")
    assert page.evaluate("[said, notes]") == [["Ana was first: take it back"], 2]
    page.keyboard.press("m")
    table.play("top", "5C", 1)
    expect(page.locator("#banner")).to_contain_text("Foul, Sam")
    expect(page.locator("#said")).to_have_text("Foul, Sam: five on king")
    assert page.evaluate("[said.length, notes]") == [1, 2]
    page.reload()
    expect(page.get_by_role("button", name="Muted")).to_be_visible()


def test_keys_and_taps_make_every_kind_of_correction(page, table):
    visit(page, table)
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    table.play("top", "5C", 0)
    newest = page.locator("#calls li").first
    expect(newest).to_contain_text("Sam played 5♣ on 8♠: illegal")

    page.get_by_role("button", name="Correct: Ana played 8♠").click()
    page.keyboard.press("6")
    expect(newest).to_contain_text("Sam played 5♣ on 6♠: legal")
    for key, words in [
        ("f", "6♠: illegal"),
        ("l", "6♠: legal"),
        ("p", "Ana played 5♣"),
        ("x", "Ana played 6♠"),
        ("u", "Ana played 5♣"),
    ]:
        page.keyboard.press(key)
        expect(newest).to_contain_text(words)

    table.wait(2)
    page.keyboard.press("a")
    for choice in ("Sam", "Pile 2", "hearts", "queen"):
        press(page, choice, "#correct")
    expect(newest).to_contain_text("Sam played Q♥ on K♠: legal")
    expect(counts(page)).to_have_text(["18", "19"])

    page.get_by_role("button", name="Correct: round 1 starts").click()
    for choice in ("Pile 2", "clubs", "jack"):
        press(page, choice, "#correct")
    expect(newest).to_contain_text("Q♥ on J♣")

    page.keyboard.press("w")
    press(page, "Sam", "#correct")
    expect(page.locator("#banner")).to_contain_text("Sam wins round 1")
    page.keyboard.press("s")
    expect(page.locator("#near h2")).to_have_text("Sam")
    expect(page.locator("#banner")).to_contain_text("Sam wins round 1")
    page.locator("#score").click()
    page.keyboard.press("Space")
    expect(page.locator("#banner")).to_contain_text("Paused")


def test_every_house_rule_is_chosen_on_the_page_and_remembered(page, table):
    visit(page, table, "setup")
    page.get_by_text("House rules").click()
    for rule in ("Doubles", "Runs", "Jokers", "Forfeit."):
        page.get_by_label(rule).check()
    page.locator("[name=players]").select_option("3")
    page.locator("[name=decks]").select_option("2")
    page.get_by_label("Cards in a side pile").fill("70")
    press(page, "Start")
    expect(page.get_by_label("Cards in a side pile")).to_have_accessible_description(re.compile("up to 44"))
    page.get_by_label("Cards in a side pile").fill("10")
    press(page, "Start")
    expect(counts(page)).to_have_text(["27"] * 3)
    chosen = HouseRules(doubles=True, runs=True, jokers=True, side_pile=10, players=3, decks=2, on_foul="forfeit")
    assert load_settings().house == chosen

    press(page, "Set up")
    page.locator("[name=game]").select_option("spit")
    page.get_by_label("Stacking").check()
    press(page, "Start")
    expect(page.locator("#round")).to_have_text("Spit")
    assert load_settings().house == HouseRules("spit", doubles=True, stacking=True, on_foul="forfeit")


def test_the_echo_of_one_rule_does_not_untick_the_next(page, table):
    held = []
    visit(page, table, "setup")
    page.get_by_text("House rules").click()
    page.route("**/api/settings", lambda route: held.append(route))
    for rule in ("Doubles", "Runs"):
        page.get_by_label(rule).check()
    table.post("settings", house={"doubles": True})
    table.post("settings", waiting=["Jo"])
    expect(page.locator("#queue")).to_have_text("Jo")
    assert page.get_by_label("Runs").is_checked()


def test_the_game_and_the_players_are_found_out_until_they_are_chosen(page, table):
    visit(page, table, "setup")
    game, players = page.locator("[name=game]"), page.locator("[name=players]")
    expect(page.locator("[name=game] :checked, [name=players] :checked")).to_have_text(["Find out"] * 2)
    game.select_option("speed")
    page.get_by_text("House rules").click()
    players.select_option("2")
    until(lambda: not load_settings().find_out)
    page.reload()
    expect(game).to_have_value("speed")
    game.select_option("")
    until(lambda: load_settings().find_out == {"game"})
    assert table.state["find_out"] == ["game"]


def test_the_scoreboard_is_that_of_the_game_that_was_dealt(page, table):
    visit(page, table)
    expect(page.locator("#round")).to_have_text("Waiting for the deal")
    script = script_game(3, HouseRules("spit"), rounds=1)
    table.follow(ticked([timed for timed in measured(script) if timed[0] < 10], 10))
    expect(page.locator("#round")).to_have_text("Round 1 · Spit")
    expect(page.locator(".unit")).to_contain_text(["in stock"] * 2)


@pytest.mark.parametrize("width", [340, 1280])
def test_a_hint_is_spoken_and_one_tap_turns_the_rule_on(page, table, width):
    page.set_viewport_size({"width": width, "height": 720})
    visit(page, table)
    page.locator("#score").click()
    play_doubles(table)
    expect(page.locator("#hints")).to_contain_text("Are you playing doubles")
    assert any(words.startswith("Are you playing doubles") for words in page.evaluate("said"))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    press(page, "Yes, turn it on", "#hints")
    expect(page.locator("#calls [data-tone=legal]")).to_have_count(6)
    expect(page.locator("#hints")).to_be_empty()
    expect(counts(page)).to_have_text(["17", "17"])
    press(page, "Set up")
    expect(page.get_by_label("Doubles")).to_be_checked()
    expect(page.locator("#start")).to_have_text("Back to the game")


def test_a_hint_that_is_dismissed_leaves_the_fouls(page, table):
    visit(page, table)
    play_doubles(table)
    press(page, "No", "#hints")
    expect(page.locator("#calls [data-tone=foul]")).to_have_count(3)
    expect(page.locator("#hints")).to_be_empty()
    assert not load_settings().house.doubles


def test_a_round_is_voided_and_brought_back(page, table):
    visit(page, table)
    table.open("7H", "KS")
    table.play("top", "2S", 0)
    page.keyboard.press("w")
    press(page, "Void this round", "#correct")
    expect(page.locator("#calls li")).to_have_text([re.compile("counts for nothing")])
    press(page, "Count this round", "#banner")
    expect(page.locator("#calls li")).to_contain_text(["2♠ on 7♥: illegal", "round 1 starts"])
    page.get_by_role("button", name="Correct: round 1 starts").click()
    press(page, "Void this round", "#correct")
    expect(page.locator("#banner")).to_contain_text("counts for nothing")


@pytest.mark.parametrize("within", ["#banner", "#calls"])
def test_not_sure_whose_makes_the_count_uncertain_until_one_tap(page, table, within):
    visit(page, table)
    table.open("7H", "KS")
    table.play(None, "8S", 0)
    expect(page.locator("#banner .title")).to_have_text("Not sure whose")
    expect(counts(page)).to_contain_text(["≈"] * 2)
    expect(page.locator(".unit")).to_contain_text(["not certain"] * 2)
    press(page, "It was Sam", within)
    expect(page.locator("#calls li").first).to_contain_text("Sam played 8♠ on 7♥: legal")
    expect(counts(page)).to_have_text(["20", "19"])


def test_a_count_is_shown_as_uncertain_only_once_the_doubt_has_lasted(page, table):
    page.clock.install(time=0)
    table.open("7H", "KS")
    visit(page, table)
    expect(counts(page)).to_have_text(["20", "20"])
    page.clock.pause_at(3600)
    table.play(None, "8S", 0)
    expect(page.locator("#calls li").first).to_contain_text("not sure whose")
    assert "≈" not in page.locator("#score").inner_text()
    page.clock.run_for(600)
    expect(counts(page)).to_contain_text(["≈"] * 2)


def test_other_rules_do_not_end_a_game_until_that_is_asked_for(page, table):
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    visit(page, table, "setup")
    page.locator("[name=game]").select_option("spit")
    expect(page.locator("#start")).to_have_text("Start a new game with these rules")
    assert table.state["under_way"]
    page.locator("#start").click()
    expect(page.locator("#banner")).to_contain_text("Ready when you are")


def test_the_camera_check_advises_and_its_marks_can_be_dragged(page, table):
    table.watcher.seen = replace(table.watcher.seen, advice=(Advice("dark", "Too dark."), Advice("deck", "Odd deck.")))
    table.wait(0.25)
    page.add_init_script("localStorage.muted = true")  # or the notice about voices may move the picture in mid-drag
    visit(page, table, "setup")
    expect(page.locator("#advice")).to_contain_text("Too dark.")
    expect(page.get_by_role("link", name="Calibrate it now")).to_have_attribute("href", "/calibrate")
    expect(page.locator(".marks polygon")).to_have_count(2)

    def drag(handle, x, y):
        handle.hover()
        box = page.locator("#overview").bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        page.mouse.up()

    drag(page.locator(".pile-mark").first, 0.25, 0.5)
    assert [*until(lambda: table.watcher.marks)[0].piles] == [
        pytest.approx(at, abs=0.01) for at in [(0.25, 0.5), (0.59, 0.5)]
    ]
    drag(page.locator(".seat-mark", has_text="Ana"), 0.5, 0.05)
    expect(page.locator(".seat-mark.top")).to_have_text("Ana")
    page.locator(".seat-mark.bottom").press("ArrowLeft")
    until(lambda: set(table.watcher.marks[-1].seats) == {Seat.LEFT, Seat.TOP})
    press(page, "Find them again")
    until(lambda: not table.watcher.marks[-1].piles)


def test_camera_trouble_and_a_stopped_server_are_announced(page, table):
    visit(page, table)
    table.open("7H", "KS")
    table.tell(lambda t: [Sight(t, Trouble.COVERED)])
    expect(page.locator("#banner")).to_contain_text("The camera is covered")
    table.tell(lambda t: [Sight(t, None)])
    expect(page.locator("#banner")).to_contain_text("Round 1 starts")
    assert page.evaluate("said") == ["The camera is covered", "The picture is back"]
    table.close()
    expect(page.locator("#notices")).to_contain_text("tablecam has stopped")


@pytest.mark.parametrize(
    "house",
    [HouseRules(players=4, best_of=1), HouseRules("spit"), HouseRules(side_pile=1)],
    ids=["four", "spit", "match"],
)
def test_the_whole_rule_book_is_shown_and_spoken(page, sit, house):
    table = sit(Settings(house, unseated=("Ana", "Sam", "Kim", "Jo")[: house.players]))
    visit(page, table)
    scripts = (script_game(seed, house, Habits(false_stalls=0.5), rounds=2) for seed in range(100))
    script = next(script for script in scripts if any(call.type == "foul" for call in script.calls))
    measurements = measurements_of(script, tick=1.0)
    ends = [0, *(index + 1 for index, each in enumerate(measurements) if isinstance(each, Tick))]
    for start, end in pairwise([*ends[::25], len(measurements)]):
        table.follow(measurements[start:end])
        page.evaluate("0")
    calls, names = table.session.game.results.calls, table.session.game.people.seated
    assert {"foul", "round_won"} <= {call.type for call in calls}
    expect(page.locator("#calls .words")).to_have_text([written(call, names) for call in calls[:-121:-1]])
    expect(counts(page)).to_have_count(house.players)
    assert {spoken(call, names) for call in calls} - {None} <= set(page.evaluate("said"))


@pytest.mark.parametrize("width", [340, 1280])
def test_names_stay_text_and_nothing_overflows(page, sit, width):
    name = "<img src=x onerror=alert(1)>WWWWWWWWWWW"
    table = sit(Settings(unseated=(name, "=1+1")))
    page.set_viewport_size({"width": width, "height": 720})
    table.open("7H", "KS")
    table.play("bottom", "2S", 0)
    for view in ("table", "setup"):
        visit(page, table, view)
        expect(page.locator(f"#{view}")).to_contain_text(re.compile(re.escape(name)))
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_page_shows_when_it_records_and_has_a_switch_even_on_a_phone(page, table):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, table)
    switch = page.get_by_role("switch")
    expect(switch).to_have_accessible_name("Video on")
    table.open("7H", "KS")
    expect(switch).to_have_accessible_name("Recording")
    expect(switch).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    switch.click()
    expect(switch).to_have_accessible_name("Video off")
    assert not table.state["filming"]


def test_a_name_that_is_being_typed_as_play_begins_sets_off_no_hotkey(page, table):
    visit(page, table, "setup")
    name = page.get_by_label("Sits at the top", exact=True)
    name.fill("")
    page.keyboard.type("Ma")
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    expect(page.locator("#start")).to_have_text("Back to the game")
    page.keyboard.type("x Flux\nx")
    until(lambda: table.state["players"][1]["name"] == "Max Flux")
    assert table.state["corrections"] == 0


def test_the_first_call_of_a_long_game_can_be_reached_and_corrected(page, table, monkeypatch):
    monkeypatch.setattr("tablecam.web.state.LISTED", 2)
    table.open("7H", "KS")
    for card in ("8S", "9S", "TS", "JS"):
        table.play("bottom", card, 0)
    visit(page, table)
    press(page, "Show 3 earlier calls")
    page.get_by_role("button", name="Correct: Ana played 8♠").click()
    press(page, "Sam", "#correct")
    table.play("top", "QD", 1)
    expect(page.locator("#calls li")).to_contain_text(["Q♦", "J♠", "10♠", "9♠", "Sam played 8♠", "round 1 starts"])


def test_a_tap_on_a_suit_alone_corrects_the_card(page, table):
    visit(page, table)
    table.deal_and_play()
    page.get_by_role("button", name="Correct: Sam played Q♦").click()
    press(page, "clubs", "#correct")
    expect(page.locator("#calls li").first).to_contain_text("Q♣")
    press(page, "ace", "#correct")
    expect(page.locator("#calls li").first).to_contain_text("A♣")


@pytest.mark.parametrize("players", [3, 4])
def test_every_player_and_the_last_call_fit_on_a_phone(page, sit, players):
    names = ("Alexandra", "Mohammed", "Konstantin", "Bernadette")[:players]
    table = sit(Settings(HouseRules(players=players, best_of=1), unseated=names))
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, table)
    for _ in range(2):
        table.gather()
        table.open(*("7H", "KS", "2D", "5C")[:players])
        table.play("bottom", "8S", 0)
        table.post("correct", action="winner", player="bottom")
    table.post("correct", action="undo")
    expect(page.locator("#tally b")).to_have_count(players)
    expect(page.locator("#banner")).to_contain_text("8♠")
    for part in page.locator(".player, #piles .card, #tally b, #banner .title").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_evening_of_spit_keeps_the_rules_of_speed_and_no_option_is_saved(page, sit, home):
    home.mkdir()
    settings_path().write_text("jokers = true\nside_pile = 10\n")
    visit(page, sit(load_settings(doubles=True)), "setup")
    for game in ("spit", "speed"):
        page.locator("[name=game]").select_option(game)
        until(lambda game=game: load_settings().house.game == game)
    assert load_settings().house == HouseRules(jokers=True, side_pile=10)


def test_a_match_ends_with_its_winner_its_photo_finish_its_report_and_a_rematch(page, sit):
    table = sit(load_settings(in_turns=True, names="Ana,Sam,Kim", players=2, best_of=1))
    visit(page, table)
    table.round_won_by("top")
    table.wait(1.5)
    expect(page.get_by_role("heading", name="Sam wins the match")).to_be_visible()
    expect(page.get_by_label("Photo finish")).to_be_visible()
    assert page.get_by_label("Photo finish").evaluate("(video) => video.duration") > 4
    assert page.evaluate("said")[-2:] == ["Sam wins the match", "Kim is next, in place of Ana"]
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Report").click()
    expect(opened.value.locator("#report")).to_contain_text("Sam wins the match")
    opened.value.close()
    press(page, "Rematch")
    expect(page.locator("#banner")).to_contain_text("Ready when you are")
    expect(page.locator("#tally b")).to_have_text(["Ana 0", "Sam 1", "Kim 0"])


def test_any_call_is_saved_as_a_video_and_a_picture_even_with_no_record(page, sit):
    table = sit(options=SessionOptions(demo=True))
    visit(page, table)
    table.deal_and_play()
    table.wait(1)
    page.get_by_role("button", name="Save this moment: round 1 starts").click()
    for link, codec in (("Save the video", "h264"), ("Save a picture", "mjpeg")):
        with page.expect_download() as saved:
            page.get_by_role("link", name=link).click()
        with av.open(str(saved.value.path())) as file:
            assert file.streams.video[0].codec_context.name == codec
    assert "8♠" in table.client.get("/api/report.html").text


@pytest.mark.parametrize(
    ("answer", "rounds"), [("The name was wrong in this match", 1), ("Somebody else: start a new match", 0)]
)
def test_another_name_in_mid_match_is_asked_about(page, table, answer, rounds):
    table.round_won_by("bottom")
    visit(page, table, "setup")
    page.get_by_label("Sits at the bottom", exact=True).fill("Anna")
    page.keyboard.press("Enter")
    press(page, answer)
    until(lambda: table.state["players"][0]["name"] == "Anna")
    assert table.state["players"][0]["rounds"] == rounds


def test_children_get_gentle_words(page, sit):
    table = sit(Settings(HouseRules(children=True), unseated=("Ana", "Sam")))
    visit(page, table)
    table.open("7H", "KS")
    table.play("top", "2C", 0)
    expect(page.locator("#banner .title")).to_have_text("Oops, Sam")
    assert "foul" not in (page.locator("#table").inner_text() + str(page.evaluate("said"))).lower()
