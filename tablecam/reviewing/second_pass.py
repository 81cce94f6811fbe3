"""A record's video refereed again, by other marks or rules, with the corrections carried over."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from tablecam.calls.schema import Call, Correction
from tablecam.record.game import RecordedGame
from tablecam.record.log import LOG, Record
from tablecam.record.scorekeeper import Scorekeeper
from tablecam.record.stills import EVIDENCE
from tablecam.record.writer import Log, claimed
from tablecam.results.scoresheet import Scoresheet
from tablecam.reviewing.video_pass import VideoPass
from tablecam.storage.home import numbered, writing
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message

EARLIER = "earlier"
SAME_MOMENT = 0.3
"""Seconds by which two passes over one video may differ on when a card landed."""


def preview(record: Record, video_pass: VideoPass) -> tuple[RecordedGame, int]:
    """The game of the new pass, and how many corrections fit none of its calls. The record stays as it is."""
    with _drafted(record, video_pass.first_sheet, video_pass, None) as (draft, lost):
        game = RecordedGame.of(draft)
    return replace(game, video=video_pass.video.path, folder=None, identity=RecordedGame.of(record).identity), lost


def adopt(record: Record, video_pass: VideoPass) -> tuple[Record, int]:
    """The new pass becomes the record's log. The old log and its pictures move into a folder inside the record."""
    folder = record.folder
    with writing(folder), claimed(folder):
        # Read again, since another tablecam may have corrected it meanwhile.
        before, record = record.sheet, replace(Record.open(folder), reviewed=record.reviewed)
        with _drafted(record, _with_changes(video_pass.first_sheet, before, record.sheet), video_pass, folder) as (
            draft,
            lost,
        ):
            earlier = next(name for name in numbered(folder, EARLIER) if not name.exists())
            earlier.mkdir()
            shutil.copy2(folder / LOG, earlier)
            (draft.folder / LOG).replace(folder / LOG)
            # They are named by the ids of calls, which now mean others.
            with suppress(FileNotFoundError):
                (folder / EVIDENCE).rename(earlier / EVIDENCE)
    return Record.open(folder), lost


def news(lost: int) -> Message:
    left_out = Message("Corrections that no longer fit any call were left out: {count}.", count=lost)
    return Message("The video was refereed again.").adding(left_out if lost else "")


@contextmanager
def _drafted(old: Record, now: Scoresheet, video_pass: VideoPass, within: Path | None) -> Iterator[tuple[Record, int]]:
    with writing(within or Path(tempfile.gettempdir())), tempfile.TemporaryDirectory(dir=within) as name:
        with Log(folder := Path(name)) as log:
            log.begin(old.started, video_pass.game.settings, old.source, old.reviewed)
            log.filming(old.filming)
            video_pass.write(log)
            keeper = Scorekeeper.of(log, Record.open(folder))
            lost = _carry_corrections(old, keeper)
            keeper.change(now, video_pass.t)
            keeper.change(keeper.results.at_the_end(), video_pass.t)
        yield replace(Record.open(folder), fingerprint=old.fingerprint), lost


def _with_changes(sheet: Scoresheet, before: Scoresheet, after: Scoresheet) -> Scoresheet:
    """With the names and the length that were put right in the record while the video was being refereed."""
    sheet = replace(sheet.seated(*after.seatings[len(before.seatings) :]), edited=sheet.edited or after.edited)
    return sheet if after.length == before.length else sheet.with_length(after.length)


def _carry_corrections(old: Record, keeper: Scorekeeper) -> int:
    """Make the corrections of one pass again in another, where calls have other ids. Returns how many did not fit."""
    lost = 0
    for made in old.made:
        calls, again = keeper.results.calls, made.correction
        if again.action not in ("winner", "void"):
            again = replace(again, id=_twin(made.call, calls) if made.call else None)
        elif made.call or again.action == "void":
            # It may be dated at the very start of its round.
            again = replace(again, id=None, t=(made.call or again).t + SAME_MOMENT)
        try:
            if not (again.action == "add" and _has_play(calls, again)):
                keeper.correct(replace(again, t=min(again.t, old.end)))
        except BadInputError:
            lost += 1
    return lost


def _twin(call: Call, calls: Sequence[Call]) -> int | None:
    kind = call.type, call.pile, call.option
    alike = [(abs(other.t - call.t), other.id) for other in calls if (other.type, other.pile, other.option) == kind]
    return min(alike)[1] if alike and min(alike)[0] <= SAME_MOMENT else None


def _has_play(calls: Sequence[Call], added: Correction) -> bool:
    """Whether the new pass saw for itself a play that had to be added to the old. People time it only roughly."""
    return any(
        call.type == "play"
        and call.pile == added.pile
        and abs(call.t - added.t) <= 5 * SAME_MOMENT
        and (call.card and call.card.rank) == (added.card and added.card.rank)
        for call in calls
    )
