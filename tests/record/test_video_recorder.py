import errno
import io
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.media.crop import Strip, jpeg
from tablecam.media.evidence import Snapshot, stills
from tablecam.record.video_recorder import AlteredError, VideoRecorder, repair
from tests.live_table import PILES, table_picture, until
from tests.recordings import Kind


@pytest.fixture(autouse=True)
def patient_encoder(monkeypatch):
    monkeypatch.setattr("tablecam.record.video_recorder.QUEUED_FRAMES", 1000)


def film(path, times, size=(320, 180)):
    footage = VideoRecorder(path, repair(path))
    for t in times:
        footage.add(Frame.of(t, table_picture(size)))
    footage.close()
    assert footage.failure is None
    with Video(path) as video:
        return [frame.t for frame in video], video.size


def test_a_torn_video_is_mended_and_goes_on_at_its_own_size(tmp_path):
    path = tmp_path / "video.mp4"
    film(path, np.arange(0, 3, 0.1))
    path.write_bytes(path.read_bytes()[:-20])
    assert 2 < repair(path).end < 3
    times, size = film(path, [10, 10.1], size=(180, 320))
    assert (times[-2:], size) == (pytest.approx([10, 10.1]), (320, 180))


@pytest.mark.parametrize("muxing", [{}, {"movflags": "faststart"}, {"movflags": "empty_moov+skip_trailer"}])
def test_a_video_from_another_encoder_is_not_mended(tmp_path, muxing):
    path = Kind("other", muxing=muxing).write(tmp_path, ((t, table_picture()) for t in (0, 0.1, 0.2)))
    before = path.read_bytes()
    with pytest.raises(AlteredError):
        repair(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("full_from", [0, 3])
@pytest.mark.parametrize("how", ["no room is left", "a write is cut short"])
def test_the_video_goes_on_once_the_disk_has_room_again(tmp_path, monkeypatch, full_from, how):
    class Torn(io.FileIO):
        def write(self, data):
            super().write(data[:20])
            raise OSError(errno.ENOSPC, "")

    def add(start, end):
        for t in np.arange(start, end, 0.1):
            footage.add(Frame.of(t, table_picture()))
        until(footage._frames.empty)

    footage = VideoRecorder(path := tmp_path / "video.mp4")
    add(0, full_from)
    with monkeypatch.context() as full:
        if how == "no room is left":
            full.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
        else:
            full.setattr(Path, "open", lambda path, mode, **_: Torn(path, mode))
        add(full_from, 6)
        assert until(lambda: footage.failure).errno == errno.ENOSPC
    add(6, 12)
    footage.close()
    with Video(path) as video:
        filmed = {round(frame.t, 1) for frame in video}
    assert (footage.failure, [note.code for note in video.warnings]) == (None, ["gap"])
    assert {0, *[1.5] * bool(full_from), 8.5, 11.9} <= filmed - {4.0, 5.0} == filmed
    assert repair(path).end == pytest.approx(12, abs=0.2)


def test_a_video_that_begins_late_keeps_the_time_of_the_calls(tmp_path):
    assert film(tmp_path / "video.mp4", [7, 7.1])[0] == pytest.approx([0, 7, 7.1])


def test_a_large_fast_camera_is_recorded_at_720p_and_30_frames(tmp_path):
    times, size = film(tmp_path / "video.mp4", np.arange(8) / 60, size=(1920, 1080))
    assert (len(times), size) == (4, (1280, 720))


def test_a_column_of_piles_is_shown_as_a_row_with_the_first_on_the_left():
    picture = table_picture().swapaxes(0, 1).copy()
    picture[165:] //= 2
    column = tuple(tuple((y, x) for x, y in pile) for pile in PILES)
    strip = Strip.around(column, (180, 320))
    shown = strip.cut(Frame.of(0, picture))
    first, second = (strip.spot(pile).patch(shown).mean() for pile in (0, 1))
    assert shown.shape[1] > shown.shape[0]
    assert first > 200 > second


def test_the_stills_are_the_clearest_views_between_the_neighbouring_plays():
    calls = [Call(number, "play", t, t, pile=0) for number, t in enumerate([4.2, 5.0, 6.0])]
    whiteness = {4.0: 250, 4.3: 90, 4.4: 200, 4.5: 200, 4.9: 240, 5.1: 90, 5.4: 200, 5.5: 200, 6.1: 250}
    strip = Strip.around(PILES, (320, 180))
    shots = [Snapshot(t, jpeg(np.full((80, 160, 3), white, np.uint8)), strip) for t, white in whiteness.items()]
    before, after = stills(calls[1], shots, calls)
    assert (before.t, after.t) == (4.5, 5.5)
