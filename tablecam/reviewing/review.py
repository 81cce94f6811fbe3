"""From a video or a record to the game that it shows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from tablecam.calls.schema import Call
from tablecam.calls.words import Names
from tablecam.capture.video import Video
from tablecam.record.game import RecordedGame
from tablecam.record.log import VIDEO, Record
from tablecam.record.scorekeeper import Scorekeeper
from tablecam.record.writer import Log
from tablecam.results.people import Lineup
from tablecam.results.scoresheet import Scoresheet
from tablecam.reviewing import second_pass, video_records
from tablecam.reviewing.plan import Plan, plan
from tablecam.reviewing.video_pass import NoGameError, VideoPass
from tablecam.storage.home import writing
from tablecam.storage.settings import Settings, remember_cards
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message, _, all_of


class StoppedError(Exception):
    """The observer stopped the review before the end of the video."""

    def __init__(self, game: RecordedGame) -> None:
        self.game = game


class ReviewObserver:
    """Follows a review. This one takes no notice."""

    def hear(self, words: Sequence[str]) -> None:
        """What the review goes by. It comes with the first call, so that a video with no game gets one message."""

    def no_game(self, why: Message) -> None:
        """The video gets a record all the same."""

    def keep_names(self, names: Sequence[str]) -> None:
        """The video has a record with these names, and they stay."""

    def see(self, call: Call, names: Names, gentle: bool) -> None: ...

    @contextmanager
    def watching(self, video: Video) -> Iterator[Callable[[float], bool]]:
        """The function is told each frame's time, and answers whether to go on."""
        yield lambda t: True


@dataclass(frozen=True)
class Review:
    source: Path
    settings: Settings
    fresh: bool = False
    observer: ReviewObserver = field(default_factory=ReviewObserver)
    renaming: bool = True
    """Whether names that are given replace those which the video's record has."""
    temporary: bool = False
    """The video is a copy of tablecam's own, which a record that needs it takes over."""

    def game(self) -> RecordedGame:
        """Nothing is kept or changed."""
        planned = plan(self.source, self.settings, self.fresh)
        if planned.video and not planned.record:
            return self._watch(planned, planned.video).game
        assert planned.record
        if planned.video:
            game, lost = second_pass.preview(planned.record, self._watch(planned, planned.video))
            return self._told(planned, game, str(second_pass.news(lost)))
        return self._told(planned, RecordedGame.of(replace(planned.record, sheet=planned.sheet)))

    def record(self, title: str | None = None, gameless: bool = False) -> Record:
        """The game's one record, which is begun if there is none.

        If `gameless`, a video in which no game is found gets one too, so that its piles can be marked.
        """
        record = self._record(title, gameless)
        if "cards" in self.settings.asked:
            remember_cards(self.settings.cards, self.settings.house)
        if self.temporary and record.video == self.source.resolve():
            with writing(record.folder):
                self.source.replace(record.folder / VIDEO)
            return Record.open(record.folder)
        return record

    def _record(self, title: str | None, gameless: bool) -> Record:
        planned = plan(self.source, self.settings, self.fresh, keeping=True)
        if planned.video and not planned.record:
            return video_records.keep(self._watch(planned, planned.video, gameless), title)
        assert planned.record
        record, news = planned.record, []
        had = [*dict.fromkeys(name for played in record.results.rounds for name in played.names.values())]
        renamed = _names(planned.sheet) != _names(record.sheet)
        if renamed and had and not self.renaming:
            planned, renamed = replace(planned, sheet=replace(planned.sheet, seatings=record.sheet.seatings)), False
            self.observer.keep_names(had)
        if renamed and record.results.people_changed:
            raise BadInputError(
                "The players changed during this game, so --names cannot stand for all of it. "
                "Put a name right on its page."
            )
        if renamed and had:
            news.append(_("The record had the names {names}. They are replaced.", names=all_of(had)))
        if planned.video:
            record, lost = second_pass.adopt(record, self._watch(planned, planned.video, gameless))
            news.append(str(second_pass.news(lost)))
        elif renamed:
            with writing(record.folder), Log(record.folder) as log:
                keeper = Scorekeeper.of(log, Record.open(record.folder))
                keeper.change(replace(keeper.results.sheet.seated(planned.sheet.seatings[-1]), edited=True), record.end)
        if self.source.is_file() and not record.live and not Record.open(record.folder).video:
            with writing(record.folder), Log(record.folder) as log:
                log.video_moved(self.source)
        record = Record.open(record.folder)
        self._told(planned, RecordedGame.of(record), *news)
        return record

    def _told(self, planned: Plan, game: RecordedGame, *news: str) -> RecordedGame:
        self.observer.hear(planned.words(game.house) + news)
        for call in game.calls:
            self.observer.see(call, game.results.names_at(call.t), game.settings.house.children)
        return game

    def _watch(self, planned: Plan, path: Path, gameless: bool = False) -> VideoPass:
        """The calls of a second pass are not told as they come, since corrections may yet change them."""
        introduced = False
        with Video(path) as video, self.observer.watching(video) as go_on:
            video_pass = VideoPass(
                video, planned.settings, planned.record.marks if planned.record else None, planned.sheet
            )
            try:
                for calls in video_pass:
                    if calls and not planned.record:
                        if not introduced:
                            self.observer.hear(planned.words(video_pass.game.house))
                        introduced = True
                        for call in calls:
                            self.observer.see(
                                call, video_pass.results.names_at(call.t), planned.settings.house.children
                            )
                    if not go_on(video_pass.t):
                        raise StoppedError(video_pass.game)
            except NoGameError as error:
                if not gameless or (planned.record and planned.record.begun):
                    raise
                self.observer.no_game(error.message)
        return video_pass


def _names(sheet: Scoresheet) -> list[Lineup]:
    return [replace(each, cards={}) for each in sheet.seatings]
