"""A session at the table: the loop on the main thread that takes frames from a source and commands from the pages."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from tablecam.calls.schema import Call, Correction
from tablecam.calls.words import Names
from tablecam.capture.choose import open_source, usual_source
from tablecam.capture.frame import Frame
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.decks.catalog import deck_id, has_deck, lost_deck, name_now
from tablecam.live.broadcast import Broadcast
from tablecam.live.cameras import NoCamera, lasting_name
from tablecam.live.commands import CommandQueue
from tablecam.live.evening import Evening
from tablecam.live.event_host import EventHost
from tablecam.live.game import LiveGame
from tablecam.live.state import GameState, SessionState
from tablecam.record.events import UnconfirmedError
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.record.persons import require_different
from tablecam.record.recorder import Recorder
from tablecam.results.events import Pair
from tablecam.results.people import People
from tablecam.results.results import Results
from tablecam.rules.deal import check_handicaps, handicap_in
from tablecam.rules.seats import Seat
from tablecam.storage import players
from tablecam.storage.settings import Settings, load_settings, remember_cards, save_settings
from tablecam.words.errors import BadInputError
from tablecam.words.language import _

T = TypeVar("T")

WAIT = 0.05
"""Seconds to wait for a frame before turning to the pages' commands."""
REFRESH = 0.25
"""Seconds between looks at what changes without a call, such as the camera check."""
RELOAD = 3.0
"""Seconds for which a page may be away and still count as open."""


class SessionListener(Protocol):
    def call(self, call: Call, names: Names, gentle: bool) -> None: ...

    def warning(self, words: str) -> None: ...

    def result(self, game: LiveGame) -> None: ...

    def new_game(self) -> None: ...


@dataclass(frozen=True)
class SessionOptions:
    video: bool = True
    demo: bool = False
    """Nothing is recorded or remembered."""
    linger: bool = True
    """When a file ends, stay for as long as a page is open."""


