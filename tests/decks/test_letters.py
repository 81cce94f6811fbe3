from dataclasses import replace

from tablecam.cli.letters import letter_warning
from tablecam.record.game import Game
from tablecam.referee.calls import Call
from tablecam.rules.house import HouseRules
from tablecam.settings import Settings
from tablecam.table.check import WORDS
from tests.decks.cards import DUTCH, dealt_video


def test_a_review_names_the_letter_that_it_could_not_read(tmp_path):
    video = dealt_video(tmp_path / "game.mp4", ["9C", "QH"], letters=DUTCH)
    nine, queen = (Call(t, "play", t, t) for t in (0, 1))
    game = Game("game", Settings(HouseRules()), [nine, queen], None, 2, video, notes=[WORDS["deck"]])
    assert "the letter V" in letter_warning(game)
    assert letter_warning(replace(game, calls=[nine])) is None
