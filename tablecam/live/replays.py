"""The pictures of a live game's calls. Any thread but the main one may ask for them."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tablecam.calls.schema import Call
from tablecam.live.session import WAIT, Session
from tablecam.media.evidence import Snapshot, stills
from tablecam.media.frames import Clip
from tablecam.media.moment import Moment
from tablecam.record.stills import pictures
from tablecam.words.errors import BadInputError


@dataclass(frozen=True)
class CallPictures:
    call: Call
    before: bytes
    after: bytes
    shots: list[Snapshot]
    """None are left of an old call that was not filmed."""


def pictures_of(session: Session, call_id: int) -> CallPictures:
    game = session.game
    calls = session.ask(lambda: game.results.calls).result()
    call = _standing(calls, call_id)
    shots = session.ask(lambda: game.evidence.shots(call)).result()
    folder, video = game.recorder.folder, game.recorder.video
    if video and not shots:
        with suppress(BadInputError):
            shots = list(game.evidence.filmed_shots(call, video))
    if shots:
        before, after = (shot.jpeg for shot in stills(call, shots, calls))
    elif folder and len(kept := [path for path in pictures(folder, call_id) if path]) == 2:
        before, after = (path.read_bytes() for path in kept)
    else:
        raise BadInputError("There are no pictures of that call.")
    return CallPictures(call, before, after, shots)


def moment_of(session: Session, call_id: int) -> tuple[Moment, Clip]:
    """A call that has only just been made waits for its aftermath."""
    game, state = session.game, session.broadcast.state.game
    call = _standing(state.results.calls, call_id)
    moment = Moment.of(call, state.results.calls, state.results.names_at(call.t), state.house.children)
    deadline = time.monotonic() + moment.end - game.t
    while game.t < moment.end and time.monotonic() < deadline:
        time.sleep(WAIT)
    return moment, game.evidence.clip(moment, game.recorder.video)


def _standing(calls: Sequence[Call], call_id: int) -> Call:
    for call in calls:
        if call.id == call_id:
            return call
    raise BadInputError("That call has been withdrawn.")
