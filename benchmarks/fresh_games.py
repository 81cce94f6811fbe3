"""Referee simulated games that nothing was tuned on: each has its own people, deck, table, camera and hardships.

python benchmarks/fresh_games.py [--games 100] [--processes 2] [--films FOLDER] [--art FOLDER] [--verbose]
"""

import argparse
import functools
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2

from tablecam.art.library import Art, load_art
from tablecam.simulate.fresh import film_name, fresh_film, fresh_game
from tablecam.simulate.scoring import Tally
from tablecam.simulate.trial import referee_video

FIRST_SEED = 306_000
"""Lower seeds have been tuned on, have had their misses studied, or are in tests."""


@functools.cache
def art_in(folder: Path | None) -> Art:
    return load_art(folder) if folder else Art()


def play(seed: int, args: argparse.Namespace) -> tuple[str, int, Tally]:
    cv2.setNumThreads(1)
    script, look = fresh_game(seed, args.rate, args.players)
    film = fresh_film(script, look, art_in(args.art))
    path = args.films / film_name(script, look)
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
