"""What `tablecam review` shows in the terminal of one game, of several, and with `--open`."""

import json
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import Names, clock
from tablecam.capture.video import Video
from tablecam.cli.output import CallPrinter, progress, say, show, table, warn
from tablecam.record.game import RecordedGame
from tablecam.reviewing.files import Outputs
from tablecam.reviewing.review import Review, ReviewObserver, StoppedError
from tablecam.reviewing.summary import Result
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message, _, isolate, listed

DONE, STOPPED, BAD_INPUT = 0, 1, 2
"""Exit statuses."""


@dataclass(frozen=True)
class Reviewer:
    settings: Settings
    outputs: Outputs
    json: bool
    summary: bool
    fresh: bool
    keep: bool
    joined: Path | None = None
    """The one video that the sources make, which is watched in the first one's place."""

    @property
    def for_people(self) -> bool:
        return not (self.json or self.summary)

    def one(self, source: Path) -> int:
        try:
            game = self._game(source)
        except StoppedError as stopped:
            return self._stopped(stopped.game)
        self._conclude(source, game)
        if self.for_people and "report" not in self.outputs.targets:
            say("\n" + _("For a report with pictures and replays, add: {option}", option="--report game.html"))
            say(_("To watch the calls and correct them, use --open."))
        return DONE

    def several(self, sources: list[Path]) -> int:
        games: list[RecordedGame] = []
        rows: list[tuple[str, ...]] = [
            (_("Video"), _("Length"), _("Result"), _("Rounds won"), _("Plays"), _("Fouls"), _("Unsure"))
        ]
        status = DONE
        for source in sources:
            try:
                games.append(game := self._game(source))
                rows.append(_row(isolate(source.name), game))
                for note in game.notes:
                    warn(f"{isolate(source.name)}: {note}")
                self.outputs.write(source, game)
            except BadInputError as error:
                say(f"tablecam: {error}")
                status = BAD_INPUT
                if len(rows) == sources.index(source) + 1:
                    rows.append((isolate(source.name), "", _("Not reviewed: see above")))
            except StoppedError as stopped:
                rows.append(_row(_("{video} (stopped)", video=source.name), stopped.game))
                status = STOPPED
                break
            except KeyboardInterrupt:
                status = STOPPED
                break
        if status != STOPPED:
            self.outputs.write_together(games)
        self._tell(*table(rows))
        if games and status != STOPPED and self.for_people and "report" not in self.outputs.targets:
            say("\n" + _("For a report of each game, add: {option}", option="--report reports"))
        return status

    def opened(self, source: Path, port: int | None, browser: bool) -> int:
        from tablecam.cli.serving import open_app
        from tablecam.record.log import Record
        from tablecam.reviewing.archive import Archive

        try:
            record = self._review(source).record(gameless=True)
        except StoppedError as stopped:
            return self._stopped(stopped.game)
        before, archive = RecordedGame.of(record), Archive()
        self._summarise(source, before)
        if record.begun:
            self._conclude(source, before)
            say("\n" + _("Corrections are kept as you make them."))
        else:
            say(_("Mark the centre piles on the page, and the video is refereed again."))
        open_app(f"/games/{archive.admit(record.folder)}", port, browser, archive=archive)
        if record.folder.is_dir():
            after = RecordedGame.of(Record.open(record.folder))
            if (after.calls, after.sheet) != (before.calls, before.sheet):
                self.outputs.rewrite(source, after)
            if "report" not in self.outputs.targets:
                command = f"tablecam review {_quoted(record.folder)} --report game.html"
                say("\n".join(["", _("For the corrected report:"), command]))
        return DONE

    def _review(self, source: Path) -> Review:
        return Review(
            self.joined or source,
            self.settings,
            self.fresh,
            TerminalObserver(self, source),
            temporary=bool(self.joined),
        )

    def _game(self, source: Path) -> RecordedGame:
        review = self._review(source)
        if self.keep:
            record = review.record()
            game = RecordedGame.of(record)
            say(_("It is kept as the record {record}.", record=record.folder.name))
        else:
            game = review.game()
        self._summarise(source, game)
        return game

    def _summarise(self, source: Path, game: RecordedGame) -> None:
        if self.summary:
            show(json.dumps({"video": str(source)} | Result.of(game).to_json()))

    def _conclude(self, source: Path, game: RecordedGame) -> None:
        notes = [*game.notes]
        if any(call.reason == "mid_round" for call in game.calls):
            notes.append(_("The recording starts in mid-round, so the counts are unknown in that round."))
        for note in notes:
            warn(note)
        self._tell("", *game.result)
        self.outputs.write(source, game)

    def _stopped(self, game: RecordedGame) -> int:
        self._tell("", _("Stopped at {time}. The result so far:", time=clock(game.duration)), *game.result)
        if self.outputs.targets:
            say(_("No file was written."))
        return STOPPED

    def _tell(self, *lines: str) -> None:
        (show if self.for_people else say)("\n".join(lines))


class TerminalObserver(ReviewObserver):
    def __init__(self, reviewer: Reviewer, source: Path) -> None:
        self._reviewer, self._source = reviewer, source
        self._several = reviewer.outputs.several
        self._printer = CallPrinter(reviewer.json, {})

    def hear(self, words: Sequence[str]) -> None:
        for line in words:
            say(f"{isolate(self._source.name)}: {line}" if self._several else line)

    def no_game(self, why: Message) -> None:
        say(why)

    def see(self, call: Call, names: Names, gentle: bool) -> None:
        """Of several games people get only the table, and programs get each line's video."""
        self._printer.names, self._printer.gentle = names, gentle
        if self._reviewer.summary:
            return
        if not self._several:
            self._printer.print(call)
        elif self._reviewer.json:
            self._printer.print(call, video=str(self._source))

    @contextmanager
    def watching(self, video: Video) -> Iterator[Callable[[float], bool]]:
        with _ctrl_c() as stop, progress(video.path.name, video.duration) as done:

            def go_on(t: float) -> bool:
                done(t)
                return not stop.is_set()

            yield go_on


@contextmanager
def _ctrl_c() -> Iterator[threading.Event]:
    """Ctrl-C only sets this, so that the referee is never caught half-way through a call. A second one ends all."""
    stop = threading.Event()

    def pressed(*_signal: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = signal.signal(signal.SIGINT, pressed)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, before)


def _row(name: str, game: RecordedGame) -> tuple[str, ...]:
    return (
        name,
        clock(game.duration),
        game.headline,
        listed(f"{isolate(each.player)} {each.rounds_won}" for each in game.players),
        str(sum(call.type == "play" for call in game.calls)),
        str(sum(tone(call) == "foul" for call in game.calls)),
        str(sum(call.verdict == "unsure" for call in game.calls)),
    )


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(str(path))
