"""Sound, voices and the wake lock, behind stand-ins for what other browsers and systems do."""

import json

import pytest
from playwright.sync_api import expect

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
