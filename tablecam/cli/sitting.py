"""Runs a live session from the terminal: its servers, its browser, its printed calls and its ending."""

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

import segno
import typer

from tablecam.capture.camera import find_camera
from tablecam.capture.choose import PHONE
from tablecam.capture.phone import Phone
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.cli.output import CallPrinter, abandon, say, show
from tablecam.decks.shelf import has_deck, lost_deck
from tablecam.errors import BadInputError
from tablecam.live.cameras import NoCamera
from tablecam.live.game import Game
from tablecam.live.session import Options, Session
from tablecam.record.log import VIDEO, Record
from tablecam.record.rules_played import sought_words
from tablecam.referee.calls import Call
from tablecam.referee.words import Names, result
from tablecam.reviewing.archive import Archive
from tablecam.settings import Settings, load_settings
from tablecam.web.app import whole_app
from tablecam.web.guard import Guard
from tablecam.web.phone_link import PhoneLink
from tablecam.web.server import Server, open_browser

PAGE_WAIT = 10.0
"""Seconds that a browser may take to start, while a video waits so as to be seen from its beginning."""
PHONE_STEPS = """\
Scan this code with the phone, which must be on the same Wi-Fi, or type: {url}
The phone will warn that the connection is not private, because the certificate was made just now on this computer.
  iPhone: Show Details, then "visit this website". Android: Advanced, then Proceed.
If the page does not load, let Python through this computer's firewall. Guest networks often keep devices apart."""


@dataclass(frozen=True)
class Serving:
    json: bool
    browser: bool
    port: int | None
    address: str | None = None
    path: str = "/play"
    """The page that is opened first."""
    archive: Archive | None = None


class Terminal:
    def __init__(self, json: bool) -> None:
        self._printer = CallPrinter(json, {})
        self._used_ids = self._highest_id = 0
        self.failed = False

    def call(self, call: Call, names: Names) -> None:
        self._printer.names = names
        self._highest_id = max(self._highest_id, call.id + self._used_ids)
        with self._printing():
            self._printer.print(replace(call, id=call.id + self._used_ids))

    def warning(self, words: str) -> None:
        say(words)

    def result(self, game: Game) -> None:
        if game.begun:
            for line in ["", *result(game.referee.calls, game.referee.score, game.names)]:
                with self._printing():
                    (say if self._printer.json else show)(line)

    def new_game(self) -> None:
        """Its calls count from the start again, but to a reader of our lines the same id means the same call."""
        self._used_ids = self._highest_id + 1

    @contextmanager
    def _printing(self) -> Iterator[None]:
        """The page and the record do not need standard output. A reader that has left does end the game."""
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            self.failed = True
            abandon(sys.stdout)
            say(f"Cannot write to standard output: {error.strerror}. The refereeing goes on, on the page.")


def with_stored_deck(settings: Settings) -> Settings:
    """A deck that is only remembered must not stand in the way of a game once it is deleted."""
    if settings.deck and "deck" not in settings.asked and not has_deck(settings.deck):
        say(lost_deck(settings.deck))
        return replace(settings, deck=None)
    return settings


def resumed(settings: Settings, record: Record) -> Settings:
    """A match keeps its rules, names and deck, and its camera if that is still there."""
    say(f"Going on with the match of {record.started:%d %B, %H:%M}, under its own rules and names.")
    for fault in record.faults:
        say(f"Warning: {fault}")
    if record.source == Phone.name:
        return replace(record.settings, camera=PHONE)
    # The record has only the camera's name. If two bear it, the settings know which one it was.
    named, remembered = find_camera(record.source), find_camera(settings.camera) if settings.camera else None
    by_name = named and not (remembered and remembered.name == named.name)
    return replace(record.settings, camera=record.source if by_name else settings.camera)


def open_app(
    path: str, port: int | None, browser: bool, settings: Settings | None = None, archive: Archive | None = None
) -> None:
    """Serve the app from this page until Ctrl-C. No camera is turned on until somebody asks to play."""
    settings = with_stored_deck(settings or load_settings())
    sit(NoCamera(), settings, Serving(False, browser, port, path=path, archive=archive), Options())


def sit(source: Source, settings: Settings, serving: Serving, options: Options, earlier: Record | None = None) -> None:
    terminal = Terminal(serving.json)
    session = Session(source, settings, terminal, options, earlier)
    if (video := session.game.recorder.video) and video.name != VIDEO and options.video:
        say(f"The record's {VIDEO} is not as tablecam left it, and is left alone. The rest is filmed to {video}.")
    guard = Guard()
    link = PhoneLink(guard, serving.address, serving.port and serving.port + 1)
    # The session closes before the servers, so that the pages are told the result.
    with _stopped_by_signals(session), ExitStack() as servers, closing(session):
        app = whole_app(session, guard, link, servers, serving.archive)
        servers.callback(link.close)
        if isinstance(source, Phone):
            _invite_phone(link.open(app))
        server = servers.enter_context(Server(app, serving.port))
        say(f"tablecam is at {guard.address(server.url, serving.path)} (Ctrl-C stops).")
        opened = serving.browser and not serving.json and open_browser(guard.ticket(server.url, serving.path))
        session.run(PAGE_WAIT if opened and isinstance(source, Playback) else 0.0)
    _sign_off(session)
    if terminal.failed:
        raise typer.Exit(1)


def _sign_off(session: Session) -> None:
    game, source = session.game, session.source
    if isinstance(source, NoCamera):
        return
    if isinstance(source, Playback):
        for warning in source.video.warnings:
            say(warning)
    if source.ended and not game.begun:
        raise BadInputError(f"No game was found in {source.name}. {game.pipeline.table.cause()}")
    if not game.begun and game.recorder.folder:
        say(f"No round of {sought_words(game.settings)} was recognised. {game.pipeline.table.cause()}")
        say("The video is kept, to be reviewed with other options:")
        say(f'tablecam review "{game.recorder.folder}"')
    elif not game.begun:
        say("No round was played.")
    elif game.recorder.folder:
        say(f'For a report: tablecam review "{game.recorder.folder}" --report game.html')
    elif session.options.demo:
        say("To referee a game of your own: tablecam live")


def _invite_phone(url: str) -> None:
    drawing = io.StringIO()
    segno.make(url).terminal(drawing, compact=True, border=2)
    say(drawing.getvalue() + PHONE_STEPS.format(url=url))


@contextmanager
def _stopped_by_signals(session: Session) -> Iterator[None]:
    """Ctrl-C ends the session between two frames, never in the middle of a call. A second one does not wait."""

    def stop(number: int, _: object) -> None:
        session.stopping = True
        signal.signal(number, signal.SIG_DFL)

    earlier = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
