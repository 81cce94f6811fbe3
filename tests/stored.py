"""The data folder that version 0.1.0 left, and corrections made as a person makes them."""

import json
import shutil
from contextlib import closing
from pathlib import Path

from tablecam.calls.schema import Correction
from tablecam.record.log import LOG
from tablecam.reviewing.editor import RecordEditor

RELEASED = Path(__file__).with_name("released")
REVIEWED, LIVE, UNFINISHED = "2026-12-29-213713", "2026-12-29-213717", "2026-12-29-213725"


def released_record(home, name, video=None):
    """A copy in `home`. The reviewed record is told that its `video` lies here."""
    folder = shutil.copytree(RELEASED / "home" / "games" / name, home / "games" / name)
    if video:
        head, rest = (folder / LOG).read_bytes().split(b"\n", 1)
        line = json.loads(head)
        line["record"]["video"] = str(shutil.copy(RELEASED / "game.mp4", video))
        (folder / LOG).write_bytes(json.dumps(line).encode() + b"\n" + rest)
    return folder


def doubt_first_play(folder):
    with closing(RecordEditor(folder)) as editor:
        play = next(call for call in editor.game.calls if call.type == "play")
        editor.correct(Correction("amend", play.t, play.id, verdict="unsure"))
