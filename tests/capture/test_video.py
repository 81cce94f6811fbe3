import threading
from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from tablecam.capture.video import Video
from tablecam.words.errors import BadInputError
from tests.recordings import CLEAN, CONTAINED, LATE, MJPEG, MKV, WEBM, X264, Kind, each, variable

STREAMABLE = Kind("MP4 with its index first", quality=X264 | {"g": "15"}, muxing={"movflags": "faststart"})


def picture(number=0):
    """No two of its corners are alike, and its noise gives each frame some weight in the file."""
    colours = np.array([[(240, 240, 240), (40, 40, 200)], [(60, 120, 40), (30, 30, 30)]], np.uint8)
    quarters = cv2.resize(colours, (160, 96), interpolation=cv2.INTER_NEAREST)
    quarters[40:56] = np.random.default_rng(number).integers(0, 255, (16, 160, 1))
    return quarters


def shots(seconds):
    return ((number / 30, picture(number)) for number in range(round(seconds * 30)))


def corners(frame):
    return frame.picture[np.ix_([10, -10], [10, -10])].astype(int)


def times(path):
    with Video(path) as video:
        return [frame.t for frame in video], video.warnings


FLIPPED = [Kind(f"A flip tag with {turn}°", turn=turn, flip=True) for turn in (0, 90, 180, 270)]
FORMATS = [Kind(pixels, pixels=pixels) for pixels in ("yuvj420p", "yuv444p", "yuv420p10le")]


@pytest.mark.parametrize("kind", [CLEAN, *CONTAINED, *FLIPPED, *FORMATS], ids=lambda kind: kind.name)
def test_every_kind_gives_the_same_upright_pictures_at_the_same_times(kind, tmp_path):
    with Video(kind.write(tmp_path, shots(0.5))) as video:
        frames = list(video)
    assert [frame.t for frame in frames] == pytest.approx(np.arange(15) / 30, abs=0.001)
    assert video.size == frames[-1].size == (160, 96)
    tolerance = 32 if kind.transfer else 6
    assert np.abs(corners(frames[-1]) - picture()[np.ix_([10, -10], [10, -10])]).max() <= tolerance
    assert video.warnings == []
    assert video.duration == (None if kind is WEBM else pytest.approx(0.5, abs=0.05))


def test_uneven_times_are_kept(tmp_path):
    path = Kind("variable", change=variable).write(tmp_path, shots(2))
    assert times(path)[0] == pytest.approx([t for t, _ in variable(shots(2))], abs=0.001)


@pytest.mark.parametrize(("stored", "given"), [((161, 97), (160, 96)), ((2560, 1440), (1920, 1080))])
def test_sizes_are_even_and_at_most_full_hd(stored, given, tmp_path):
    kind = Kind("sized", pixels="yuv444p", change=each(lambda picture: cv2.resize(picture, stored)))
    with Video(kind.write(tmp_path, shots(0.1))) as video:
        assert {frame.picture.shape[1::-1] for frame in video} == {given}


def test_wide_pixels_are_made_square(tmp_path):
    kind = Kind("anamorphic", "game.h264", quality=X264 | {"x264-params": "sar=2/1"}, tick=Fraction(1, 30))
    with Video(kind.write(tmp_path, shots(0.2))) as video:
        assert {frame.size for frame in video} == {(320, 96)}


def test_joined_recordings_keep_one_clock_and_one_size(tmp_path):
    first = Kind("first", "1.ts").write(tmp_path, shots(3))
    second = Kind("second", "2.ts", change=each(lambda picture: cv2.resize(picture, (320, 192))))
    first.write_bytes(first.read_bytes() + second.write(tmp_path, shots(3)).read_bytes())
    with Video(first) as video:
        frames = list(video)
    assert (np.diff([frame.t for frame in frames]) > 0).all()
    assert frames[-1].t == pytest.approx(6, abs=0.2)
    assert {frame.size for frame in frames} == {(160, 96)}


def turning(folder, upright, turned):
    """One file of two recordings, the second of which is turned by a quarter."""
    path = Kind("first", "1.ts").write(folder, upright)
    second = Kind("second", "2.ts", change=each(np.rot90)).write(folder, turned)
    path.write_bytes(path.read_bytes() + second.read_bytes())
    return path


