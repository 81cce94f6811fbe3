"""A video's picture alone, for sharing: no sound, no place, no date and no name of a device."""

from collections.abc import Callable
from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext

from tablecam.capture.video import Video
from tablecam.capture.video_file import open_video
from tablecam.media.exports.playable import plays_everywhere
from tablecam.media.exports.video_writer import TIME_BASE, VideoWriter
from tablecam.words.remarks import Remark

WITHOUT_NOTES = "filter_units=remove_types=6"
"""H.264 has its own place for notes, in which camcorders put the date and the location."""
FAITHFUL = {"crf": "14"}


def write_bare(source: Path, notes: list[Remark], path: Path, done: Callable[[float], None]) -> None:
    """Ordinary H.264 is copied, since encoding it again can change a call. `notes` are those of its review."""
    with Video(source) as video:
        if plays_everywhere(video) and not any(note.tells_of_damage for note in notes):
            _copy(source, path)
            return
        with VideoWriter(path, video.size, video.rate, FAITHFUL) as film:
            film.add_all(video, done)


def _copy(source: Path, path: Path) -> None:
    container, stream = open_video(source)
    with container, av.open(f"file:{path}", "w", "mp4", container_options={"movflags": "faststart"}) as bare:
        copy = bare.add_stream_from_template(stream)
        tick = stream.time_base or TIME_BASE
        cleaner = BitStreamFilterContext(WITHOUT_NOTES, stream, copy)
        for packet in container.demux(stream):
            # The last packet of a game that was killed may be torn.
            for clean in cleaner.filter(packet) if packet.size and not packet.is_corrupt else ():
                clean.stream, clean.time_base = copy, tick
                bare.mux(clean)
