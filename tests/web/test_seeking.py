from tablecam.cli.live import DEMO
from tests.recordings import scripted_record


def test_the_video_is_served_in_ranges_so_that_a_browser_can_seek(app):
    part = app.get(f"/api/games/{scripted_record().name}/video", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content) == (206, DEMO.read_bytes()[100:200])