def test_a_picture_that_changes_shape_is_not_squashed(tmp_path):
    with Video(turning(tmp_path, shots(2), shots(2))) as video:
        frames = list(video)
    assert (video.size, frames[0].size, frames[-1].size) == ((160, 96), (160, 96), (96, 160))
    assert np.abs(corners(frames[-1]) - np.rot90(picture())[np.ix_([10, -10], [10, -10])]).max() <= 6


def moving_bar(number):
    bar = np.zeros((96, 160, 3), np.uint8)
    bar[:, 4 * number : 4 * number + 16] = 255
    return bar


@pytest.mark.parametrize(("order", "first_line"), [("tff", 0), ("bff", 1)])
def test_interlaced_video_gives_each_field_whole_at_its_own_time(order, first_line, tmp_path):
    def woven(number):
        both = moving_bar(number + 1)
        both[first_line::2] = moving_bar(number)[first_line::2]
        return number / 30, both

    class Interlaced(Kind):
        def _stored(self, picture):
            frame, graph = super()._stored(picture), av.filter.Graph()
            source = graph.add_buffer(width=160, height=96, format=frame.format, time_base=self.tick)
            graph.link_nodes(source, graph.add("setfield", order), graph.add("buffersink")).configure()
            graph.vpush(frame)
            return graph.vpull()

    kind = Interlaced("interlaced", quality=X264 | {"flags": "+ilme+ildct", "g": "4"})
    with Video(kind.write(tmp_path, map(woven, range(0, 30, 2)))) as video:
        frames = list(video)
        stretch = [frame.t for frame in video.between(0.49, 0.55)]
    assert [frame.t for frame in frames] == pytest.approx(np.arange(30) / 30, abs=0.001)
    assert (stretch, video.rate) == (pytest.approx([15 / 30, 16 / 30], abs=0.001), pytest.approx(30, abs=2))
    for number, frame in enumerate(frames):
        assert np.abs(frame.picture.astype(int) - moving_bar(number)).mean() < 3


@pytest.mark.parametrize("name", ["game.mkv", "game.mov"])
def test_a_cover_picture_in_the_first_track_is_passed_over(name, tmp_path):
    with av.open(str(tmp_path / name), "w") as container:
        cover, film = container.add_stream("mjpeg", 30), container.add_stream("libx264", 30)
        for track, pixels in ((cover, "yuvj420p"), (film, "yuv420p")):
            track.codec_context.width, track.codec_context.height, track.codec_context.pix_fmt = 160, 96, pixels
        for track, length in ((cover, 1), (film, 15)):
            for number in range(length):
                container.mux(track.encode(av.VideoFrame.from_ndarray(picture(number), "bgr24")))
            container.mux(track.encode(None))
    assert len(times(tmp_path / name)[0]) == 15


@pytest.mark.parametrize("kind", [STREAMABLE, WEBM, LATE, MJPEG, Kind("TS", "game.ts")], ids=lambda kind: kind.name)
def test_stretches_can_be_read_in_any_order(kind, tmp_path):
    with Video(kind.write(tmp_path, shots(4))) as video:
        for start in (2.99, 0.99, -1, 1.99):
            stretch = [frame.t for frame in video.between(start, max(start, 0) + 0.09)]
            assert stretch == pytest.approx(max(0, round(start)) + np.arange(3) / 30, abs=0.001)
        assert len(list(video)) == 120
    assert video.warnings == []


@pytest.mark.parametrize("kind", [STREAMABLE, MKV, MJPEG], ids=lambda kind: kind.name)
def test_a_cut_off_file_is_read_as_far_as_it_goes(kind, tmp_path):
    path = kind.write(tmp_path, shots(8))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    read, warnings = times(path)
    assert 3 < read[-1] < 4.5
    assert list(map(str, warnings)) == [f"The video breaks off at 0:{read[-1]:04.1f} of 0:08.0."]
    assert warnings[0].tells_of_damage


