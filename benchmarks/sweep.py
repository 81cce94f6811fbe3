"""Find where the referee stops being reliable, by filming the same games with one thing made worse at a time.

"Warned" is the games in which the camera check gave advice, and on what.

python benchmarks/sweep.py [pace] [tilt] [bearing] [card] [light] [rate] [--games 2] [--processes 2]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import cv2

from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Look
from tablecam.simulate.scoring import Tally
from tablecam.simulate.script import Habits
from tablecam.simulate.trial import Evaluation, referee_film

FIRST_SEED = 2000
HABITS = Habits(pace=1.3, fouls=0.08)
LOOK = Look((704, 540), rate=15, card=115, index="standard")
SLANTED = replace(LOOK, size=(960, 540), card=None, tilt=45, bearing=90)
"""From the table's end."""
SWEEPS = {
    "pace": ("Pace", "{}×", (1, 1.5, 2, 3, 4)),
    "tilt": ("Tilt", "{}°", (0, 30, 45, 55, 63, 70)),
    "bearing": ("Bearing, at a tilt of 45°", "{}°", (0, 20, 70, 90)),
    "card": ("Card height", "{} px", (100, 80, 70, 60, 50, 40)),
    "light": ("Light", "{:.0%}", (0.5, 0.3, 0.2, 0.1, 0.05)),
    "rate": ("Frames a second", "{}", (30, 15, 10, 7, 5, 3)),
}


def play(setting: str, value: float, seed: int) -> Evaluation:
    cv2.setNumThreads(1)
    habits, look = HABITS, SLANTED if setting in ("tilt", "bearing") else LOOK
    if setting == "pace":
        habits = replace(habits, pace=value)
    else:
        look = replace(look, **{setting: value})
    return referee_film(Film(script_game(seed, HouseRules(best_of=1), habits), look))


def row(setting: str, value: float, trials: list[Evaluation]) -> str:
    title, unit, _ = SWEEPS[setting]
    tally = sum((trial.tally for trial in trials), Tally())
    warned = [trial.warnings for trial in trials if trial.warnings]
    topics = ", ".join(sorted(frozenset().union(*warned)))
    cells = (
        title,
        unit.format(value),
        f"{tally.plays_right}/{tally.plays}",
        sum(call.verdict == "unsure" for trial in trials for call in trial.calls),
        f"{tally.fouls_caught}/{tally.fouls}",
        tally.false_accusations,
        f"{tally.rounds_right}/{tally.rounds}",
        f"{len(warned)}/{len(trials)}: {topics}" if warned else "no",
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("settings", nargs="*", help=f"any of {', '.join(SWEEPS)} (default all)")
    parser.add_argument("--games", type=int, default=2, help="for each row")
    parser.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    if unknown := set(args.settings) - SWEEPS.keys():
        parser.error(f"cannot sweep {', '.join(sorted(unknown))}: use {', '.join(SWEEPS)}")
    rows = [(setting, value) for setting in args.settings or SWEEPS for value in SWEEPS[setting][2]]
    jobs = [(*row, seed) for row in rows for seed in range(FIRST_SEED, FIRST_SEED + args.games)]
    print("| Setting | Value | Plays right | Unsure | Fouls caught | False accusations | Winners right | Warned |")
    print("|---" * 8 + "|")
    with ProcessPoolExecutor(args.processes) as pool:
        trials = pool.map(play, *zip(*jobs, strict=True))
        for setting, value in rows:
            print(row(setting, value, [next(trials) for _ in range(args.games)]), flush=True)


if __name__ == "__main__":
    main()
