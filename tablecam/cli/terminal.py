"""What a live session prints: its calls as they come, its result, and what to do next."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import segno

from tablecam.calls.schema import Call
from tablecam.calls.words import Names
from tablecam.capture.playback import Playback
from tablecam.cli.output import CallPrinter, abandon, say, show
from tablecam.live.cameras import NoCamera
from tablecam.live.game import LiveGame
from tablecam.live.session import Session
from tablecam.record.log import games_folder
from tablecam.results.rules_played import sought_words
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import _, current, speaking


class Terminal:
    def __init__(self, json: bool) -> None:
        self._printer = CallPrinter(json, {})
        self._language = current().code
        """A call that a page causes is still printed in the terminal's language."""
        self._used_ids = self._highest_id = 0
        self.failed = False

    def call(self, call: Call, names: Names, gentle: bool) -> None:
        self._printer.names, self._printer.gentle = names, gentle
        self._highest_id = max(self._highest_id, call.id + self._used_ids)
        named: dict[str, object] = {"names": dict(names)} if call.type == "round_start" else {}
        if "player" in call.to_json():
            named["name"] = call.player and names.get(call.player, call.player.value)
        with self._printing():
            self._printer.print(replace(call, id=call.id + self._used_ids), **named)

    def warning(self, words: str) -> None:
        say(words)

    def result(self, game: LiveGame) -> None:
        if game.begun:
            with self._printing():
                (say if self._printer.json else show)("\n".join(["", *game.so_far().result]))

    def new_game(self) -> None:
        """Its calls count from the start again, but to a reader of our lines the same id means the same call."""
        self._used_ids = self._highest_id + 1

    @contextmanager
    def _printing(self) -> Iterator[None]:
        """The page and the record do not need standard output. A reader that has left does end the game."""
        with speaking(self._language):
            try:
                yield
            except BrokenPipeError:
                raise
            except OSError as error:
                self.failed = True
                abandon(sys.stdout)
                say(
                    _(
                        "Cannot write to standard output: {cause}. The refereeing goes on, on the page.",
                        cause=cause(error),
                    )
                )


def invite_phone(url: str) -> None:
    drawing = io.StringIO()
    segno.make(url).terminal(drawing, compact=True, border=2)
    say(drawing.getvalue() + _("Scan this code with the phone, which must be on the same Wi-Fi, or type:"))
    say(url)
    say(
        _(
            "The phone will warn that the connection is not private, because this computer made its own certificate. "
            'On an iPhone tap "Show Details", then "visit this website". On Android tap "Advanced", then "Proceed".'
        )
    )
    say(
        _(
            "If the page does not load, let Python through this computer's firewall. "
            "Guest networks often keep devices apart."
        )
    )


def tell_of_loss(session: Session) -> None:
    failure = next(game.recorder.failure for game in session.unsaved if game.recorder.failure)
    say(
        _(
            "The record in {folder} is not complete: {cause}. The calls and corrections since then are lost.",
            folder=games_folder(),
            cause=str(cause(failure)).lower(),
        )
    )


def sign_off(session: Session) -> None:
    game, source, folder = session.game, session.source, session.game.recorder.folder
    if isinstance(source, NoCamera) and not folder:
        return
    if isinstance(source, Playback):
        for warning in source.video.warnings:
            say(str(warning))
    why = "" if game.begun else game.pipeline.table.cause()
    if source.ended and not game.begun:
        raise BadInputError("No game was found in {video}. {cause}", video=source.name, cause=why)
    if folder and not game.begun:
        say(_("No round of {game} was recognised. {cause}", game=sought_words(game.settings), cause=why))
        say(_("The video is kept, to be reviewed with other options:"))
        say(f'tablecam review "{folder}"')
    elif not game.begun:
        say(_("No round was played."))
    elif folder:
        say(_("For a report: {command}", command=f'tablecam review "{folder}" --report game.html'))
    elif session.options.demo:
        say(_("To referee a game of your own: {command}", command="tablecam"))
