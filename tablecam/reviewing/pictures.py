"""The pictures of one game's page. Each is cut from the video once, however often the page is drawn again."""

import threading
from collections.abc import Hashable

from tablecam.calls.schema import Call
from tablecam.media.proof import Proof
from tablecam.media.report.exhibits import Exhibit, find_exhibits
from tablecam.media.report.finish import PhotoFinish, last_finish, photo_finish
from tablecam.media.report.page import disputed
from tablecam.record.game import RecordedGame


class Pictures:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._exhibits: dict[Hashable, Exhibit] = {}
        self._finish: tuple[Hashable, PhotoFinish] | None = None

    def exhibits(self, game: RecordedGame) -> dict[int, Exhibit]:
        keys = {call: _key(game, call) for call in disputed(game)}
        with self._lock:
            missing = [call for call, key in keys.items() if key not in self._exhibits]
            found = find_exhibits(game, missing, replay=False)
            self._exhibits |= {keys[call]: found[call.id] for call in missing}
            return {call.id: self._exhibits[key] for call, key in keys.items()}

    def finish(self, game: RecordedGame) -> PhotoFinish | None:
        if (moment := last_finish(game)) is None:
            return None
        key = moment, _key(game, moment.call)
        with self._lock:
            if not (self._finish and self._finish[0] == key):
                self._finish = key, photo_finish(game, moment, replay=False)
            return self._finish[1]


def _key(game: RecordedGame, call: Call) -> Hashable:
    """All that decides what is shown of a call. A game that is still being played may have filmed only part of it."""
    proof = Proof.of(call, game.calls)
    return call.pile, proof.before, proof.after, game.video, game.view_at(call.called), min(game.duration, call.t + 5)
