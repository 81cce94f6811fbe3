"""Runs a live session from the terminal: its servers, its browser and Ctrl-C."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import typer

from tablecam.capture.phone import Phone
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.cli.instance import Access, Instance
from tablecam.cli.output import say
from tablecam.cli.terminal import Terminal, invite_phone, sign_off, tell_of_loss
from tablecam.decks.catalog import without_lost_deck
from tablecam.live.cameras import NoCamera
from tablecam.live.evening import Evening
from tablecam.live.session import Session, SessionOptions
from tablecam.record.log import VIDEO, Record
from tablecam.record.persons import check_names
from tablecam.reviewing.archive import Archive
from tablecam.storage.home import home
from tablecam.storage.settings import Settings, load_settings
from tablecam.web.app import whole_app
from tablecam.web.browser import open_browser
from tablecam.web.guard import Guard
from tablecam.web.phone_link import PhoneLink
from tablecam.web.server import Server
from tablecam.words.language import _

PAGE_WAIT = 10.0
"""Seconds that a browser may take to start, while a video waits so as to be seen from its beginning."""


@dataclass(frozen=True)
class ServeOptions:
    json: bool
    browser: bool
    port: int | None
    address: str | None = None
    path: str = "/play"
    """The page that is opened first."""
    archive: Archive | None = None
    instance: Instance | None = None


def with_stored_deck(settings: Settings) -> Settings:
    settings, notes = without_lost_deck(settings)
    for note in notes:
        say(note)
    return settings


def open_app(
    path: str,
    port: int | None,
    browser: bool,
    settings: Settings | None = None,
    archive: Archive | None = None,
    instance: Instance | None = None,
) -> None:
    """Serve the app from this page until it is quit. No camera is turned on until somebody asks to play."""
    settings = with_stored_deck(settings or load_settings())
    run_session(
        NoCamera(),
        settings,
        ServeOptions(False, browser, port, path=path, archive=archive, instance=instance),
        SessionOptions(),
    )


def run_session(
    source: Source,
    settings: Settings,
    serving: ServeOptions,
    options: SessionOptions,
    earlier: Record | None = None,
    evening: Evening | None = None,
) -> None:
    check_names(settings)
    terminal = Terminal(serving.json)
    session = Session(source, settings, terminal, options, earlier, evening)
    if (video := session.game.recorder.video) and video.name != VIDEO and options.video:
        say(
            _(
                "The record's video is not as tablecam left it, and is left alone. The rest is filmed to {path}.",
                path=video,
            )
        )
    guard = Guard()
    link = PhoneLink(guard, serving.address, serving.port and serving.port + 1)
    # The session closes before the servers, so that the pages are told the result.
    with _stopped_by_signals(session), ExitStack() as servers, closing(session):
        app = whole_app(session, guard, link, servers, serving.archive)
        servers.callback(link.close)
        if isinstance(source, Phone):
            invite_phone(guard.camera_address(link.open(app)))
        else:
            link.reopen(app)
        server = servers.enter_context(Server(app, serving.port))
        if not options.demo or home().exists():  # The demo makes no data folder.
            (serving.instance or servers.enter_context(Instance())).announce(Access(server.port, guard.token))
        # As a placeholder the address could get marks of direction, which would be copied with it.
        say(f"{_('tablecam runs until Quit or Ctrl-C, at this address:')} {guard.address(server.url, serving.path)}")
        opened = (
            serving.browser and not serving.json and open_browser(guard.address(server.url, serving.path, once=True))
        )
        session.run(PAGE_WAIT if opened and isinstance(source, Playback) else 0.0)
    if session.unsaved:
        tell_of_loss(session)
        raise typer.Exit(1)
    sign_off(session)
    if terminal.failed:
        raise typer.Exit(1)


@contextmanager
def _stopped_by_signals(session: Session) -> Iterator[None]:
    """Ctrl-C ends the session between two frames, never in the middle of a call. A second one does not wait."""

    def stop(number: int, _frame: object) -> None:
        session.stopping = True
        signal.signal(number, signal.SIG_DFL)

    earlier = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
