"""The bundled game as other cameras would have recorded it, made with PyAV alone. The benchmark uses these too."""

import math
import random
import struct
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, pairwise

import av
import cv2
import numpy as np

from tablecam.capture.video import Video
from tablecam.measurements import PileEvent, Tick
from tablecam.pipeline import Step
from tablecam.record.writer import Log
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.demo import DEMO_VIDEO, demo_script
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Look
from tablecam.simulate.perfect import measurements_of
from tablecam.simulate.script import FAULTLESS
from tablecam.storage.settings import Settings
from tablecam.table.view import TableView

X264 = {"preset": "ultrafast", "crf": "20"}
X265 = {"preset": "ultrafast", "crf": "20", "x265-params": "log-level=none"}
BT2020, PQ, HLG = 9, 16, 18
BT709_TO_BT2020 = np.array([[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]])
"""For blue, green and red."""


def each(change):
    return lambda shots: ((t, change(picture)) for t, picture in shots)


def sixty(shots):
    for (t, picture), (later, following) in pairwise(shots):
        yield t, picture
        yield (t + later) / 2, cv2.addWeighted(picture, 0.5, following, 0.5, 0)


def variable(shots):
    """30 and 15 frames a second by turns, with an unsteady clock."""
    dice = random.Random(1)
    for number, (t, picture) in enumerate(shots):
        if number // 30 % 2 == 0 or number % 2:
            yield t + dice.uniform(0, 0.008) * (number > 0), picture


def dropping(shots):
    """One frame in ten is lost, and four together every two seconds."""
    dice = random.Random(2)
    return (shot for number, shot in enumerate(shots) if not number or (dice.random() > 0.1 and number % 60 < 56))


