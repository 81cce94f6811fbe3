"""Every screen in a made-up language without Latin letters, where a word that bypassed the catalogue stands out."""

import re
import string

import polib
import pytest

from tablecam.locale.messages import messages
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings
from tablecam.words import language
from tests.web.screens import screens

MADE_UP = str.maketrans(string.ascii_letters, "ابتثجحخدذرزسشصضطظعغفقكلمنه" * 2)
NO_WORDS = re.compile(r"tablecam( live --resume)?|Test camera|English|https?://\S+|\S+\.(jpg|mp4)")
"""The product's name, commands, the camera's name, the switch's other language, addresses and files."""
WORDS_ON_THE_PAGE = """() => {
  const elements = [...document.querySelectorAll("title, body :not(script, style)")];
  return elements.flatMap((each) => [
    ...[...each.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["title", "alt", "placeholder", "aria-label"].map((name) => each.getAttribute(name) ?? ""),
    ...["::before", "::after"].flatMap((part) => getComputedStyle(each, part).content.match(/"[^"]*"/g) ?? []),
  ].map((text) => (each.matches("noscript") ? text.replace(/<[^>]*>/g, "") : text)));
}"""


def made_up(english):
    return re.sub(r"\{\w+\}|[A-Za-z]", lambda found: found[0] if found[0][1:] else found[0].translate(MADE_UP), english)


@pytest.fixture
def pseudo_language(tmp_path, monkeypatch):
    """Only the browser asks for it, so words that were made for another reader stand out too."""
    catalogue = polib.POFile()
    catalogue.metadata = {"Language-Team": "مختلقة", "Content-Type": "text/plain; charset=UTF-8"}
    for message in filter(lambda each: each.id, messages()):
        entry = polib.POEntry(msgctxt=message.context, msgid=message.id)
        if message.pluralizable:
            entry.msgid, entry.msgid_plural = message.id
            entry.msgstr_plural = dict(enumerate(map(made_up, message.id)))
        else:
            entry.msgstr = made_up(message.id)
        catalogue.append(entry)
    catalogue.save(str(tmp_path / "qq.po"))
    monkeypatch.setattr(language, "FOLDER", tmp_path)
    return "qq"


def test_no_word_bypasses_the_catalogue(pseudo_language, page, sit, home, tmp_path):
    table = sit(Settings(HouseRules(best_of=1), unseated=("ليلى", "عمر")))
    page.set_extra_http_headers({"Accept-Language": pseudo_language})
    table.client.headers["Accept-Language"] = pseudo_language
    bypassed = {}
    for screen in screens(page, table, home, tmp_path):
        assert page.locator("html").get_attribute("dir") == "rtl", screen
        for text in page.evaluate(WORDS_ON_THE_PAGE):
            if re.search("[A-Za-z]{2}", NO_WORDS.sub("", text)):
                bypassed.setdefault(text.strip(), screen)
    assert not bypassed, "\n".join(f"{screen}: {text}" for text, screen in bypassed.items())
