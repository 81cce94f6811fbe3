"""Sound, voices and the wake lock, behind stand-ins for what other browsers and systems do."""

import json
from typing import get_args

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from tablecam.calls.recordings import Recording, recording_for
from tablecam.calls.schema import Call
from tablecam.rules.seats import Seat
from tablecam.web.server import STATIC
from tests.live_table import until

# Playwright's own scripts count as gestures, so activation is kept here as the HTML standard defines it.
ACTIVATION = """
    const activation = { isActive: false };
    Object.defineProperty(navigator, "userActivation", { value: activation });
    const idle = ["Alt", "Control", "Meta", "Shift", "Escape"];
    addEventListener("keydown", (event) => (activation.isActive ||= !idle.includes(event.key)), true);
    addEventListener("pointerdown", () => (activation.isActive = true), true);
"""
AUTOPLAY = """
    let running = false;
    Object.defineProperty(AudioContext.prototype, "state", { get: () => (running ? "running" : "suspended") });
    AudioContext.prototype.resume = async () => (running ||= activation.isActive);
"""
# WebKit's WakeLock.cpp: a lock is granted during a gesture, and ever after one has been.
SAFARI_LOCK = """
    window.locks = { refused: 0, granted: 0 };
    navigator.wakeLock.request = async () => {
        if (activation.isActive || locks.granted) return (locks.granted += 1), { released: false };
        locks.refused += 1;
        throw new DOMException("Permission was denied", "NotAllowedError");
    };
"""
VOICES = """
    window.voices = %s;
    window.speakers = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => voices;
    speechSynthesis.speak = (utterance) => utterance.text && speakers.push(utterance.voice.name);
"""


def voice(uri, lang="en-US", local=True):
    """Safari calls every voice the default."""
    return {"name": uri.rpartition(".")[2], "voiceURI": uri, "lang": lang, "localService": local, "default": True}


SAMANTHA = voice("com.apple.voice.compact.en-US.Samantha")


def visit(page, table, *scripts):
    page.add_init_script("".join(scripts))
    page.goto(f"{table.address}#table")
    expect(page.locator("#table")).to_be_visible()


def test_releasing_alt_does_not_pass_for_the_tap_that_turns_sound_on(page, table):
    visit(page, table, ACTIVATION, AUTOPLAY)
    page.keyboard.press("Alt")
    page.get_by_role("button", name="Turn sound on").click()
    expect(page.get_by_role("button", name="Sound", exact=True)).to_be_visible()


def test_the_live_page_asks_again_for_the_wake_lock_at_the_first_tap(page, table):
    visit(page, table, ACTIVATION, SAFARI_LOCK)
    assert page.evaluate("locks") == {"refused": 1, "granted": 0}
    for _ in range(2):
        page.locator("#banner").click()
    assert page.evaluate("locks") == {"refused": 1, "granted": 1}


def test_no_novelty_voice_calls_the_game(page, table):
    novelties = [voice(f"com.apple.speech.synthesis.voice.{name}") for name in ("Albert", "BadNews", "Zarvox")]
    others = [voice("com.apple.eloquence.en-US.Eddy"), voice("com.apple.voice.compact.it-IT.Alice", "it-IT")]
    visit(page, table, VOICES % json.dumps([*novelties, *others, SAMANTHA]))
    page.locator("#banner").click()
    table.open("7H", "KS")
    table.play("top", "2C", 0)
    table.wait(2)
    assert set(until(lambda: page.evaluate("speakers"))) == {"Samantha"}


@pytest.mark.parametrize("voices", [[], [voice("Google US English", local=False)]], ids=["none", "only online"])
def test_a_browser_with_no_voice_says_so_until_it_finds_one(page, table, voices):
    visit(page, table, VOICES % json.dumps(voices))
    expect(page.locator("#notices")).to_contain_text("no voice")
    page.evaluate("(one) => { voices.push(one); speechSynthesis.dispatchEvent(new Event('voiceschanged')); }", SAMANTHA)
    expect(page.locator("#notices")).not_to_contain_text("no voice")


PLAYED = """
    window.played = [];
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...when) {
        played.push([this.buffer.duration, this.context.state]);
        start.apply(this, when);
    };
"""
BROKEN_VOICE = "speechSynthesis.speak = (utterance) => setTimeout(() => utterance.onerror?.());"
# WebKit's SpeechSynthesis.cpp: `cancel` empties the queue, and the platform's late answer removes whatever is first.
OLD_SAFARI = """
    window.queue = [];
    Object.defineProperty(speechSynthesis, "speaking", { get: () => queue.length > 0 });
    speechSynthesis.speak = (utterance) => utterance.text && queue.push(utterance.text);
    const answer = () => (queue.shift(), (window.answered = true));
    speechSynthesis.cancel = () => queue.splice(0).length && setTimeout(answer, 50);
"""


def samples(code, name):
    with av.open(str(STATIC / "calls" / code / f"{name}.mp3")) as file:
        frames = list(file.decode(audio=0))
    return np.hstack([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate


def foul(table):
    table.open("7H", "KS")
    table.play("top", "2C", 0)
    table.wait(2)


@pytest.mark.parametrize(("code", "voices"), [("en", []), ("ar", []), ("en", [SAMANTHA])], ids=["en", "ar", "broken"])
def test_with_no_voice_that_works_a_foul_plays_its_recording(page, table, code, voices):
    page.set_extra_http_headers({"Accept-Language": code})
    fetched = []
    page.on("request", lambda request: request.url.endswith(".mp3") and fetched.append(request.url))
    visit(page, table, VOICES % json.dumps(voices), BROKEN_VOICE, PLAYED)
    page.locator("#banner").click()
    foul(table)
    sound, rate = samples(code, "foul")
    assert until(lambda: page.evaluate("played")) == [[pytest.approx(len(sound) / rate, abs=0.06), "running"]]
    assert set(fetched) == {f"{table.url}/static/calls/{code}/foul.mp3"}


def test_every_recording_is_there_short_and_loud_in_both_languages():
    for code in ("en", "ar"):
        for name in get_args(Recording):
            sound, rate = samples(code, name)
            assert 0.4 < len(sound) / rate < 4, (code, name)
            assert np.abs(sound).max() > 0.5, (code, name)
    assert sum(path.stat().st_size for path in STATIC.glob("calls/*/*")) < 2_000_000


@pytest.mark.parametrize(
    ("kind", "fields", "recording"),
    [
        ("play", {"verdict": "illegal", "reason": "beaten"}, "race"),
        ("stall", {}, "stall"),
        ("stall", {"reason": "no_side_piles"}, "shuffle"),
        ("hint", {}, "question"),
        ("round_won", {"player": Seat.TOP}, "win"),
        ("match_won", {"player": Seat.TOP}, "match"),
        ("match_won", {}, "tie"),
        ("camera", {}, None),
    ],
)
def test_a_recording_never_says_something_else_than_its_call(kind, fields, recording):
    assert recording_for(Call(1, kind, 0, 0, **fields)) == recording


def test_safari_does_not_drop_a_call_that_interrupts_another(page, table):
    visit(page, table, VOICES % json.dumps([SAMANTHA]), OLD_SAFARI, PLAYED)
    page.locator("#banner").click()
    page.evaluate("queue.push('an earlier call')")
    foul(table)
    until(lambda: page.evaluate("window.answered"))
    assert until(lambda: page.evaluate("queue")) == ["Foul, Sam: two on seven"]
    assert page.evaluate("played") == []
