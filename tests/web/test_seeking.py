from contextlib import closing

import httpx

from tablecam.cli.live import DEMO
from tablecam.record.log import Record
from tablecam.web.guard import Guard
from tablecam.web.review import review_app
from tablecam.web.review_desk import Desk
from tablecam.web.server import Server
from tests.recordings import scripted_record


def test_the_video_is_served_in_ranges_so_that_a_browser_can_seek():
    guard = Guard()
    with closing(Desk(Record.open(scripted_record()))) as desk, Server(review_app(desk, guard), 0) as server:
        part = httpx.get(f"{server.url}/video?token={guard.token}", headers={"Range": "bytes=100-199"}, trust_env=False)
    assert (part.status_code, part.content) == (206, DEMO.read_bytes()[100:200])
