"""What the watcher measured of a film, stored with its truth, so that the referee is fitted and tested in seconds."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tablecam.calls.schema import Call
from tablecam.capture.video import Video
from tablecam.measurements import Measurement, Tick
from tablecam.pipeline import Pipeline
from tablecam.referee import serialisation
from tablecam.referee.referee import Referee
from tablecam.simulate.perfect import ticked
from tablecam.simulate.truth_file import Truth, truth_of
from tablecam.storage.settings import Settings

MEASURED_SUFFIX = ".json.xz"
TICK = 1 / 15


@dataclass(frozen=True)
class Measured:
    truth: Truth
    timed: list[tuple[float, Measurement]]
    """Each measurement, with the time at which the watcher sent it."""
    duration: float

    @classmethod
    def read(cls, path: Path) -> Self:
        stored = json.loads(lzma.decompress(path.read_bytes()))
        timed = [
            (t, each) for t, line in stored["told"] if isinstance(each := serialisation.from_json(line), Measurement)
        ]
        return cls(truth_of(stored["truth"]), timed, stored["duration"])

    def refereed(self) -> tuple[Referee, list[Call]]:
        """The referee after the whole game, and every line that it gave."""
        referee = Referee(self.truth.house, Settings(self.truth.house).find_out)
        lines = [line for each in ticked(self.timed, self.duration, TICK) for line in referee.judge(each)]
        return referee, lines + referee.finish(self.duration)


def measure(video: Path, folder: Path) -> Path:
    """Watch a film that has its truth beside it, and store what was measured in the folder."""
    truth = json.loads(video.with_suffix(".json").read_text(encoding="utf-8"))
    house = truth_of(truth).house
    pipeline, timed, t = Pipeline(Referee(house, Settings(house).find_out)), [], 0.0
    with Video(video) as frames:
        for frame in frames.at_full_speed(pipeline.table.prepare):
            t, steps = frame.t, pipeline.see(frame)
            timed += [
                (t, serialisation.to_json(step.measurement)) for step in steps if not isinstance(step.measurement, Tick)
            ]
    path = folder / f"{video.stem}{MEASURED_SUFFIX}"
    path.write_bytes(lzma.compress(json.dumps({"truth": truth, "duration": t, "told": timed}).encode()))
    return path
