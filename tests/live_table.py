"""Live tables for tests: the real command in a process of its own, sessions in this one, and cameras for them."""

import json
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, count, cycle

import av
import cv2
import httpx
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.capture.source import Feed
from tablecam.capture.video import Video
from tablecam.cli.live import DEMO
from tablecam.live.session import Session, SessionOptions
from tablecam.measurements import TOWARDS, Framing, Reading, Retracted, Tick
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.simulate.perfect import PITCH, PLAINLY, STRONG, MeasurementSource
from tablecam.storage.settings import Settings
from tablecam.table.view import TableView
from tablecam.web.app import whole_app
from tablecam.web.guard import Guard
from tablecam.web.phone_link import PhoneLink
from tablecam.web.server import Server
from tablecam.web.state import table_json
from tablecam.words.remarks import Remark

PATIENCE = 120
STEP = 0.25
UNHURRIED = """
import tablecam.capture.playback, tablecam.cli.app
tablecam.capture.playback.MOST_LAG = 1000
tablecam.cli.app.main()
"""
PILES = tuple(((x, 0.35), (x + 0.12, 0.35), (x + 0.12, 0.65), (x, 0.65)) for x in (0.35, 0.53))
SEATS = (Seat.BOTTOM, Seat.TOP)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def reading(code):
    return Reading.of(Card.parse(code))


def table_picture(size=(320, 180)):
    """Green, with two white piles, and a black and white hand of cards at the top edge."""
    width, height = size
    picture = np.full((height, width, 3), (60, 110, 30), np.uint8)
    for (left, top), _, (right, bottom), _ in PILES:
        picture[int(top * height) : int(bottom * height), int(left * width) : int(right * width)] = 240
    hand = picture[: height // 5, width * 2 // 5 : width * 3 // 5]
    hand[:], hand[:, ::4] = 240, 0
    return picture


class Camera(Feed):
    name = "Test camera"

    def __init__(self):
        super().__init__()
        self.taken = threading.Event()

    def read(self, wait):
        if frame := super().read(min(wait, 0.005)):
            self.taken.set()
        return frame

    def now(self):
        return max(self._latest_time, 0.0)


class Heard:
    def __init__(self):
        self.calls, self.warnings, self.results = [], [], []

    def call(self, call, names, gentle):
        self.calls.append(call)

    def warning(self, words):
        self.warnings.append(words)

    def result(self, game):
        self.results.append(game.referee.score)

    def new_game(self):
        self.calls = []


class Table:
    """A real session with its server, whose camera waits for each frame to be seen, however busy the machine is."""

    def __init__(self, settings=None, options=None, earlier=None, evening=None):
        self.heard, self.camera, self.guard = Heard(), Camera(), Guard()
        settings = settings or Settings(unseated=("Ana", "Sam"))
        self.session = Session(self.camera, settings, self.heard, options or SessionOptions(), earlier, evening)
        self._stack = stack = ExitStack()
        self.link = stack.enter_context(closing(PhoneLink(self.guard, "127.0.0.1", 0)))
        self.app = whole_app(self.session, self.guard, self.link, stack)
        self.url = stack.enter_context(Server(self.app, 0)).url
        self.client = stack.enter_context(
            httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=PATIENCE)
        )
        self.address = self.guard.address(self.url, "/play")
        self.client.get(self.address)
        stack.callback(self.session.close)
        self.thread = threading.Thread(target=self.session.run, daemon=True)
        self.thread.start()
        stack.callback(self.thread.join)

    def close(self):
        self.session.stopping = True
        self._stack.close()

    @property
    def state(self):
        self._settle()
        return json.loads(json.dumps(table_json(self.session.broadcast.state)))

    @property
    def folder(self):
        return self.session.game.recorder.folder

    def show(self, frames):
        for frame in frames:
            self.camera.taken.clear()
            self.camera.put(frame)
            assert self.camera.taken.wait(PATIENCE)
        self._settle()

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", json=body)

    def _settle(self):
        self.session.ask(lambda: None).result(PATIENCE)


class ScriptedWatcher:
    notes = ()

    def __init__(self):
        self.seen, self.marks, self.told, self._framed = TableView(PILES, seats=SEATS), [], [], False

    def afresh(self, reader):
        self._framed = False
        return self

    def watch(self, frame):
        told, self.told = self.told, []
        framing, self._framed = [Framing(frame.t)] * (not self._framed), True
        return [*framing, *(measurement for tell in told for measurement in tell(frame.t)), Tick(frame.t)]

    def view(self, piles, sides, seats):
        return replace(self.seen, seats=seats or self.seen.seats)

    def miss(self, t):
        return []

    def cause(self):
        return Remark("no_row_seen")

    def prepare(self, frame):
        return frame

    def follow(self, piles, certain):
        pass

    def mark(self, marks):
        self.marks.append(marks)


