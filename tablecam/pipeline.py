"""From frames to calls. `live`, `review` and `demo` all run this."""

from dataclasses import dataclass

from tablecam.capture.frame import Frame
from tablecam.changes import Change
from tablecam.referee.calls import Call
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.table.watcher import Watcher
from tablecam.vision.reader import Reader


@dataclass(frozen=True)
class Step:
    change: Change
    calls: list[Call]


class Pipeline:
    def __init__(self, house: HouseRules, deck: str | None = None, referee: Referee | None = None) -> None:
        """Give a `referee` that has replayed a record to go on with its match."""
        reader = Reader()
        if deck:
            from tablecam.decks.store import reader_for  # only now: it is slow to import, and most games need no deck

            reader = reader_for(deck)
        self.table = Watcher(house, reader)
        self.referee = referee or Referee(house)

    def see(self, frame: Frame) -> list[Step]:
        return [Step(change, self.referee.judge(change, frame.t)) for change in self.table.watch(frame)]

    def miss(self, t: float) -> list[Step]:
        """The camera has sent nothing, and it is now `t`."""
        return [Step(change, self.referee.judge(change)) for change in self.table.miss(t)]
