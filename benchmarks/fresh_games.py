"""Referee simulated games that nothing was tuned on: each has its own deck, table, rules and hardships.

python benchmarks/fresh_games.py [--games 100] [--processes 2] [--art FOLDER] [--verbose]
"""

import argparse
import functools
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2

from tablecam.art.library import Art, load_art
from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.scoring import Tally
from tablecam.simulate.script import Habits
from tablecam.simulate.trial import referee_film

FIRST_SEED = 300_000
"""Lower seeds have been tuned on, or are in tests."""
CARD = 104
"""Pixels: small, to keep the run cheap, and still inside the camera check's limit."""
HOUSES = {
    HouseRules(best_of=1): 12,
    HouseRules(best_of=1, side_pile=10): 2,
    HouseRules(best_of=1, doubles=True, jokers=True): 2,
    HouseRules(best_of=1, runs=True): 1,
    HouseRules(best_of=1, players=3): 1,
    HouseRules("spit"): 2,
}


@functools.cache
def art_in(folder: Path | None) -> Art:
    return load_art(folder) if folder else Art()


def fresh_film(seed: int, rate: int, art: Art) -> Film:
    """One round, with up to three hardships."""
    dice = random.Random(f"fresh {seed}")
    house = dice.choices(list(HOUSES), list(HOUSES.values()))[0]
    sideways = house.players == 2 and house.game == "speed" and dice.random() < 0.2
    size = (560, 512) if sideways else (720 if house.players > 2 else 640, 432)
    look = Look(size, rate, CARD, tilt=dice.choice([0, dice.uniform(0, 25)]), light=dice.uniform(0.6, 1))
    habits = Habits(pace=dice.uniform(1, 1.6), false_stalls=0.3 if house.game == "speed" else 0.03)
    habits, look = hardened(habits, look, dice.sample(list(Hardship), dice.randint(0, 3)))
    return Film(script_game(seed, house, habits, sideways=sideways, rounds=1), look, art)


def play(seed: int, rate: int, art: Path | None) -> tuple[str, Tally]:
    cv2.setNumThreads(1)
    film = fresh_film(seed, rate, art_in(art))
    return " ".join([str(seed), film.script.house.game, *sorted(film.look.hardships)]), referee_film(film).tally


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
    args = parser.parse_args()
    total, start, seeds = Tally(), time.monotonic(), range(args.first, args.first + args.games)
    with ProcessPoolExecutor(args.processes) as pool:
        for name, tally in pool.map(functools.partial(play, rate=args.rate, art=args.art), seeds):
            print(f"{name}: {words(tally)}", *(tally.misses if args.verbose else ()), sep="\n    ", flush=True)
            total += tally
    print(f"{args.games} games in {time.monotonic() - start:.0f} s: {words(total)}")


if __name__ == "__main__":
    main()
