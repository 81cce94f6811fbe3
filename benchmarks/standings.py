"""Time the standings over 100 and 1,000 records, each of one simulated match.

python -m benchmarks.standings

Exits with 1 unless the indexed command takes under 2 s for 1,000 records, and at most ten times as long as for 100.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import combinations

from tablecam.record.digests import INDEX
from tablecam.record.log import games_folder
from tablecam.reviewing.players import all_standings
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import script_game
from tests.recordings import scripted_record

PEOPLE = "Ana", "Sam", "Kim", "Zoë", "ليلى"
COUNTS = 100, 1000
TRIES = 7
LONGEST, STEEPEST = 2.0, 10.0


def seconds(job: Callable[[], object], tries: int = TRIES, clock: Callable[[], float] = time.perf_counter) -> float:
    """The best, since other programs only ever add time."""
    times = []
    for _ in range(tries):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def command() -> None:
    subprocess.run([sys.executable, "-m", "tablecam", "standings", "--json"], check=True, capture_output=True)


def main() -> int:
    played = [
        scripted_record(None, names, script_game(seed, HouseRules()))
        for seed, names in enumerate(combinations(PEOPLE, 2))
    ]
    times, made = [], len(played)
    print("records  command, no index  command, indexed  all_standings(), CPU time")
    for count in COUNTS:
        for number in range(made, count):
            shutil.copytree(played[number % len(played)], games_folder() / f"copy-{number:04}")
        made = count
        (games_folder() / INDEX).unlink(missing_ok=True)
        first, indexed, alone = seconds(command, 1), seconds(command), seconds(all_standings, 50, time.process_time)
        assert sum(each.won for each in all_standings()) == count
        times.append((indexed, alone))
        print(f"{count:7}  {first:15.2f} s  {indexed:14.2f} s  {alone:19.4f} s", flush=True)
    (few, few_alone), (many, many_alone) = times
    print(f"  ratio  {many / few:35.1f}  {many_alone / few_alone:21.1f}")
    return int(many >= LONGEST or many / few > STEEPEST)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["TABLECAM_HOME"] = home
        sys.exit(main())
