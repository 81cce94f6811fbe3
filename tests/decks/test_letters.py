import pytest

from tablecam.capture.frame import Frame
from tablecam.table.landings import LandingWatcher
from tablecam.vision.reader import Reader
from tests.cli.reviews import review
from tests.decks.cards import DUTCH, dealt, spread
from tests.films import video


@pytest.mark.parametrize(("name", "named"), [("foreign-deck", True), ("opening", False)])
def test_a_review_names_the_letter_that_it_could_not_read(name, named):
    run = review(video(name))
    assert (run.status, "the letter V" in run.err) == (0, named), run.err


def test_a_card_with_a_v_is_handed_over_for_calibration_though_it_stays_unread():
    watcher = LandingWatcher(Reader(), every_card=True)
    landings = [landing for frame in dealt(["9C", "QH", "QS", "4D"], letters=DUTCH) for landing in watcher.watch(frame)]
    assert [landing.card and landing.card.code for landing in landings] == ["9C", None, None, "4D"]


@pytest.mark.parametrize("gap", [0.25, 2])
def test_a_spread_is_handed_over_from_a_few_frames_that_are_all_the_same(gap):
    watcher, picture = LandingWatcher(Reader(), every_card=True), spread(["7S", "QH"], DUTCH)
    landings = [landing for step in range(12) for landing in watcher.watch(Frame.of(step * gap, picture))]
    assert sorted(landing.card.code if landing.card else "V" for landing in landings) == ["7S", "V"]
