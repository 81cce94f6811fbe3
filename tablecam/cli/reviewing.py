"""What `tablecam review` does with one game, with several, and with `--open`."""

import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from tablecam.capture.video import Video
from tablecam.cli.output import CallPrinter, progress, say, show, table
from tablecam.cli.review_files import Outputs
from tablecam.errors import BadInputError
from tablecam.home import writing
from tablecam.record.game import Game
from tablecam.record.log import Log, Record
from tablecam.record.tones import tone
from tablecam.referee.calls import Call
from tablecam.referee.words import Names, clock
from tablecam.reviewing import reviewed, second_pass
from tablecam.reviewing.plan import Plan, plan
from tablecam.reviewing.viewing import Viewing
from tablecam.settings import Settings

DONE, STOPPED, BAD_INPUT = 0, 1, 2
"""Exit statuses."""


class StoppedError(Exception):
    """Ctrl-C came before the end of the video."""

    def __init__(self, game: Game) -> None:
        self.game = game


class Reviewer:
    def __init__(self, settings: Settings, json: bool, outputs: Outputs, fresh: bool) -> None:
        self._settings = settings
        self._fresh = fresh
        self._json = json
        self._outputs = outputs
        self._tell = say if json else show

    def one(self, source: Path) -> int:
        try:
            game = self._game(source)
        except StoppedError as stopped:
            return self._stopped(stopped.game)
        self._conclude(source, game)
        if not (self._json or "report" in self._outputs.targets):
            say("\nFor a report with pictures and replays, add: --report game.html")
            say("To watch the calls and correct them, use --open.")
        return DONE

    def several(self, sources: list[Path]) -> int:
        games: list[Game] = []
        rows: list[tuple[str, ...]] = [("Video", "Length", "Result", "Rounds won", "Plays", "Fouls", "Unsure")]
        status = DONE
        for source in sources:
            try:
                games.append(game := self._game(source))
                rows.append(_row(source.name, game))
                for note in game.notes:
                    say(f"Warning: {source.name}: {note}")
                self._outputs.write(source, game)
            except BadInputError as error:
                say(f"tablecam: {error}")
                status = BAD_INPUT
                if len(rows) == sources.index(source) + 1:
                    rows.append((source.name, "", "Not reviewed: see above"))
            except StoppedError as stopped:
                rows.append(_row(f"{source.name} (stopped)", stopped.game))
                status = STOPPED
                break
            except KeyboardInterrupt:
                status = STOPPED
                break
        if status != STOPPED:
            self._outputs.write_together(games)
        for line in table(rows):
            self._tell(line)
        if games and status != STOPPED and not (self._json or "report" in self._outputs.targets):
            say("\nFor a report of each game, add: --report FOLDER")
        return status

    def opened(self, source: Path, port: int | None, browser: bool) -> int:
        from tablecam.web.guard import Guard
        from tablecam.web.review import review_app
        from tablecam.web.review_desk import Desk
        from tablecam.web.server import Server, open_browser

        try:
            record = self._record(source)
        except StoppedError as stopped:
            return self._stopped(stopped.game)
        self._conclude(source, before := Game.of(record))
        with progress("A copy for the browser", 1) as done:
            desk = Desk(record, done)
        guard = Guard()
        with suppress(KeyboardInterrupt), Server(review_app(desk, guard), port) as server:
            say(f"\nThe review is at {guard.address(server.url)}")
            say("Corrections are kept as you make them. Ctrl-C ends it.")
            if browser:
                open_browser(guard.ticket(server.url))
            while True:
                time.sleep(1)
        desk.close()
        if (desk.game.calls, desk.game.settings) != (before.calls, before.settings):
            self._outputs.rewrite(source, desk.game)
        if desk.game.folder and "report" not in self._outputs.targets:
            say(f"\nFor the corrected report: tablecam review {_quoted(desk.game.folder)} --report game.html")
        return DONE

    def _game(self, source: Path) -> Game:
        planned = plan(source, self._settings, self._fresh)
        if planned.video and not planned.record:
            return self._watch(source, planned, planned.video).game
        assert planned.record
        if planned.video:
            game, lost = second_pass.preview(planned.record, self._watch(source, planned, planned.video))
            return self._printed(source, planned, game, second_pass.news(lost))
        return self._printed(source, planned, Game.of(replace(planned.record, settings=planned.settings)))

    def _record(self, source: Path) -> Record:
        planned = plan(source, self._settings, self._fresh)
        record, settings, news = planned.record, planned.settings, []
        if planned.video and not record:
            kept = None if self._fresh else reviewed.find(planned.video)
            if not (kept and not kept.edited and replace(settings, camera=None) == kept.settings):
                return reviewed.keep(self._watch(source, planned, planned.video))
            record = kept
        elif planned.video and record:
            record, lost = second_pass.adopt(record, self._watch(source, planned, planned.video))
            news.append(second_pass.news(lost))
        elif record and settings != record.settings:
            with writing(record.folder), Log(record.folder) as log:
                log.settings(settings)
            record = replace(record, settings=settings)
        assert record
        self._printed(source, planned, Game.of(record), *news)
        return record

    def _printed(self, source: Path, planned: Plan, game: Game, *news: str) -> Game:
        self._introduce(source, planned.words(game.house) + news)
        self._print(CallPrinter(self._json, game.names), source, list(game.calls), game.names)
        return game

    def _watch(self, source: Path, planned: Plan, path: Path) -> Viewing:
        """The calls of a second pass are not printed as they come, since corrections may yet change them."""
        printer, introduced = CallPrinter(self._json, {}), False
        with _ctrl_c() as stop, Video(path) as video, progress(path.name, video.duration) as done:
            viewing = Viewing(video, planned.settings, planned.record.marks if planned.record else None)
            for calls in viewing:
                if calls and not planned.record:
                    if not introduced:
                        self._introduce(source, planned.words(viewing.game.house))
                    introduced = True
                    self._print(printer, source, calls, viewing.names)
                if stop.is_set():
                    raise StoppedError(viewing.game)
                done(viewing.t)
        return viewing

    def _introduce(self, source: Path, words: tuple[str, ...]) -> None:
        """It waits for the first call, so that a video with no game gets one message."""
        for line in words:
            say(f"{source.name}: {line}" if self._outputs.several else line)

    def _print(self, printer: CallPrinter, source: Path, calls: list[Call], names: Names) -> None:
        """Of several games people get only the table, and programs get each line's video."""
        printer.names = names
        for call in calls:
            if not self._outputs.several:
                printer.print(call)
            elif self._json:
                printer.print(call, video=str(source))

    def _conclude(self, source: Path, game: Game) -> None:
        for note in game.notes:
            say(f"Warning: {note}")
        if any(call.reason == "mid_round" for call in game.calls):
            say("Warning: The recording starts in mid-round, so the counts are unknown in that round.")
        self._tell("\n".join(["", *game.result]))
        self._outputs.write(source, game)

    def _stopped(self, game: Game) -> int:
        self._tell("\n".join(["", f"Stopped at {clock(game.duration)}. The result so far:", *game.result]))
        if self._outputs.targets:
            say("No file was written.")
        return STOPPED


@contextmanager
def _ctrl_c() -> Iterator[threading.Event]:
    """Ctrl-C only sets this, so that the referee is never caught half-way through a call. A second one ends all."""
    stop = threading.Event()

    def pressed(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = signal.signal(signal.SIGINT, pressed)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, before)


def _row(name: str, game: Game) -> tuple[str, ...]:
    wins = [call.player for call in game.calls if call.type == "round_won"]
    tones = [tone(call) for call in game.calls]
    return (
        name,
        clock(game.duration),
        game.headline,
        ", ".join(f"{game.name(seat)} {wins.count(seat)}" for seat in game.seats),
        str(sum(call.type == "play" for call in game.calls)),
        str(tones.count("foul")),
        str(sum(call.verdict == "unsure" for call in game.calls)),
    )


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(str(path))
