import csv
import re
from dataclasses import replace

import av
import numpy as np
import pytest

from tablecam.capture.video import Video
from tablecam.media.exports.annotated import write_annotated
from tablecam.media.exports.playable import frame_times, playable
from tablecam.media.exports.spreadsheet import standings_csv, write_csv
from tablecam.media.exports.subtitles import write_subtitles
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.words.errors import BadInputError
from tablecam.words.language import speaking
from tests.recordings import CLEAN, HEVC, LATE, MJPEG, WEBM, Kind, scripted_record, variable


@pytest.fixture
def game():
    return RecordedGame.of(Record.open(scripted_record(names=("=1+1", "<b>Zoë --> &"))))


def ramp(seconds):
    return ((number / 30, np.full((180, 320, 3), 60 + number, np.uint8)) for number in range(seconds * 30))


def test_the_csv_has_every_call_and_no_formula(game, tmp_path):
    write_csv([replace(game, title="@game.mp4")], tmp_path / "calls.csv")
    with (tmp_path / "calls.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["type"], float(row["t"])) for row in rows] == [(call.type, call.t) for call in game.calls]
    assert {row["name"] for row in rows} == {"", "'=1+1", "<b>Zoë --> &"}
    assert rows[1]["words"] == "'=1+1 played Q♠ on K♥: legal"
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]


def test_the_headings_are_in_the_readers_language_and_such_a_file_is_replaced(game, tmp_path):
    with speaking("ar"):
        for _ in range(2):
            write_csv([game], tmp_path / "calls.csv")
        headings = [(tmp_path / "calls.csv").read_text(encoding="utf-8-sig").partition("\n")[0], standings_csv([])]
    assert [len(set(line.split(","))) for line in headings] == [16, 11]
    assert not re.search("[a-z]", "".join(headings))


def test_ffmpeg_reads_the_subtitles_with_names_as_text(game, tmp_path):
    write_subtitles(game, tmp_path / "game.vtt")
    with av.open(str(tmp_path / "game.vtt")) as container:
        cues = [(packet.pts / 1000, bytes(packet).decode()) for packet in container.demux() if packet.size]
    assert [t for t, _ in cues] == pytest.approx([call.t for call in game.calls], abs=0.001)
    assert cues[2][1] == "&lt;b&gt;Zoë --&gt; &amp; played K♦ on Q♠: legal"


def test_the_annotated_video_keeps_picture_and_times_and_shows_the_calls_beneath(game, tmp_path):
    source = Kind("variable", change=variable).write(tmp_path, ramp(4))
    write_annotated(replace(game, video=source), tmp_path / "drawn.mp4")
    with av.open(str(tmp_path / "drawn.mp4")) as container:
        assert container.streams.video[0].codec_context.name == "h264"
    with Video(source) as plain, Video(tmp_path / "drawn.mp4") as drawn:
        pairs = list(zip(plain, drawn, strict=True))
    assert [b.t for _, b in pairs] == pytest.approx([a.t for a, _ in pairs], abs=0.001)
    assert max(abs(a.luma.mean() - b.luma[:180].mean()) for a, b in pairs) < 3
    lettering = [(frame.luma[180:] > 100).sum() for _, frame in (pairs[0], pairs[-1])]
    assert 0 < 2 * lettering[0] < lettering[1]


def test_the_annotated_video_keeps_the_sound(game, tmp_path):
    with av.open(str(tmp_path / "loud.mkv"), "w") as container, av.open(str(CLEAN.write(tmp_path, ramp(1)))) as silent:
        pictures = container.add_stream_from_template(silent.streams.video[0])
        track = container.add_stream("aac", 8000, layout="mono")
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(8000, dtype=np.float32))[None] / 2, "fltp", "mono")
        tone.sample_rate, tone.pts = 8000, 0
        container.mux([*track.encode(tone), *track.encode(None)])
        for packet in silent.demux():
            if packet.size:
                packet.stream = pictures
                container.mux(packet)
    write_annotated(replace(game, video=tmp_path / "loud.mkv"), tmp_path / "drawn.mp4")
    with av.open(str(tmp_path / "drawn.mp4")) as container:
        heard = np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])
    assert heard.size > 6000
    assert heard.std() > 0.2


def test_a_record_with_no_video_cannot_be_annotated(game, tmp_path):
    with pytest.raises(BadInputError, match="no video"):
        write_annotated(replace(game, video=None), tmp_path / "drawn.mp4")


@pytest.mark.parametrize("kind", [CLEAN, HEVC, MJPEG, WEBM, LATE], ids=lambda kind: kind.name)
def test_browsers_get_a_copy_of_what_they_cannot_play(kind, tmp_path):
    source = kind.write(tmp_path, ramp(1))
    film = playable(source, tmp_path, damaged=False)
    assert (film == source) == (kind is CLEAN)
    assert frame_times(film) == pytest.approx(np.arange(30) / 30, abs=0.001)
