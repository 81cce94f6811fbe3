"""From frames to calls. `live`, `review` and `demo` all run this."""

from dataclasses import dataclass

from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.measurements import Measurement
from tablecam.referee.referee import Referee
from tablecam.table.view import TableView
from tablecam.table.watcher import Watcher
from tablecam.vision.reader import Reader


@dataclass(frozen=True)
class Step:
    measurement: Measurement
    calls: list[Call]


class Pipeline:
    def __init__(self, referee: Referee, deck: str | None = None) -> None:
        reader = Reader()
        if deck:
            from tablecam.decks.store import reader_for  # only now: it is slow to import, and most games need no deck

            reader = reader_for(deck)
        self.table, self.referee = Watcher(reader), referee

    @property
    def view(self) -> TableView:
        """The piles that the referee takes for the centre, as the picture shows them."""
        layout, seats = self.referee.layout, self.referee.seats or self.referee.seats_of_the_deal
        return self.table.view(layout.piles, layout.sides, seats) if layout else self.table.view((), (), seats)

    def see(self, frame: Frame) -> list[Step]:
        """All that a replay needs of this frame, which is mostly nothing."""
        steps = self._judged(self.table.watch(frame))
        if steps:
            self.table.follow(*self.referee.piles_to_follow)
        return steps

    def miss(self, t: float) -> list[Step]:
        """The camera has sent nothing, and it is now `t`."""
        return self._judged(self.table.miss(t))

    def _judged(self, measurements: list[Measurement]) -> list[Step]:
        steps = [Step(measurement, self.referee.judge(measurement)) for measurement in measurements]
        return steps if len(steps) > 1 or any(step.calls for step in steps) else []
