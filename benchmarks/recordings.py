"""Reviews the whole bundled game as every kind of recording, and prints the tables of docs/reviewing.md.

python -m benchmarks.recordings [kinds] [length] [--only WORDS]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from tablecam.calls.schema import Call
from tablecam.capture.video import Video
from tablecam.simulate.demo import DEMO_VIDEO, demo_script
from tablecam.simulate.scoring import score
from tests.recordings import CLEAN, KINDS, differences, shuffling

SHUFFLING = 180
MID_ROUND = 17.5
"""Seconds into the bundled game, between two plays."""
LONGER = 10


@dataclass(frozen=True)
class Review:
    announced: list[Call]
    seconds: float
    megabytes: float

    @property
    def calls(self):
        standing = {call.id: call for call in self.announced}.values()
        return sorted((call for call in standing if call.type != "withdrawn"), key=lambda call: call.t)


def review(video, *options):
    """A whole process, with its peak resident memory."""
    command = [sys.executable, "-m", "tablecam", "review", video, "--best-of", "1", "--json", *options]
    with tempfile.TemporaryFile() as out:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        out.seek(0)
        return Review([Call.from_json(json.loads(line)) for line in out], seconds, peak / 1e6)


def row(name, truth, found, clean=None):
    tally = score(truth, found.announced)
    likeness = ["", ""]
    if clean:
        wrong, apart = differences(clean.calls, found.calls)
        likeness = [str(len(wrong)), f"{apart:.2f} s"]
    right = [f"{tally.plays_right}/{tally.plays}", f"{tally.fouls_caught}/{tally.fouls}"]
    winner = "right" if tally.rounds_right == tally.rounds and not tally.false_winners else "wrong"
    print("|", " | ".join([name, *right, str(tally.false_accusations), winner, *likeness]), "|", flush=True)
    for miss in tally.misses:
        print(f"    {name}: {miss}", file=sys.stderr)


def kinds(folder, only):
    scores = "Plays right | Illegal plays caught | False accusations | Winner"
    print(f"| Recording | {scores} | Calls unlike the clean file's | Largest shift in time |")
    print("|---|---|---|---|---|---|---|")
    truth = demo_script().calls
    clean = review(CLEAN.make(folder))
    row(CLEAN.name, truth, clean)
    for kind in KINDS:
        if only in kind.name:
            row(kind.name, truth, review(kind.make(folder)), clean)
    if only in (name := "A start in mid-round"):
        later = [replace(call, t=call.t - MID_ROUND) for call in truth if call.t > MID_ROUND]
        found = review(CLEAN.make(folder, start=MID_ROUND))
        row(name, later, replace(found, announced=[call for call in found.announced if call.type != "round_start"]))
    if only in (name := f"{SHUFFLING // 60} minutes of shuffling first (another simulated game)"):
        script, shots = shuffling(SHUFFLING)
        row(name, script.calls, review(CLEAN.write(folder, shots)))


def length(folder):
    def repeated(times):
        with Video(DEMO_VIDEO) as video:
            for number in range(times):
                yield from ((frame.t + number * video.duration, frame.picture) for frame in video)

    print("| Video | Plays | Time | Peak memory | With `--report`: time | Peak memory | Size of the report |")
    print("|---|---|---|---|---|---|---|")
    measured, report = [], folder / "game.html"
    for name, times in (("The bundled game", 1), (f"The same, {LONGER} times over", LONGER)):
        video = CLEAN.write(folder, repeated(times))
        plain, reported = review(video), review(video, "--report", report)
        measured.append([plain.seconds, plain.megabytes, reported.seconds, reported.megabytes])
        plays = sum(call.type == "play" for call in plain.calls)
        costs = "{:.1f} s | {:.0f} MB | {:.1f} s | {:.0f} MB".format(*measured[-1])
        print(f"| {name} | {plays} | {costs} | {report.stat().st_size / 1e6:.2f} MB |", flush=True)
    print("| Ratio | |", " | ".join(f"{long / short:.2f}" for short, long in zip(*measured, strict=True)), "| |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", default=["kinds", "length"], help="kinds, length or both")
    parser.add_argument("--only", default="", metavar="WORDS", help="only the kinds with these words in their name")
    asked = parser.parse_args()
    if set(asked.tables) - {"kinds", "length"}:
        parser.error("the tables are kinds and length")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABLECAM_HOME"] = folder
        if "kinds" in asked.tables:
            kinds(Path(folder), asked.only)
            print()
        if "length" in asked.tables:
            length(Path(folder))


if __name__ == "__main__":
    main()
