"""Measures `live` with its recording on and its page open in Chromium. It needs the `test` extra.

    python benchmarks/live.py calls [VIDEO...]     frame-to-page delay, CPU share, and the same calls as `review`
    python benchmarks/live.py memory [VIDEO] [--minutes 30] [--fast]

A video's options are read from the .json beside it, if there is one. The default video is the demo's.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

DEMO = Path(__file__).parents[1] / "tablecam" / "demo" / "game.mp4"
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]  # fmt: skip
WARM_UP = 120
"""Seconds of video after which the minute of replays is full, so that memory should grow no more."""
NOTE_CALLS = """
    window.shown = [];
    const { set } = Object.getOwnPropertyDescriptor(EventSource.prototype, "onmessage");
    const known = new Map();
    Object.defineProperty(EventSource.prototype, "onmessage", { set(handle) {
        set.call(this, (event) => {
            handle(event);
            const calls = JSON.parse(event.data).calls.filter((call) => known.get(call.id) !== call.called);
            for (const call of calls) known.set(call.id, call.called);
            // The callback comes as the browser draws the frame that holds the change.
            for (const call of calls) requestAnimationFrame(() => shown.push([call.called, Date.now()]));
        });
    } });
"""


def serve(notes: Path, seconds: float, fast: bool, arguments: list[str]) -> None:
    """The real command. Its video waits for the page, repeats for `seconds`, and notes when it began."""
    from tablecam.capture import choose
    from tablecam.capture.frame import Frame
    from tablecam.capture.playback import Playback
    from tablecam.cli.app import main
    from tablecam.live.session import Session

    class Repeated(Playback):
        def __init__(self, path: Path) -> None:
            super().__init__(path)
            self._frames = self._laps()
            self._next = next(self._frames)
            self._noted = -1

        def _laps(self) -> Iterator[Frame]:
            start = t = 0.0
            while t <= seconds:
                for frame in self.video:
                    yield replace(frame, t=(t := start + frame.t))
                start = t + 1 / self.video.rate

        def read(self, wait: float) -> Frame | None:
            if fast:
                self.hold()
            frame = super().read(wait)
            if frame and int(frame.t) > self._noted:
                self._noted = int(frame.t)
                with notes.open("a") as file:
                    print(json.dumps({"t": frame.t, "began": time.time() - self.now()}), file=file)
            return frame

    run = Session.run
    Session.run = lambda session, page_wait=0.0: run(session, 120.0)  # type: ignore[method-assign,assignment]
    choose.Playback = Repeated  # type: ignore[attr-defined,misc]
    sys.argv = ["tablecam", "live", *arguments, "--json", "--port", "0"]
    main()


class Run:
    """One `live` process, watched from a page."""

    def __init__(self, process: Any, page: Any, folder: Path) -> None:
        self.process, self.page, self.folder = process, page, folder

    def notes(self) -> list[dict[str, float]]:
        return [json.loads(line) for line in (self.folder / "notes").read_text().split("\n")[:-1]]

    def samples(self) -> Iterator[tuple[float, float, float, float]]:
        """About every second until it ends: video time, our time, processor seconds, and megabytes."""
        while self.process.poll() is None:
            if (notes := self.notes()) and (memory := self.process.memory_info().rss):
                yield notes[-1]["t"], time.monotonic(), sum(self.process.cpu_times()[:2]), memory / 1e6
            self.page.wait_for_timeout(1000)


@contextmanager
def watched(video: Path, seconds: float = 0.0, fast: bool = False) -> Iterator[Run]:
    import psutil
    from playwright.sync_api import sync_playwright

    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "notes").touch()
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        page.add_init_script(NOTE_CALLS)
        command = [
            sys.executable,
            __file__,
            "serve",
            folder / "notes",
            str(seconds),
            str(int(fast)),
            video,
            *options(video),
        ]
        with (folder / "calls").open("w") as calls:
            environment = os.environ | {"TABLECAM_HOME": name}
            process = psutil.Popen(command, stdout=calls, stderr=subprocess.PIPE, text=True, env=environment)
        try:
            first = process.stderr.readline()
            if "http://" not in first:
                sys.exit(first + process.stderr.read())
            page.goto(next(word for word in first.split() if word.startswith("http://")))
            yield Run(process, page, folder)
        finally:
            if process.poll() is None:
                process.send_signal(signal.SIGTERM)
            process.communicate()


def options(video: Path) -> list[str]:
    truth = video.with_suffix(".json")
    return json.loads(truth.read_text())["options"] if truth.exists() else []


def standing(output: str) -> list[dict[str, Any]]:
    latest = {call["id"]: call for call in map(json.loads, output.splitlines())}
    unlike = dict.fromkeys(("id", "called", "name", "names"))  # between `live` and `review`
    calls = [call | unlike for call in latest.values() if call["type"] != "withdrawn"]
    return sorted(calls, key=lambda call: (call["t"], call["type"]))


def measure_calls(video: Path) -> None:
    with watched(video) as run:
        samples = list(run.samples())
        began = run.notes()[0]["began"]
        delays = sorted(drawn - (began + called) * 1000 for called, drawn in run.page.evaluate("shown"))
        live = standing((run.folder / "calls").read_text())
    if not delays:
        sys.exit(f"No call of {video} reached the page. Is there a game in it, and is the machine otherwise idle?")
    command = [sys.executable, "-m", "tablecam", "review", video, *options(video), "--json"]
    review = standing(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    (_, start, used, _), (_, end, total, _) = samples[0], samples[-1]
    print(
        f"{video.stem}: frame to page {median(delays):.0f} ms at the median, "
        f"{delays[int(0.95 * len(delays))]:.0f} ms at the 95th percentile ({len(delays)} calls); "
        f"{(total - used) / (end - start):.0%} of one core; {max(sample[3] for sample in samples):.0f} MB at most; "
        f"{sum(call in review for call in live)} of {len(live)} final calls are among review's {len(review)}"
    )
    for side, own, other in (("live", live, review), ("review", review, live)):
        for call in own:
            if call not in other:
                print(f"  only {side}: {call}")


def measure_memory(video: Path, minutes: float, fast: bool) -> None:
    sizes, minute = [], 0
    with watched(video, minutes * 60, fast) as run:
        for t, _, _, megabytes in run.samples():
            sizes.append((t, megabytes))
            if t >= minute * 60:
                print(f"{t / 60:5.1f} min  {megabytes:4.0f} MB", flush=True)
                minute += 5
    warm = [size for t, size in sizes if t >= WARM_UP] or [sizes[-1][1]]
    fifth = max(1, len(warm) // 5)
    print(
        f"{max(size for _, size in sizes):.0f} MB at most; from {median(warm[:fifth]):.0f} MB once warm "
        f"to {median(warm[-fifth:]):.0f} MB after {sizes[-1][0] / 60:.0f} minutes of video"
    )


def main() -> None:
    if sys.argv[1:2] == ["serve"]:
        serve(Path(sys.argv[2]), float(sys.argv[3]), sys.argv[4] == "1", sys.argv[5:])
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["calls", "memory"])
    parser.add_argument("videos", nargs="*", type=Path, default=[DEMO])
    parser.add_argument("--minutes", type=float, default=30, help="of video, which is repeated as needed")
    parser.add_argument("--fast", action="store_true", help="feed frames as fast as they are taken")
    given = parser.parse_args()
    for video in given.videos:
        if given.what == "calls":
            measure_calls(video)
        else:
            measure_memory(video, given.minutes, given.fast)


if __name__ == "__main__":
    main()
