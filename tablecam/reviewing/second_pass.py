"""A record's video refereed again, by other marks or rules, with the corrections carried over."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from tablecam.calls.schema import Call, Correction
from tablecam.errors import BadInputError
from tablecam.home import numbered, writing
from tablecam.language import _
from tablecam.record.game import Game
from tablecam.record.log import LOG, Record
from tablecam.record.replay import Replay
from tablecam.record.stills import EVIDENCE
from tablecam.record.writer import Log, claimed
from tablecam.reviewing.viewing import Viewing

EARLIER = "earlier"
SAME_MOMENT = 0.3
"""Seconds by which two passes over one video may differ on when a card landed."""


def preview(record: Record, viewing: Viewing) -> tuple[Game, int]:
    """The game of the new pass, and how many corrections fit none of its calls. The record stays as it is."""
    with _drafted(record, viewing, None) as (draft, lost):
        game = Game.of(draft)
    return replace(game, video=viewing.video.path, folder=None, identity=Game.of(record).identity), lost


def adopt(record: Record, viewing: Viewing) -> tuple[Record, int]:
    """The new pass becomes the record's log. The old log and its pictures move into a folder inside the record."""
    folder = record.folder
    with writing(folder), claimed(folder):
        # Read again, since another tablecam may have corrected it meanwhile.
        record = replace(Record.open(folder), reviewed=record.reviewed)
        with _drafted(record, viewing, folder) as (draft, lost):
            earlier = next(name for name in numbered(folder, EARLIER) if not name.exists())
            earlier.mkdir()
            shutil.copy2(folder / LOG, earlier)
            (draft.folder / LOG).replace(folder / LOG)
            # They are named by the ids of calls, which now mean others.
            with suppress(FileNotFoundError):
                (folder / EVIDENCE).rename(earlier / EVIDENCE)
    return Record.open(folder), lost


def news(lost: int) -> str:
    left_out = _("Corrections that no longer fit any call were left out: {count}.", count=lost)
    return " ".join([_("The video was refereed again."), *[left_out] * bool(lost)])


@contextmanager
def _drafted(old: Record, viewing: Viewing, within: Path | None) -> Iterator[tuple[Record, int]]:
    with writing(within or Path(tempfile.gettempdir())), tempfile.TemporaryDirectory(dir=within) as name:
        with Log(folder := Path(name)) as log:
            log.begin(old.started, viewing.game.settings, old.source, old.reviewed)
            log.filming(old.filming)
            viewing.write(log)
            lost = _carry_corrections(old, Record.open(folder), log)
        yield replace(Record.open(folder), fingerprint=old.fingerprint), lost


def _carry_corrections(old: Record, new: Record, log: Log) -> int:
    """Make the corrections of one pass again in another, where calls have other ids. Returns how many did not fit."""
    after, lost = Replay.of(new).referee, 0
    for made in old.made:
        again = replace(made.correction, id=_twin(made.call, after.calls) if made.call else None)
        if again.action == "void":
            again = replace(again, t=again.t + SAME_MOMENT)  # It may be dated at the very start of its round.
        try:
            if not (again.action == "add" and _has_play(after.calls, again)):
                log.correction(again, after.correct(again))
        except BadInputError:
            lost += 1
    return lost


def _twin(call: Call, calls: list[Call]) -> int | None:
    kind = call.type, call.pile, call.option
    alike = [(abs(other.t - call.t), other.id) for other in calls if (other.type, other.pile, other.option) == kind]
    return min(alike)[1] if alike and min(alike)[0] <= SAME_MOMENT else None


def _has_play(calls: list[Call], added: Correction) -> bool:
    """Whether the new pass saw for itself a play that had to be added to the old. People time it only roughly."""
    return any(
        call.type == "play"
        and call.pile == added.pile
        and abs(call.t - added.t) <= 5 * SAME_MOMENT
        and (call.card and call.card.rank) == (added.card and added.card.rank)
        for call in calls
    )
