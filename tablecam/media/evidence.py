"""The last minute of the piles, from which each call gets its replay and its pictures of before and after."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.media.crop import Strip, jpeg
from tablecam.media.frames import Clip, clearest
from tablecam.media.proof import Proof
from tablecam.picture import Picture
from tablecam.record.stills import pictures
from tablecam.record.video_recorder import LEAST_STEP
from tablecam.table.view import TableView

if TYPE_CHECKING:
    from tablecam.media.moment import Moment

BUFFER_SECONDS = 60.0
"""Seconds. Older replays come from the video."""
BEFORE, AFTER = 1.2, 1.2
"""Seconds of a replay on each side of its call."""
PICTURED = ("play", "flip", "take_back", "foul", "round_won")


@dataclass(frozen=True)
class Snapshot:
    t: float
    jpeg: bytes
    strip: Strip


class _DecodedFrames(Sequence[Frame]):
    """Decodes each snapshot as it is asked for. A photo finish would take 40 MB if all were decoded at once."""

    def __init__(self, shots: list[Snapshot]) -> None:
        self._shots = shots

    def __len__(self) -> int:
        return len(self._shots)

    def __getitem__(self, index: int) -> Frame:  # type: ignore[override]
        return Frame.of(self._shots[index].t, decoded(self._shots[index].jpeg))


def kept_proof(folder: Path | None, call: Call, calls: Sequence[Call]) -> tuple[bytes | None, bytes | None]:
    """The two pictures that prove a call, where a record has them."""
    if folder is None:
        return None, None
    proof = Proof.of(call, calls)
    before, after = pictures(folder, proof.first.id)[0], pictures(folder, proof.last.id)[1]
    return before.read_bytes() if before else None, after.read_bytes() if after else None


class Evidence:
    def __init__(self) -> None:
        self.strip: Strip | None = None
        self._view: TableView | None = None
        self._shots: deque[Snapshot] = deque()
        self._waiting: dict[int, Call] = {}
        self._strips: dict[int, Strip] = {}

    @property
    def newest(self) -> bytes | None:
        return self._shots[-1].jpeg if self._shots and self.strip else None

    def see(self, frame: Frame, view: TableView) -> None:
        if self.strip and self.strip.size != frame.size:
            self.strip = None
        if view.piles and (view != self._view or not self.strip):
            self._view, found = view, Strip.around(view.piles, frame.size)
            self.strip = self.strip if self.strip and self.strip.holds(found) else found
        if self.strip and not (self._shots and frame.t - self._shots[-1].t < LEAST_STEP):
            self._shots.append(_shot(self.strip, frame))
            while frame.t - self._shots[0].t > BUFFER_SECONDS:
                self._shots.popleft()

    def note(self, call: Call) -> None:
        if call.type in PICTURED and call.id not in self._strips and self.strip:
            self._strips[call.id] = self.strip
            self._waiting[call.id] = call

    def ripe(self, now: float) -> list[Call]:
        """The calls whose aftermath has now been seen, each once."""
        ripe = [call for call in self._waiting.values() if call.t + AFTER <= now]
        return [self._waiting.pop(call.id) for call in ripe]

    def shots(self, call: Call) -> list[Snapshot]:
        """The replay of a call, if it is still remembered."""
        return [shot for shot in self._shots if -BEFORE <= shot.t - call.t <= AFTER]

    def clip(self, moment: "Moment", video: Path | None) -> Clip:
        """From memory, or else from the video. Any thread may ask."""
        shots, strip = self._shots.copy(), self._strips.get(moment.call.id, self.strip)
        if shots and moment.start < shots[-1].t - BUFFER_SECONDS and strip and video and video.is_file():
            shown = [shot for each in moment.stretches for shot in _filmed(video, strip, *each)]
        else:
            shown = [shot for shot in shots if any(start <= shot.t <= end for start, end in moment.stretches)]
        return Clip(_DecodedFrames(shown), strip)

    def filmed_shots(self, call: Call, video: Path) -> Iterator[Snapshot]:
        """The replay of an older call. This is slow, and any thread may do it."""
        if strip := self._strips.get(call.id):
            yield from _filmed(video, strip, call.t - BEFORE, call.t + AFTER)


def stills(call: Call, shots: list[Snapshot], calls: Sequence[Call]) -> tuple[Snapshot, Snapshot]:
    """The clearest views of a call's pile before and after it, while no other call changed that pile."""
    proof = Proof.of(replace(call, stalled_at=None), calls)

    def patch(shot: Snapshot) -> Picture:
        picture, spot = decoded(shot.jpeg, cv2.IMREAD_REDUCED_COLOR_4), shot.strip.spot(call.pile)
        return spot.patch(picture) if spot else picture

    return clearest(shots, proof.before, patch), clearest(shots, proof.after, patch)


def _filmed(video: Path, strip: Strip, start: float, end: float) -> Iterator[Snapshot]:
    with Video(video) as film:
        # In a video of another shape the strip would fall on other things than the piles.
        if abs(film.size[0] / film.size[1] - strip.size[0] / strip.size[1]) < 0.01:
            yield from (_shot(strip, frame) for frame in film.between(start, end))


def decoded(picture: bytes, how: int = cv2.IMREAD_COLOR) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(picture, np.uint8), how))


def _shot(strip: Strip, frame: Frame) -> Snapshot:
    return Snapshot(frame.t, jpeg(strip.cut(frame)), strip)
