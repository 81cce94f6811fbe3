"""The real command at a scripted table. Each line of standard input names a method of the table, and is answered."""

import json
import sys
import threading

import pytest

from tablecam.cli.app import main
from tablecam.live.session import Session
from tests.live_table import Camera, ScriptedTable, Table

patch, camera, run = pytest.MonkeyPatch(), Camera(), Session.run
patch.setattr(Table, "__init__", lambda table: None)
table = ScriptedTable(patch)


def connect(url):
    print(f"connected to {url}", file=sys.stderr, flush=True)
    return camera


def obey():
    for number, line in enumerate(sys.stdin):
        method, *arguments = json.loads(line)
        getattr(table, method)(*arguments)
        print(f"step {number} is done", file=sys.stderr, flush=True)


def scripted(session, page_wait):
    table.session, table.camera = session, camera
    threading.Thread(target=obey, daemon=True).start()
    run(session, page_wait)


patch.setattr("tablecam.capture.choose.Stream", connect)
patch.setattr(Session, "run", scripted)
main()
