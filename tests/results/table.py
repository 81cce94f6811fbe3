"""A live session with no server and no thread of its own, so that a test can play many evenings."""

from tablecam.live.session import Session, SessionOptions
from tablecam.measurements import TOWARDS, Slap
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.simulate.perfect import STRONG
from tablecam.web.state import rounds_json, table_json
from tests.live_table import Camera, Heard, ScriptedTable, Table

SHORT = HouseRules(side_pile=20)
"""Five cards each, so that a round which is dealt again after three each was not abandoned."""


class Unserved(Table):
    def __init__(self, settings, earlier=None, evening=None):
        self.heard, self.camera = Heard(), Camera()
        self.session = Session(self.camera, settings, self.heard, SessionOptions(video=False), earlier, evening)

    def close(self):
        self.session.close()

    @property
    def state(self):
        self.session._publish()
        return table_json(self.session.broadcast.state)

    @property
    def matches(self):
        self.session._publish()
        return rounds_json(self.session.broadcast.state.game)

    def show(self, frames):
        for frame in frames:
            if self.session.game.see(frame):
                self.session._publish()


class QuickTable(ScriptedTable, Unserved):
    pass


def play_an_unclear_round(table):
    """Under `SHORT`, both are left with two cards."""
    table.gather()
    table.open("7H", "KS")
    for step in (1, 2, 3):
        table.play("bottom", Card(7 + step, "S").code, 0, after=0.5)
        table.play("top", Card(step, "D").code, 1, after=0.5)
    table.wait(0.25)


def go_out(table, seat, cards, pace=0.75, foul=False):
    """In a new deal, one player lays so many cards, `pace` seconds apart, and slaps. A `foul` is left standing."""
    table.gather()
    table.open("AH", "KS")
    for step in range(1, cards + 1):
        table.wait(pace - 0.25)
        card = Card((step + 5 * foul) % 13 + 1).code
        table.tell(lambda t, card=card: table._lay(table._places[0], t, card, bearing=STRONG * TOWARDS[seat]))
    table.wait(0.25)
    table.tell(lambda t: [Slap(next(table._teller.ids), table._places[0], t, 0.9, STRONG * TOWARDS[seat])])
    table.wait(4)
