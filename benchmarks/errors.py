"""The referee alone, on scripted games whose measurements have errors in them. No video is made.

python benchmarks/errors.py [--games 100] [KIND…]
"""

import argparse
import random
import statistics
import time
from dataclasses import replace

from tablecam.calls.schema import Correction
from tablecam.measurements import Framing
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import assorted_game, script_game
from tablecam.simulate.measurement_noise import NOISY, MeasuredScript, Noise, watched
from tablecam.simulate.perfect import place, ticked
from tablecam.simulate.scoring import Tally, score
from tablecam.simulate.script import Habits, side

MISLEADING = 0.6
"""The length of a bearing that points weakly to the wrong one of two players."""


def plain(seed):
    """Two-player Speed, with about five fouls and lost races."""
    return script_game(seed, HouseRules(), Habits(fouls=0.08), rounds=1)


def hurried(script):
    sides = [place(script, side(end)) for end in (0, 1)]
    return MeasuredScript.of(script).hurried(random.Random(script.seed), 1.2, 2.2).without(*sides)


ERRORS = {
    "missed": lambda script: watched(script, Noise(dropped_cards=0.05)),
    "wrong-seat": lambda script: watched(script, Noise(surely_wrong_seat=0.1, misleading=MISLEADING)),
    "quick-flips": hurried,
    "confidence": lambda script: watched(script, Noise(confidence=0.95)),
}
KINDS = {name: (plain, watch) for name, watch in ERRORS.items()} | {
    "surely-wrong-seat": (plain, lambda script: watched(script, Noise(surely_wrong_seat=0.1))),
    "faultless": (lambda seed: assorted_game(seed, fouls=0, races=0), MeasuredScript.of),
    "fouls": (
        lambda seed: assorted_game(seed, fouls=0.1, races=0, false_stalls=0.3, last_joker=0.5),
        MeasuredScript.of,
    ),
    "noisy": (lambda seed: assorted_game(seed, false_stalls=0.1), lambda script: watched(script, NOISY)),
}


def trial(kind, seeds):
    """The tally, and the processor's milliseconds for each second of play."""
    make, watch = KINDS[kind]
    total, spent, played = Tally(), 0.0, 0.0
    for script in map(make, seeds):
        viewing, referee = watch(script), Referee(script.house)
        measurements, began = ticked(viewing.timed, viewing.duration), time.process_time()
        lines = [line for each in measurements for line in referee.judge(each)] + referee.finish(viewing.duration)
        spent, played = spent + time.process_time() - began, played + viewing.duration
        tally = score(viewing.truth, lines)
        total += replace(tally, misses=tuple(f"seed {script.seed}: {miss}" for miss in tally.misses))
    return total, 1000 * spent / played


def correction_costs(rounds):
    """The seconds for a correction and its undo, in the first round and in the last of the same round over again."""
    script, costs = plain(0), []
    referee, length = Referee(script.house), script.duration + 10
    for number in range(rounds):
        start = number * length
        viewing = MeasuredScript.of(script).retimed(lambda t, start=start: start + t)
        referee.judge(Framing(start))
        for each in ticked(_renumbered(viewing.timed[1:], 10_000 * number), viewing.duration, start=start):
            referee.judge(each)
        if number in (0, rounds - 1):
            play = next(call for call in referee.calls if call.type == "play" and call.t > start)
            costs.append(statistics.median(_timed(referee, Correction("remove", play.t, play.id)) for _ in range(25)))
    assert sum(call.type == "round_start" for call in referee.calls) == rounds
    return costs


def _renumbered(timed, by):
    return [(t, replace(each, id=each.id + by) if hasattr(each, "id") else each) for t, each in timed]


def _timed(referee, correction):
    began = time.process_time()
    referee.correct(correction)
    referee.correct(Correction("undo", correction.t))
    return time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"any of {', '.join(KINDS)}, corrections")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    if unknown := set(options.kinds) - {*KINDS, "corrections"}:
        parser.error(f"no such kind: {', '.join(sorted(unknown))}")
    for kind in options.kinds or [*ERRORS, "corrections"]:
        if kind == "corrections":
            first, last = correction_costs(100)
            print(f"a correction and its undo: {1000 * first:.1f} ms in round 1, {last / first:.2f} times that in 100")
            continue
        n, pace = trial(kind, range(options.first_seed, options.first_seed + options.games))
        if options.verbose:
            print(*n.misses, sep="\n")
        print(
            f"{kind}: {n.false_accusations} false accusations, {n.fouls_caught}/{n.fouls} fouls, "
            f"{n.plays_right}/{n.plays} plays, {n.rounds_right}/{n.rounds} winners, {n.false_winners} false, "
            f"{pace:.1f} ms a second"
        )


if __name__ == "__main__":
    main()
