"""Which calls the page says aloud. Each is said once, however often the referee touches it up."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import count

from tablecam.calls.schema import Call
from tablecam.calls.tones import Tone, tone
from tablecam.calls.words import Names, name_of, spoken
from tablecam.measurements import Trouble
from tablecam.words.language import _

MOST_ANNOUNCEMENTS = 8
"""More than can happen between two states that reach a page."""
NAGGING = 120.0
"""Seconds before a poor picture is mentioned again. One at the very limit comes and goes all the time."""
ALWAYS_SAID = ("round_won", "round_over", "match_won")
SERIALS = count(1)


@dataclass(frozen=True)
class Announcement:
    serial: int
    tone: Tone
    call: Call
    names: Names
    gentle: bool
    retracted: bool = False

    @property
    def words(self) -> str:
        if not self.retracted:
            return spoken(self.call, self.names, self.gentle) or ""
        name = name_of(self.call.player, self.names)
        if tone(self.call) == "foul":
            return _("Sorry, no foul by {name}", name=name)
        return _("Sorry, no win yet for {name}", name=name)


class Announcer:
    def __init__(self) -> None:
        self.items: deque[Announcement] = deque(maxlen=MOST_ANNOUNCEMENTS)
        self._said: dict[int, Call] = {}
        self._nagged = -math.inf
        self._blind = False

    def hear(self, call: Call, names: Names, gentle: bool, by_hand: bool) -> None:
        """People who correct a call need not be buzzed at for it, but a winner is always named or asked for."""
        if call.type == "camera" and not self._worth_saying(call):
            return
        earlier, words = self._said.pop(call.id, None), spoken(call, names)
        if words:
            self._said[call.id] = call
            known = earlier and (tone(earlier), earlier.player) == (tone(call), call.player)
            if not known and (call.type in ALWAYS_SAID or not by_hand):
                self.items.append(Announcement(next(SERIALS), tone(call), call, names, gentle))
        elif earlier and not by_hand and tone(earlier) in ("foul", "win"):
            self.items.append(Announcement(next(SERIALS), "plain", earlier, names, gentle, retracted=True))

    def _worth_saying(self, camera: Call) -> bool:
        was_blind, self._blind = self._blind, camera.reason not in (None, Trouble.POOR)
        if camera.reason == Trouble.POOR and camera.t - self._nagged > NAGGING:
            self._nagged = camera.t
            return True
        return was_blind or self._blind