@pytest.mark.parametrize("kind", [STREAMABLE, replace(MKV, quality=X264 | {"g": "15"})], ids=lambda kind: kind.name)
def test_damage_is_skipped_with_a_warning_that_says_where(kind, tmp_path):
    path = kind.write(tmp_path, shots(8))
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 6 // 10] = bytes(len(data) * 6 // 10 - len(data) // 2)
    path.write_bytes(data)
    read, warnings = times(path)
    gap = int(np.diff(read).argmax())
    assert read[-1] == pytest.approx(8, abs=0.1)
    assert 3.4 < read[gap] < read[gap + 1] < 5.6
    assert len(warnings) == 1
    assert f"from 0:{read[gap]:04.1f} to 0:{read[gap + 1]:04.1f}" in str(warnings[0])


def test_a_tag_that_is_not_utf_8_does_not_keep_a_video_shut(tmp_path):
    path = MJPEG.write(tmp_path, shots(0.2))
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Café".encode("latin-1")))
    assert len(times(path)[0]) == 6


def test_leaving_early_ends_the_decoder(tmp_path):
    with Video(CLEAN.write(tmp_path, shots(3))) as video:
        next(iter(video))
    assert "decoder" not in [thread.name for thread in threading.enumerate()]


def sound(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode(None)])


def without_index(path):
    data = CLEAN.write(path.parent, shots(1)).read_bytes()
    path.write_bytes(data[: len(data) // 2])


def above_8k(path):
    Kind("huge", path.name, change=each(lambda picture: cv2.resize(picture, (8704, 64)))).write(path.parent, shots(0.1))


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("gone.mp4", lambda path: None, "does not exist"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("folder.mp4", lambda path: path.mkdir(), "is a folder"),
        ("notes.txt", lambda path: path.write_text("Ana won.\n" * 2000), "not a video"),
        ("notes.mp4", lambda path: path.write_text("Ana won.\n"), "not a video"),
        ("song.m4a", sound, "sound but no picture"),
        ("table.jpg", lambda path: cv2.imwrite(str(path), picture()), "photo"),
        ("table.png", lambda path: cv2.imwrite(str(path), picture()), "photo"),
        ("game.mp4", lambda path: CLEAN.write(path.parent, shots(1 / 30)), "one picture"),
        ("cut.mp4", without_index, "cut off"),
        ("huge.mkv", above_8k, "above 8K"),
    ],
)
def test_what_is_no_video_is_named(name, make, words, tmp_path):
    make(tmp_path / name)
    with pytest.raises(BadInputError, match=words) as refusal:
        Video(tmp_path / name)
    assert name in str(refusal.value)


def tagged(folder, tag, red, blue, pixels):
    """The picture in the colour matrix with these weights of red and blue, worked out as ITU-T H.273 says."""
    b, g, r = cv2.split(picture() / 255)
    y = red * r + (1 - red - blue) * g + blue * b
    planes = np.array([16 + 219 * y, 128 + 112 * (b - y) / (1 - blue), 128 + 112 * (r - y) / (1 - red)])

    class Tagged(Kind):
        def _stored(self, _picture):
            return av.VideoFrame.from_ndarray(planes.round().astype(np.uint8), "yuv444p").reformat(format=pixels)

        def _stream(self, container, frame):
            stream = super()._stream(container, frame)
            stream.codec_context.colorspace = tag
            return stream

    with Video(Tagged("tagged", pixels=pixels).write(folder, shots(0.1))) as video:
        return np.abs(corners(next(iter(video))) - picture()[np.ix_([10, -10], [10, -10])]).max()


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv444p"])
@pytest.mark.parametrize("matrix", [(1, 0.2126, 0.0722), (2, 0.299, 0.114), (9, 0.2627, 0.0593), (10, 0.2627, 0.0593)])
def test_colours_are_read_by_the_matrix_that_a_video_names(matrix, pixels, tmp_path):
    assert tagged(tmp_path, *matrix, pixels) <= 6


@pytest.mark.parametrize("tag", [3, 8, 11, 12])
def test_a_rare_colour_tag_does_not_stop_a_video(tag, tmp_path):
    assert tagged(tmp_path, tag, 0.299, 0.114, "yuv444p") <= 6
