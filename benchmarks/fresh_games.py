"""Referee simulated games that nothing was tuned on: each has its own people, deck, table, camera and hardships.

python benchmarks/fresh_games.py [--games 100] [--processes 2] [--films FOLDER] [--art FOLDER] [--verbose]
"""

import argparse
import functools
import itertools
import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2

from tablecam.art.library import Art, load_art
from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.scoring import Tally
from tablecam.simulate.script import Habits, Script
from tablecam.simulate.trial import referee_video

FIRST_SEED = 302_000
"""Lower seeds have been tuned on, have had their misses studied, or are in tests."""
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


@functools.cache
def art_in(folder: Path | None) -> Art:
    return load_art(folder) if folder else Art()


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


def play(seed: int, args: argparse.Namespace) -> tuple[str, int, Tally]:
    cv2.setNumThreads(1)
    script, look = fresh_game(seed, args.rate, args.players)
    film = fresh_film(script, look, art_in(args.art))
    path = args.films / f"{seed}-{len(script.seats)}-players-{look.rate}-fps.mp4"
    if not path.with_suffix(".json").exists():
        film.save(path)
    name = " ".join([str(seed), script.house.game, f"{film.look.tilt:.0f}°", *sorted(look.hardships)])
    return name, len(script.seats), referee_video(path).tally


def words(tally: Tally) -> str:
    return (
        f"false accusations {tally.false_accusations}, winners right {tally.rounds_right}/{tally.rounds}, "
        f"false winners {tally.false_winners}, plays right {tally.plays_right}/{tally.plays}, "
        f"fouls caught {tally.fouls_caught}/{tally.fouls}, invented {tally.invented}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first", type=int, default=FIRST_SEED, help="the first seed")
    parser.add_argument("--rate", type=int, default=15, help="frames a second (default 15)")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--art", type=Path, help="draw with the training art, which is prepared in this folder")
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    parser.add_argument("--players", type=int, choices=(2, 3, 4), help="only games of so many")
    parser.add_argument("--films", type=Path, help="keep the films in this folder, and use those that are in it")
    args = parser.parse_args()
    totals, start, seeds = defaultdict(Tally), time.monotonic(), range(args.first, args.first + args.games)
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(args.processes) as pool:
        args.films = args.films or Path(scratch)
        args.films.mkdir(parents=True, exist_ok=True)
        for name, players, tally in pool.map(functools.partial(play, args=args), seeds):
            print(f"{name}: {words(tally)}", *(tally.misses if args.verbose else ()), sep="\n    ", flush=True)
            totals[players] += tally
    for players, total in sorted(totals.items()):
        print(f"{players} players: {words(total)}")
    print(f"{args.games} games in {time.monotonic() - start:.0f} s: {words(sum(totals.values(), Tally()))}")


if __name__ == "__main__":
    main()
