"""A live record's video can lack part of its game: the recording was off, or the disk was full."""

from bisect import bisect_left

from tablecam.calls.words import clock
from tablecam.capture.video import GAP
from tablecam.media.exports.playable import frame_times
from tablecam.record.log import Record
from tablecam.words.errors import BadInputError


def refuse_unfilmed(record: Record) -> None:
    """Raises BadInputError if a play was called that the video cannot show."""
    if not (record.live and (video := record.video)):
        return
    times = frame_times(video)
    for call in record.calls:
        if call.type == "play" and bisect_left(times, call.t - GAP) == bisect_left(times, call.t + GAP):
            raise BadInputError(
                "The video of {record} lacks the play at {time}, so it cannot be refereed again or exported. "
                "Single calls can still be corrected.",
                record=record.folder.name,
                time=clock(call.t),
            )