class Session:
    """Other threads may read its attributes. To change it, they must pass a function to `ask`."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        listener: SessionListener,
        options: SessionOptions,
        earlier: Record | None = None,
        evening: Evening | None = None,
    ) -> None:
        """It goes on with the `earlier` game, or with the match after it if people had sat down for one."""
        self.source = source
        self.options = options
        self.frame: Frame | None = None
        """The camera's newest, also during a pause."""
        self.paused = False
        self.stopping = False
        """Set it to end `run`. That is safe in a signal handler."""
        self.staying = False
        """Set it to go on after a file has ended, whether or not anybody watches the table."""
        self.unsaved: list[LiveGame] = []
        """The games that have ended, and whose calls are not all on the disk. After `close`, those are lost."""
        self._listener = listener
        self._evening = evening or Evening()
        self._commands = CommandQueue(self._follow_deck, self._publish)
        self._deck_ids: dict[str, str] = {}
        self._warning: str | None = None
        self._published = 0.0
        self._ended = False
        self._event_host: EventHost | None = None
        with self._remembering():
            remember_cards(settings.cards if "cards" in settings.asked else {}, settings.house)
        people = self._evening.people
        self.game = LiveGame(settings, listener.call, None if people else earlier)
        if earlier and not people:
            self.game.resume(earlier, source, options.video)
        else:
            if people:
                self.game.seat(people)
            self._record(options.video)
        if self._evening.event:
            try:
                self._event_host = EventHost(self._evening.event, self._records())
            except BadInputError as error:
                listener.warning(str(error))
        self.broadcast = Broadcast(self._state())
        self._publish()

    def run(self, page_wait: float = 0.0) -> None:
        """Begin when a page is open, or after `page_wait` seconds."""
        deadline = time.monotonic() + page_wait
        while self.broadcast.unwatched_for() and time.monotonic() < deadline and not self.stopping:
            time.sleep(WAIT)
        while not self.stopping:
            self._commands.run_pending()
            wanted = self.staying or self.broadcast.unwatched_for() < RELOAD
            if self._ended and not (self.options.linger and wanted):
                break
            if self._ended or (self.paused and isinstance(self.source, Playback)):
                time.sleep(WAIT)
            else:
                self._watch()
            if time.monotonic() - self._published > REFRESH:
                self._publish()

    def close(self) -> None:
        self.stopping = True
        try:
            self._end()
        finally:
            # A file that has ended is there to be reviewed, so a copy in which no game was found is of no use.
            self._publish()
            self._put_away(self.game, keep=self.game.begun or not self.source.ended)
            for game in self.unsaved:
                game.recorder.close(keep=True)
            self.unsaved = [game for game in self.unsaved if game.recorder.failure]
            self.source.close()
            self.broadcast.close()
            self._commands.close()

    def ask(self, command: Callable[[], T]) -> "Future[T]":
        """Run `command` on the main thread, between two frames."""
        return self._commands.submit(command)

    def pause(self, paused: bool) -> None:
        if isinstance(self.source, Playback):
            self.source.hold()
        elif self.paused and not paused:
            self.game.look_afresh()
        self.paused = paused

    def wake(self) -> None:
        """Turn on last time's camera, or else the first, unless one is on or there is none."""
        if isinstance(self.source, NoCamera):
            try:
                wanted = usual_source(self.game.settings.camera)
            except BadInputError:
                return
            self._look_through(open_source(wanted), wanted)

    def rest(self) -> None:
        """Turn the camera off. The match waits for the next one."""
        self._look_through(NoCamera(), None)

    def use(self, source: Source, wanted: str, remember: bool = True) -> None:
        """Go on with the match through another camera. The demo's match ends instead."""
        self.leave_demo()
        self._look_through(source, wanted)
        if remember:
            self.change(replace(self.game.settings, camera=wanted))

    def leave_demo(self) -> None:
        """Go on to a game of one's own, with the saved settings and no camera yet."""
        if not self.options.demo:
            return
        settings = load_settings()
        if settings.deck and not has_deck(settings.deck):
            settings = replace(settings, deck=None)
        demo, self.game = self.game, LiveGame(settings, self._listener.call)
        demo.recorder.close(keep=False)
        self.options, self._evening = SessionOptions(), Evening()
        self._listener.new_game()
        self.rest()

    def so_far(self) -> RecordedGame:
        """The game, for a report where it has no record. A video that is played gives the pictures."""
        played = replace(self.game.so_far(), title=self.source.name)
        if isinstance(self.source, Playback):
            return replace(played, video=self.source.video.path, views=[(0.0, self.game.view)])
        return played

    def change(self, settings: Settings) -> None:
        """Other rules mean a new game. Between two matches, whoever is next sits down for it."""
        before, match = self.game.settings, self.game.results.latest
        if before.house.time_trial and not (settings.house.time_trial or self.options.demo):
            settings = replace(settings, cards={}, remembered=players.handicaps())
        if (settings.house, settings.find_out) != (before.house, before.find_out):
            people = self.game.next_people(match)
            self._start_over(settings)
            self._remember(before, self.game.settings)
            if people:
                self.game.seat(people)
        else:
            self.game.change(settings)
            self._remember(before, self.game.settings)

    def seat(self, people: People, misnamed: Literal["match", "evening"] | None = None) -> None:
        """Other names or seats for what follows. A newcomer takes over nobody's rounds, and so starts a new match,
        unless the player of that seat was only `misnamed`: in the latest match, or all evening."""
        require_different(people.everybody)
        game = self.game
        before, present, results, dealt = game.settings, game.people, game.results, game.deal.handicaps
        if misnamed:
            rounds = None if misnamed == "evening" else results.latest.rounds if results.latest else ()
            game.put_right(results.respelled(present.replaced_by(people), rounds))
        game.seat(people)
        for seat, cards in dealt.items() if misnamed else ():
            if seat in people.seated and present.seated[seat] not in people.everybody:
                game.set_cards(seat, cards)
        if misnamed == "evening":
            self._evening.respell(present.replaced_by(people), but=self._open_folders)
        if "names" not in before.asked or set(present.everybody) != set(people.everybody):
            self._remember(present.saved_in(before), game.people.saved_in(game.settings))

    def set_cards(self, seat: Seat, cards: int | None) -> None:
        """A handicap for the player of this seat, or none. It is remembered with their name."""
        deal = self.game.deal
        if seat not in self.game.seats:
            raise BadInputError("Nobody sat there in this match. Reload the page.")
        cards = None if cards == deal.house.to_shed else cards
        others = [n for other, n in deal.handicaps.items() if other != seat]
        check_handicaps(deal.house, [*others, cards] if cards else ())
        who = self.game.set_cards(seat, cards)
        with self._remembering():
            remember_cards({} if self.options.demo else {who: cards or deal.house.to_shed}, deal.house)

    def next_match(self) -> None:
        """The winner stays, unless an event says who is next."""
        if not (people := self.game.next_people(self.game.results.latest)):
            raise BadInputError("Nobody is waiting for a seat, or the match is not over.")
        self.rematch()
        self.game.seat(people)

    def host(self, event: str | None, pair: Pair | None = None, sure: bool = False) -> None:
        """Run an event at this table, or none, and seat a pair that is due. Only a `pair` that is asked for breaks
        off a match, and only if the caller is `sure`."""
        if event is None:
            self._event_host = None
            return
        self.leave_demo()
        if self.game.settings.house.players != 2:
            raise BadInputError("An event is played in pairs. Set this table up for two players first.")
        event_host = EventHost(event, self._records())
        if pair and not event_host.draw.is_due(event_host.draw.event.pair_of(pair)):
            raise BadInputError("{one} and {other} are not due to play.", one=pair[0], other=pair[1])
        if pair and self.game.in_a_match and not sure:
            raise UnconfirmedError("This match is not over. Its rounds are kept, and the match counts for nobody.")
        self._event_host = event_host
        if pair or not self.game.in_a_match:
            self._call_up(event_host.draw.event.pair_of(pair) if pair else event_host.called_up(self.game.people))

    def rematch(self) -> None:
        """A new match for those who are seated. A round in play is given up, and a file starts again."""
        if isinstance(self.source, Playback) or self.game.score.playing or not self.game.under_way:
            self._start_over(self.game.settings)
        else:
            self.game.call_for_a_match()

    def end_evening(self, record: str | None = None) -> None:
        """Closes the record, so that it can be changed or deleted. The camera goes off, and the tally starts anew."""
        old, folder = self.game, self.game.recorder.folder
        if record is not None and record != (folder and folder.name):
            raise BadInputError("That game is being played in another tablecam. End it there.")
        self._end()
        self._put_away(old, keep=True)
        self._listener.new_game()
        self._follow_event()
        self._event_host = None
        self._evening.end()
        self.game = LiveGame(People(old.people.seated).within(old.settings), self._listener.call)
        self.game.recorder.switch(old.recorder.wanted)
        self.rest()
        self.game.pass_over_cards_of(old)

    def correct(self, correction: Correction, revising: bool = False) -> None:
        """A house rule or a handicap that it sets, or that an undo takes away again, is remembered too."""
        game, before = self.game, self.game.settings
        answer = game.corrections[-1] if correction.action == "undo" and game.corrections else correction
        game.correct(correction, revising)
        self._remember(before, game.settings)
        played = game.results.round_at(answer.t)
        for seat in handicap_in(answer.option or ""):
            if played and played.names == game.people.names:
                self.set_cards(seat, played.dealt.get(seat))

    def _start_over(self, settings: Settings) -> None:
        """With a new referee and a new record. A file starts again from its beginning."""
        old, new = self.game, LiveGame(settings, self._listener.call)
        source = Playback(self.source.video.path) if isinstance(self.source, Playback) else self.source
        same_video = source is self.source and old.recorder.recording and not old.under_way
        if old.under_way:
            self._end()
        if not same_video:
            self._put_away(old, keep=old.under_way)
        self._listener.new_game()
        if source is self.source:
            new.pass_over_cards_of(old)
        else:
            self.source.close()
            self._evening.records.clear()
        self.game, self.source, self.paused, self._ended = new, source, False, False
        if same_video:
            new.take_over(old, source)
        else:
            self._record(old.recorder.wanted)
        if old.settings.house.players == settings.house.players:
            new.set_table_as(old)

    def _call_up(self, pair: Pair | None) -> None:
        if pair:
            people = self.game.people.given_to(pair)
            if self.game.under_way and self.game.results.latest:
                self.rematch()
            self.game.seat(people)

    def _records(self) -> dict[str, Results]:
        """The results of the evening's games. One that the disk has not taken yet goes by its id."""
        held = (*self.unsaved, self.game)
        own = {game.recorder.folder.name if game.recorder.folder else game.id: game.results for game in held}
        return self._evening.played(but=self._open_folders) | own

    def _follow_event(self) -> None:
        if event_host := self._event_host:
            counted, failure = event_host.counts_for(self.game.people), event_host.failure
            self._event_host = event_host if event_host.follow(self._records()) else None
            if event_host.failure and not failure:
                self._listener.warning(str(event_host.failure))
            match = self.game.results.latest
            # Their match was settled without the camera. A finish stays on show, and a round in play goes on.
            idle = not (self.game.score.playing or (match and match.decided) or self._ended)
            if counted and idle and not event_host.counts_for(self.game.people):
                self._call_up(event_host.called_up(self.game.people))
        self._evening.event = self._event_host.name if self._event_host else None
        self.game.called_up = self._event_host.called_up(self.game.people) if self._event_host else None

    def _put_away(self, game: LiveGame, keep: bool) -> None:
        """One whose calls the disk has not taken yet stays open, to be tried again."""
        game.recorder.stop_filming()
        game.recorder.retry()
        if game.recorder.failure and game.begun and keep:
            self.unsaved.append(game)
        else:
            game.recorder.close(keep)

    def _save_what_is_held(self) -> None:
        self.game.recorder.retry()
        held, self.unsaved = self.unsaved, []
        for game in held:
            self._put_away(game, keep=True)
            if game.recorder.folder and game.recorder.folder.name not in self._evening.records:
                self._evening.records.append(game.recorder.folder.name)

    @property
    def _recorder(self) -> Recorder:
        """That of the oldest game which is not all on the disk, or else of the present one."""
        return [*self.unsaved, self.game][0].recorder

    @property
    def _open_folders(self) -> list[Path | None]:
        return [game.recorder.folder for game in (self.game, *self.unsaved)]

    def _look_through(self, source: Source, wanted: str | None) -> None:
        self.source.close()
        self.source, self.frame, self.paused, self._ended = source, None, False, False
        self._evening.camera = wanted and lasting_name(source, wanted)
        self.game.look_afresh(moved=True)
        if not (self.game.recorder.recording or self.game.begun):
            self._record(self.game.recorder.wanted)

    def _remember(self, before: Settings, after: Settings) -> None:
        if not self.options.demo:
            with self._remembering():
                save_settings(after, before)

    @contextmanager
    def _remembering(self) -> Iterator[None]:
        """A file that cannot be written does not stop the game."""
        try:
            yield
        except BadInputError as error:
            self._listener.warning(_("The settings are not remembered. {cause}", cause=error))

    def _record(self, video: bool) -> None:
        if isinstance(self.source, NoCamera):
            self.game.recorder.switch(video)
        elif not self.options.demo:
            self.game.record(self.source, video)

    def _watch(self) -> None:
        if frame := self.source.read(WAIT):
            self.frame = frame
            if not self.paused:
                if self.game.see(frame):
                    self._publish()
                self.game.keep()
        elif self.source.ended:
            self._end()
            self._publish()
        elif not self.paused and self.game.miss(self.source.now()):
            self._publish()

    def _end(self) -> None:
        if not self._ended:
            self._ended = True
            self.game.finish()
            self._listener.result(self.game)

    def _follow_deck(self) -> None:
        """Another tablecam may have renamed or deleted it, and most commands load it again."""
        if (deck := self.game.settings.deck) and not has_deck(deck):
            self.game.change(replace(self.game.settings, deck=name_now(self._deck_ids.get(deck, deck), deck)))
            if not self.game.settings.deck:
                self._listener.warning(str(lost_deck(deck)))

    def _publish(self) -> None:
        self._published = time.monotonic()
        if (deck := self.game.settings.deck) and has_deck(deck):
            self._deck_ids[deck] = deck_id(deck)
        self._save_what_is_held()
        if (warning := self._recorder.warning) and warning != self._warning:
            self._listener.warning(warning)
        self._warning = warning
        self._follow_event()
        game = self.game
        with suppress(BadInputError):  # The recorder is the one that tells of a failing disk.
            self._evening.note(game.recorder.folder if game.begun else None, game.people)
        self.broadcast.publish(self._state())

    def _state(self) -> SessionState:
        source, game = self.source, self.game
        earlier = [
            *self._evening.played(but=self._open_folders).items(),
            *((None, old.results) for old in self.unsaved),
        ]
        return SessionState(
            GameState.of(game, earlier),
            source.name,
            type(source).__name__.lower(),
            self.options.demo,
            self.paused,
            self._ended,
            self.stopping,
            self._recorder,
            self._warning,
            self._event_host.draw if self._event_host else None,
        )
