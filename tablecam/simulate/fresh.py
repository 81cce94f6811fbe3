"""Games with the usual mix of rules, cameras and hardships. Each seed has its own people, deck and table."""

import itertools
import random
from dataclasses import replace
from pathlib import Path

from tablecam.art.library import Art
from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.script import Habits, Script
from tablecam.simulate.truth_file import read_truth

TILTS = ((0, 15), (15, 45), (45, 70))
HOUSES = {
    HouseRules(best_of=1): 12,
    HouseRules(best_of=1, side_pile=10): 2,
    HouseRules(best_of=1, doubles=True, jokers=True): 2,
    HouseRules(best_of=1, runs=True): 1,
    HouseRules(best_of=1, players=3): 1,
    HouseRules(best_of=1, players=4): 1,
    HouseRules("spit"): 2,
}


def fresh_game(seed: int, rate: int, players: int | None) -> tuple[Script, Look]:
    """One round, with up to three hardships."""
    dice = random.Random(f"fresh {seed}")
    houses = {house: weight for house, weight in HOUSES.items() if players in (None, house.players)}
    house = dice.choices(list(houses), list(houses.values()))[0]
    look = Look(rate=rate, tilt=dice.uniform(*dice.choice(TILTS)), light=dice.uniform(0.6, 1))
    habits = Habits(pace=dice.uniform(1, 1.6), false_stalls=0.3 if house.game == "speed" else 0.03)
    habits, look = hardened(habits, look, dice.sample(list(Hardship), dice.randint(0, 3)))
    return script_game(seed, house, habits, rounds=1), look


def fresh_film(script: Script, look: Look, art: Art) -> Film:
    """From any bearing at which it is plain which edge each player has, or a right call could be scored as wrong."""
    dice = random.Random(f"bearing {script.seed}")
    # Some seatings have no such bearing at a slant, so in time the camera rises.
    tilts = (look.tilt * 0.9 ** (attempt // 20) for attempt in itertools.count())
    films = (Film(script, replace(look, tilt=tilt, bearing=dice.uniform(0, 360)), art) for tilt in tilts)
    return next(film for film in films if film.names_are_plain)


def film_name(script: Script, look: Look) -> str:
    return f"{script.seed}-{len(script.seats)}-players-{look.rate}-fps.mp4"


def fresh_film_of(video: Path, art: Art) -> Film:
    """The film that was saved under this name. A seed gives another game where the number of players was asked for."""
    seed, players, _, rate, _ = video.stem.split("-")
    games = (fresh_game(int(seed), int(rate), asked) for asked in (None, int(players)))
    return fresh_film(*next(game for game in games if len(game[0].calls) == len(read_truth(video).calls)), art)
