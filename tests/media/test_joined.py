"""Chapters, as one file whose times run on."""

from dataclasses import replace

import av
import numpy as np
import pytest

from tablecam.capture.chapters import chapters_among
from tablecam.capture.video import Video
from tablecam.media.exports.joined import write_joined
from tablecam.record.fingerprint import fingerprint
from tablecam.words.errors import BadInputError
from tests.capture.test_video import picture
from tests.recordings import CLEAN, LATE, MJPEG, X264, Kind

REORDERED = Kind("with B frames", quality=X264 | {"bf": "2", "preset": "veryfast"})


def chapter(folder, name, number, kind=CLEAN):
    """Half a second, in which a patch grows lighter with each frame of the whole recording."""

    def shot(at):
        patched = picture()
        patched[:16, 60:100] = 5 * (15 * number + at)
        return at / 30, patched

    return replace(kind, file=name).write(folder, map(shot, range(15)))


@pytest.mark.parametrize(
    ("kinds", "copied"),
    [
        ([CLEAN] * 3, True),
        ([REORDERED] * 2, True),
        ([Kind("turned", turn=90)] * 2, True),
        ([CLEAN, Kind("turned", turn=180)], False),
        ([REORDERED, LATE, MJPEG], False),
    ],
)
def test_every_frame_comes_once_upright_and_at_its_time(kinds, copied, tmp_path):
    paths = [chapter(tmp_path, f"{number}{kind.file}", number, kind) for number, kind in enumerate(kinds)]
    for name in ("joined.mp4", "again.mp4"):
        write_joined(paths, tmp_path / name)
    with Video(tmp_path / "joined.mp4") as video, Video(paths[0]) as first:
        frames, numbers = list(video), np.arange(15 * len(kinds))
        assert np.array_equal(frames[0].luma, next(iter(first)).luma) == copied
    assert [frame.t for frame in frames] == pytest.approx(numbers / 30, abs=0.002)
    assert [frame.picture[8, 80, 1] for frame in frames] == pytest.approx(5 * numbers, abs=4)
    assert fingerprint(tmp_path / "joined.mp4") == fingerprint(tmp_path / "again.mp4")


def test_the_sound_runs_on_too(tmp_path):
    for name in ("1.mp4", "2.mp4"):
        with av.open(str(tmp_path / name), "w") as file:
            film, sound = file.add_stream("libx264", 30), file.add_stream("aac", 48000, layout="mono")
            film.codec_context.width, film.codec_context.height = 160, 96
            for _ in range(30):
                file.mux(film.encode(av.VideoFrame.from_ndarray(picture(), "bgr24")))
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 48000), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 48000, 0
            file.mux([*film.encode(None), *sound.encode(silence), *sound.encode(None)])
    write_joined([tmp_path / "1.mp4", tmp_path / "2.mp4"], tmp_path / "joined.mp4")
    with av.open(str(tmp_path / "joined.mp4")) as joined:
        assert max(frame.time for frame in joined.decode(audio=0)) == pytest.approx(2, abs=0.05)


def test_a_chapter_that_is_no_video_is_named_before_anything_is_written(tmp_path):
    (tmp_path / "notes.mp4").write_text("words")
    with pytest.raises(BadInputError, match=r"notes\.mp4 is not a video"):
        write_joined([chapter(tmp_path, "1.mp4", 0), tmp_path / "notes.mp4"], tmp_path / "joined.mp4")
    assert not (tmp_path / "joined.mp4").exists()


@pytest.mark.parametrize(
    "names", ["GX010007 GX010008 GX020007", "GOPR0007 GOPR0008 GP010007", "DJI_0007_001 DJI_0008_001 DJI_0007_002"]
)
def test_chapters_are_known_by_their_cameras_names(names, tmp_path):
    first, other, second = (tmp_path / f"{name}.MP4" for name in names.split())
    for path in (first, other, second):
        path.touch()
    assert chapters_among([first, other, second]) == chapters_among([second]) == [first, second]
    assert chapters_among([other]) == []


def test_chapters_are_known_by_one_starting_as_the_other_ends(tmp_path):
    def filmed(name, start):
        with av.open(str(path := tmp_path / name), "w") as file:
            file.metadata["creation_time"] = f"2026-05-01T19:00:{start:02}Z"
            film = file.add_stream("libx264", 1)
            film.codec_context.width, film.codec_context.height = 160, 96
            for frame in [av.VideoFrame.from_ndarray(picture(), "bgr24") for _ in range(10)] + [None]:
                file.mux(film.encode(frame))
        return path

    first, second, later = filmed("b.mp4", 0), filmed("a.mp4", 10), filmed("c.mp4", 25)
    assert chapters_among([later, second, first, tmp_path]) == [first, second]
    assert chapters_among([second, later]) == []
