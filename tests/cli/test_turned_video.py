"""Whatever is made from a video survives a picture that changes shape in mid-game."""

import numpy as np

from tablecam.capture.video import Video
from tests.cli.reviews import review
from tests.recordings import Kind, each, scripted_record


def test_the_report_and_the_annotated_video_of_a_game_that_turns(tmp_path):
    path = Kind("first", "game.ts").make(tmp_path, end=4, every=5)
    turned = Kind("second", "rest.ts", change=each(np.rot90)).make(tmp_path, start=4, end=16, every=5)
    path.write_bytes(path.read_bytes() + turned.read_bytes())
    run = review(scripted_record(path), "--report", tmp_path / "game.html", "--annotate", tmp_path / "drawn.mp4")
    assert run.status == 0, run.err
    assert "data:image/jpeg" in (tmp_path / "game.html").read_text(encoding="utf-8")
    with Video(tmp_path / "drawn.mp4") as drawn:
        first, *_, last = drawn
    edge = np.s_[100:200, :40]
    assert (first.picture[edge].mean() > 30, last.picture[edge].mean() < 5) == (True, True)