def swaying(shots):
    for t, picture in shots:
        height, width = picture.shape[:2]
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 1.2 * math.sin(0.9 * t), 1 + 0.01 * math.sin(0.7 * t))
        matrix[:, 2] += (
            width * (0.012 * math.sin(1.3 * t) + 0.002 * math.sin(7 * t)),
            height * (0.015 * math.sin(1.1 * t + 1) + 0.002 * math.sin(9 * t)),
        )
        yield t, cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def portrait(picture):
    height, width = picture.shape[:2]
    extra = (width * 16 // 9 - height) // 4 * 2
    return cv2.copyMakeBorder(picture, extra, extra, 0, 0, cv2.BORDER_REPLICATE)


def hdr(picture, transfer):
    """16-bit BT.2020, with the white of the picture at 203 nits as ITU-R BT.2408 has it."""
    light = cv2.transform(cv2.LUT(picture, (np.linspace(0, 1, 256) ** 2.4).astype(np.float32)), BT709_TO_BT2020)
    nits = 203 * np.linspace(0, 1, 4096)
    if transfer == PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        signal = ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    else:
        scene = (nits / 1000) ** (1 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    return (signal * 65535).astype(np.uint16)[(np.clip(light, 0, 1) * 4095).astype(np.uint16)]


@dataclass(frozen=True)
class Kind:
    name: str
    file: str = "game.mp4"
    codec: str = "libx264"
    quality: dict = field(default_factory=lambda: X264)
    pixels: str = "yuv420p"
    change: Callable = iter
    """From the game's (time, picture) pairs to the ones that are stored."""
    turn: int = 0
    """The rotation tag. The pictures are stored turned the other way."""
    flip: bool = False
    transfer: int | None = None
    first_stamp: float = 0.0
    tick: Fraction = Fraction(1, 90_000)
    muxing: dict = field(default_factory=dict)
    heavy: bool = False
    """Slow to encode, so tests make less of it."""

    def make(self, folder, end=math.inf, start=0.0, every=1):
        with Video(DEMO_VIDEO) as video:
            frames = islice(video.between(start, end), 0, None, every)
            return self.write(folder, ((frame.t - start, frame.picture) for frame in frames))

    def write(self, folder, shots):
        path = folder / self.file
        path.parent.mkdir(exist_ok=True)
        with av.open(str(path), "w", container_options=self.muxing) as container:
            stream = None
            for t, picture in self.change(shots):
                frame = self._stored(picture)
                stream = stream or self._stream(container, frame)
                frame.pts, frame.time_base = round((t + self.first_stamp) / self.tick), self.tick
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
        if self.turn or self.flip:
            self._tag(path)
        return path

    def _tag(self, path):
        """Writes the matrix in an MP4's track header, which the oldest PyAV that tablecam takes cannot do."""
        cos, sin = (round(ratio(math.radians(self.turn))) << 16 for ratio in (math.cos, math.sin))
        across, data = -1 if self.flip else 1, bytearray(path.read_bytes())
        struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, across * cos, -sin, 0, across * sin, cos)
        path.write_bytes(data)

    def _stored(self, picture):
        picture = np.ascontiguousarray(np.rot90(picture[:, ::-1] if self.flip else picture, -self.turn // 90))
        if self.transfer:
            frame = av.VideoFrame.from_ndarray(hdr(picture, self.transfer), "bgr48le")
            return frame.reformat(format=self.pixels, dst_colorspace=BT2020, dst_color_range="MPEG")
        full = self.pixels.startswith("yuvj")
        frame = av.VideoFrame.from_ndarray(picture, "bgr24")
        return frame.reformat(format=self.pixels, dst_colorspace="ITU601", dst_color_range="JPEG" if full else "MPEG")

    def _stream(self, container, frame):
        stream = container.add_stream(self.codec, 30, dict(self.quality))
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, self.pixels
        stream.time_base = codec.time_base = self.tick
        codec.thread_count = 1
        if self.transfer:
            codec.color_trc, codec.color_primaries, codec.colorspace = self.transfer, BT2020, BT2020
        return stream


CLEAN = Kind("H.264 in MP4, the clean file")
HEVC = Kind("HEVC in MOV", "game.mov", "libx265", X265, heavy=True)
MJPEG = Kind("MJPEG in AVI", "game.avi", "mjpeg", {"qmin": "3", "qmax": "3"}, "yuvj422p", tick=Fraction(1, 30))
WEBM = Kind(
    "A browser's WebM, with no duration or frame count",
    "game.webm",
    "libvpx",
    {"deadline": "realtime", "cpu-used": "8", "b": "2500k"},
    tick=Fraction(1, 1000),
    muxing={"live": "1"},
)
MKV = Kind("MKV", "game.mkv")
LATE = Kind("A first timestamp of 100 s", "game.mkv", first_stamp=100.0)
CONTAINED = [
    *(Kind(f"A rotation tag of {turn}°", turn=turn) for turn in (90, 180, 270)),
    HEVC,
    replace(HEVC, name="HEVC in MOV, 10-bit HDR (HLG)", pixels="yuv420p10le", transfer=HLG),
    replace(HEVC, name="HEVC in MOV, 10-bit HDR (PQ)", pixels="yuv420p10le", transfer=PQ),
    MJPEG,
    WEBM,
    MKV,
    LATE,
    Kind("A path with spaces, accents and Arabic letters", "soirée jeux/لعبة الورق 1.mp4"),
]
"""These hold the same pictures at the same times."""
MIRRORED = Kind("Mirrored", change=each(lambda picture: picture[:, ::-1]))
KINDS = [
    *CONTAINED,
    Kind("Portrait", change=each(portrait)),
    Kind("4K", change=each(lambda picture: cv2.resize(picture, (3840, 2160))), heavy=True),
    Kind("60 frames a second", change=sixty),
    Kind("A variable frame rate", change=variable),
    Kind("Dropped frames", change=dropping),
    MIRRORED,
    Kind("A hand-held camera that sways", change=swaying),
]

SAME_TIME = 0.2
"""Seconds by which a call may move: when frames are missing, a landing can only be timed from the next one."""


def differences(clean, calls):
    """The calls that only one of the two has, and the most seconds by which the others lie apart."""

    def said(call):
        return call.type, call.card, call.on, call.pile, call.player, call.verdict, call.reason, call.tops, call.slap

    wrong, extra, apart = [], list(calls), 0.0
    for call in clean:
        twins = [other for other in extra if said(other) == said(call) and abs(other.t - call.t) < 1]
        if twins:
            extra.remove(twins[0])
            apart = max(apart, abs(twins[0].t - call.t))
        else:
            wrong.append(f"missing: {call.to_json()}")
    return wrong + [f"extra: {call.to_json()}" for call in extra], apart


def shuffling(seconds, rate=30):
    """A round that is rendered from the shuffle on: its script, and its (time, picture) pairs. It needs OpenGL."""
    script = script_game(672, HouseRules(best_of=1), replace(FAULTLESS, idle=seconds))
    return script, ((frame.t, frame.picture) for frame in Film(script, Look(rate=rate)).frames())


PILES = tuple(((x - 0.055, 0.36), (x + 0.055, 0.36), (x + 0.055, 0.64), (x - 0.055, 0.64)) for x in (0.42, 0.58))
"""About where the bundled game's centre piles lie."""


def scripted_record(video=DEMO_VIDEO, names=("Ana", "Sam"), script=None, edit=iter, house=None):
    """The record of a game as a faultless watcher would have seen it. `edit` may spoil what it tells, and `house`
    is the settings' rules where they are not the players'."""
    script = script or demo_script()
    settings = Settings(house or script.house, dict(zip((Seat.BOTTOM, Seat.TOP), names, strict=True)))
    referee = Referee(settings.house, settings.find_out)
    with Log.create(settings, "game.mp4", video) as log:
        log.view(TableView(PILES))
        log.steps(judged(referee, edit(measurements_of(script))))
        log.finish(script.duration, referee.finish(script.duration))
    return log.folder


def unowned(measurements):
    """Nothing shows whose the bundled game's third play was."""
    return [
        replace(each, bearing=0j) if isinstance(each, PileEvent) and 3.8 < each.t < 4.2 else each
        for each in measurements
    ]


def judged(referee, measurements):
    """The steps that a pipeline would give: all but the ticks that neither follow a measurement nor give a call."""
    steps = [Step(measurement, referee.judge(measurement)) for measurement in measurements]
    return [
        step
        for before, step in pairwise([Step(Tick(0), []), *steps])
        if step.calls or not (isinstance(step.measurement, Tick) and isinstance(before.measurement, Tick))
    ]