class ScriptedTable(Table):
    """Only its watcher is not the real one. Its ids are apart from those of any earlier table."""

    first_ids = count(1_000_000, 10_000)

    def __init__(self, monkeypatch, *arguments, **named):
        self.watcher, self.picture, self.clock = ScriptedWatcher(), table_picture(), 0.0
        self._places, self._teller = [], MeasurementSource(next(self.first_ids))
        monkeypatch.setattr("tablecam.pipeline.Watcher", self.watcher.afresh)
        monkeypatch.setattr("tablecam.decks.store.reader_for", lambda deck: None)
        super().__init__(*arguments, **named)

    _settled = 0

    def tell(self, measurements):
        """Show one frame. What is measured in it is a function of that frame's time."""
        self.watcher.told = [measurements]
        self.wait(STEP)

    def wait(self, seconds):
        start, steps = self.clock, round(seconds / STEP)
        self.clock += steps * STEP
        self.show(Frame.of(start + (step + 1) * STEP, self.picture) for step in range(steps))

    def open(self, *tops, dealt=True):
        """The centre cards are turned up. If they are not `dealt`, they are found as they lie."""
        row = [complex(PITCH * (place - (len(tops) + 1) / 2)) for place in range(len(tops) + 2)]
        self._places = row[1:-1]

        def turned(t):
            yield from self._cleared(t)
            for at in row if dealt else (row[0], row[-1]):
                yield from self._teller.top(at, t - STEP / 2 * dealt, None)
            for at, top in zip(self._places, tops, strict=True):
                yield from self._teller.top(at, t, reading(top))

        self.tell(turned)

    def play(self, seat, card, pile, after=1.25):
        """A `seat` of None leaves no sign of whose card it is."""
        at, bearing = self._places[pile], STRONG * TOWARDS[Seat(seat)] if seat else 0j
        self.wait(max(0, after - STEP - self._settled))
        self.tell(lambda t: self._lay(at, t, card, bearing=bearing))
        # Nothing is said of a misfit until it has lain there for a moment.
        game = self.session.game
        called = any(call.verdict and call.t > game.t - STEP / 2 for call in game.referee.calls)
        self._settled = 0 if called else 2 * STEP
        self.wait(self._settled)

    def lift(self, pile, beneath, hovered=False):
        """The last card goes from this pile. It may turn out that it only `hovered`."""
        at, last = self._places[pile], self._latest
        self.tell(lambda t: [Retracted(last.id)] if hovered else self._lay(at, t, beneath, laid=0, taken=1))

    def gather(self):
        self.tell(self._cleared)
        self.wait(1)

    def deal_and_play(self):
        """Any cards that lie there are gathered first."""
        if self._teller.tops:
            self.gather()
        self.open("7H", "KS")
        self.play("bottom", "8S", 0)
        self.play("top", "QD", 1)
        self.wait(STEP)

    def round_won_by(self, seat):
        self.deal_and_play()
        assert self.post("correct", action="winner", player=seat).is_success

    def follow(self, measurements):
        """Measurements that bring their own times, as the simulator's do."""
        self.tell(lambda t: measurements)

    def _lay(self, at, t, card, **seen):
        told = self._teller.event(at, t, reading(card), flipped=-PLAINLY, **seen)
        self._latest = told[0]
        return told

    def _cleared(self, t):
        for at in list(self._teller.tops):
            yield from self._teller.event(at, t, None) + self._teller.bare(at, t)


def play_doubles(table):
    """Six plays, three of them doubles, at a table that has not said that it plays them."""
    table.open("7H", "KS")
    for seat, (card, pile) in zip(cycle(SEATS), (("7S", 0), ("KD", 1), ("8D", 0), ("QH", 1), ("8C", 0), ("9H", 0))):
        table.play(seat, card, pile)


class Command:
    """`tablecam …` as a user runs it, except that a video drops no frames on a busy machine."""

    program = ("-c", UNHURRIED)

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, *self.program, *map(str, arguments), "--port", "0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.out, self.err = [], []
        self._readers = [
            threading.Thread(target=lines.extend, args=[pipe])
            for lines, pipe in ((self.out, self.process.stdout), (self.err, self.process.stderr))
        ]
        for reader in self._readers:
            reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.process.__exit__(None, None, None)

    def said(self, pattern):
        def found():
            running = self._readers[1].is_alive()
            match = re.search(pattern, "".join(self.err))
            assert match or running, "".join(self.err)
            return match

        return until(found)[0]

    @property
    def url(self):
        return self.said(r"http://127\.0\.0\.1:\d+/\S*")

    @property
    def calls(self):
        return [json.loads(line) for line in list(self.out)]

    def called(self, **fields):
        return until(lambda: [call for call in self.calls if fields.items() <= call.items()])

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.wait()

    def kill(self):
        self.process.kill()
        return self.wait()

    def wait(self):
        status = self.process.wait(PATIENCE * 2)
        for reader in self._readers:
            reader.join()
        return status


def demo_jpegs(end):
    with Video(DEMO) as video:
        return [cv2.imencode(".jpg", frame.picture)[1].tobytes() for frame in video.between(0, end)]


def demo_clip(path, end):
    """The demo's first seconds."""
    with av.open(str(DEMO)) as whole, av.open(str(path), "w") as clip:
        stream = clip.add_stream_from_template(whole.streams.video[0])
        for packet in whole.demux(video=0):
            if packet.dts is None or packet.dts * packet.time_base > end:
                break
            packet.stream = stream
            clip.mux(packet)
    return path


class MjpegServer(ThreadingHTTPServer):
    """A network camera on loopback. It plays its pictures once, then sways between the last few."""

    def __init__(self, jpegs):
        super().__init__(("127.0.0.1", 0), MjpegHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/video"
        self.pictures = chain(jpegs, cycle(jpegs[-3:]))
        self.plugged = True
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.plugged = False
        self.shutdown()
        self.server_close()


class MjpegHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/video" or not self.server.plugged:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while self.server.plugged:
                jpeg = next(self.server.pictures)
                self.wfile.write(
                    b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
                )
                time.sleep(1 / 30)
        return None

    def log_message(self, *_):
        pass
