"""`tablecam.live`: the calls of a game as they are made, for Python."""

import math
import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from tablecam.calls.schema import Call
from tablecam.calls.words import Names
from tablecam.capture.choose import PHONE, open_source
from tablecam.capture.frame import Frame
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.live.game import LiveGame
from tablecam.live.session import WAIT
from tablecam.picture import Picture
from tablecam.record.persons import check_names
from tablecam.rules.seats import Seat
from tablecam.storage.settings import load_settings
from tablecam.words.errors import BadInputError

TimedPicture: TypeAlias = tuple[float, Picture] | tuple[Picture, float]
SMALLEST_FRAME = 64
"""Pixels along a frame's shorter side. An array with fewer shows no card, and most likely has its axes mixed up."""


@dataclass(frozen=True)
class LiveCall:
    """A call, with how the game stands after the frame that led to it. Somebody with no name goes by the seat."""

    call: Call
    name: str | None
    """Of the call's player, if it has one."""
    cards_left: dict[str, int | None]
    """In the latest round. None is a count that is not known."""
    rounds_won: dict[str, int]
    """In the latest match."""

    @classmethod
    def of(cls, call: Call, names: Names, game: LiveGame) -> Self:
        match = game.results.matches[-1] if game.results.matches else None
        playing = match.names if match else game.people.names

        def who(seat: Seat) -> str:
            return playing.get(seat, seat.value)

        return cls(
            call,
            call.player and names.get(call.player, call.player.value),
            {who(seat): count for seat, count in game.score.cards_left.items()},
            {who(seat): won for seat, won in match.tally.items()} if match else {},
        )


def live(
    source: int | str | os.PathLike[str] | Iterable[TimedPicture],
    *,
    names: Sequence[str] | Mapping[str, str] | None = None,
    deck: str | None = None,
    config: str | os.PathLike[str] | None = None,
    **rules: bool | int | str | Mapping[str, int],
) -> Generator[LiveCall, None, None]:
    """Referee a camera, a stream's address, a video, or pairs of a time in seconds and a BGR picture.

    The keywords are the options of `tablecam live`, house rules included: `best_of=1`, `doubles=True`,
    `cards={"Ana": 14}`.
    The source is opened when the first call is asked for, and closed with the iterator. No record is kept.
    Raises BadInputError, with the cause, for a bad source or rule.
    """
    settings = load_settings(Path(config) if config else None, names=names, deck=deck, in_turns=True, **rules)
    check_names(settings)
    made: deque[LiveCall] = deque()
    game: LiveGame = LiveGame(settings, lambda call, names, _gentle: made.append(LiveCall.of(call, names, game)))

    def calls() -> Generator[LiveCall, None, None]:
        with ExitStack() as opened:
            for seen in _frames(source, opened):
                if isinstance(seen, Frame):
                    game.see(seen)
                else:
                    game.miss(seen)
                while made:
                    yield made.popleft()
        game.finish()
        yield from made

    return calls()


def _frames(
    wanted: int | str | os.PathLike[str] | Iterable[TimedPicture], opened: ExitStack
) -> Iterator[Frame | float]:
    """Each frame, or the time at which a camera has sent none. A video waits for its reader, and so drops no frame."""
    if not isinstance(wanted, int | str | os.PathLike):
        return _checked(wanted)
    if wanted == PHONE:
        raise BadInputError("A phone needs the page. Use `tablecam live phone --json`.")
    source = opened.enter_context(open_source(str(wanted)))
    return iter(source.video) if isinstance(source, Playback) else _as_they_come(source)


def _as_they_come(source: Source) -> Iterator[Frame | float]:
    while not source.ended:
        yield source.read(WAIT) or source.now()


def _checked(pictures: Iterable[object]) -> Iterator[Frame]:
    latest = -math.inf
    for number, timed in enumerate(pictures, 1):
        match timed:
            case (Real() as t, np.ndarray() as picture) | (np.ndarray() as picture, Real() as t) if _is_bgr(picture):
                if not latest < (seconds := float(t)) < math.inf:
                    raise BadInputError("The time of frame {n} is not later than the one before.", n=number)
                latest = seconds
                yield Frame.of(seconds, picture)
            case _:
                raise BadInputError(
                    "Frame {n} must be a pair of a time in seconds and a picture: "
                    "a uint8 array of height × width × 3, at least {least} pixels each way.",
                    n=number,
                    least=SMALLEST_FRAME,
                )


def _is_bgr(picture: Picture) -> bool:
    return picture.dtype == np.uint8 and picture.shape[2:] == (3,) and min(picture.shape[:2]) >= SMALLEST_FRAME
