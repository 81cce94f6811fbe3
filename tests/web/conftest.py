import shutil
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.live_table import PATIENCE, ScriptedTable
from tests.served import served

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]  # fmt: skip


@pytest.fixture(scope="module")
def browser_flags():
    return []


@pytest.fixture(scope="module")
def browser(browser_flags):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + browser_flags)


@pytest.fixture
def page(browser):
    """A page on which any script error or breach of the content policy fails the test."""
    errors = []
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        yield page
    assert not errors


@pytest.fixture
def sit(monkeypatch):
    with ExitStack() as tables:
        yield lambda *arguments, **named: tables.enter_context(closing(ScriptedTable(monkeypatch, *arguments, **named)))


@pytest.fixture
def table(sit):
    return sit()


@pytest.fixture
def app():
    with served() as client:
        yield client
