"""The short games in `videos/`, with which whole games are refereed where there is no OpenGL.

To film some or all of them again: python -m tests.films [NAME]...
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.script import FAULTLESS, Habits

VIDEOS = Path(__file__).with_name("videos")
QUALITY = 33
"""It keeps them under 6 MB together."""
SMALL = Look((600, 416), rate=15, card=102, noise=0.5, deck=5, index="standard", surface="felt")
ONE_ROUND, LONG_SIDES = HouseRules(best_of=1), HouseRules(best_of=1, side_pile=10)
BRISK = Habits(pace=1.4)
TIDY = Habits(pace=1.3, hovers=0.03, no_slap=0, other_slaps=0)


@dataclass(frozen=True)
class Recipe:
    seed: int
    house: HouseRules = LONG_SIDES
    habits: Habits = BRISK
    look: Look = SMALL
    hardships: str = ""
    rounds: int | None = None
    seconds: float = float("inf")
    handicaps: dict | None = None

    def film(self):
        habits, look = hardened(self.habits, self.look, map(Hardship, self.hardships.split()))
        script = script_game(self.seed, self.house, habits, rounds=self.rounds, handicaps=self.handicaps)
        calls = tuple(call for call in script.calls if call.t < self.seconds)
        return Film(replace(script, calls=calls, duration=min(script.duration, self.seconds)), look)


RECIPES = {
    "opening": Recipe(7, seconds=10),
    "shuffling": Recipe(672, ONE_ROUND, replace(FAULTLESS, idle=4), seconds=14.5),
    "four-players": Recipe(4, replace(ONE_ROUND, players=4), TIDY, replace(SMALL, size=(840, 448))),
    "last-joker": Recipe(417, replace(LONG_SIDES, jokers=True), replace(TIDY, last_joker=1)),
    "spit-slap": Recipe(30, HouseRules("spit"), replace(TIDY, other_slaps=1), rounds=1),
    "spit": Recipe(183, HouseRules("spit"), TIDY),
    "two-handed": Recipe(55, hardships="two-handed crossing clutter"),
    "thrown": Recipe(20, hardships="thrown bent knock"),
    "skin-table": Recipe(45, hardships="skin-table flicker 10-fps"),
    "dead-heats": Recipe(6, hardships="dead-heats straightened sway"),
    "resting": Recipe(31, hardships="resting"),
    "time-trial": Recipe(116, HouseRules(players=1), replace(TIDY, fouls=0.08), handicaps={Seat.BOTTOM: 8}),
    "handicap": Recipe(16, ONE_ROUND, replace(TIDY, fouls=0.08), handicaps={Seat.BOTTOM: 7}),
    "foreign-deck": Recipe(7, ONE_ROUND, look=replace(SMALL, letters=("A", "V", "V", "H"))),
}


def video(name):
    return VIDEOS / f"{name}.mp4"


if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        RECIPES[name].film().save(video(name), QUALITY, "slow", "psnr")
        print(f"{video(name)}: {video(name).stat().st_size // 1000} kB", flush=True)
