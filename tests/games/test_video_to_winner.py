"""Games that need the whole rule book, filmed to H.264 and refereed from the file."""

from dataclasses import replace

import pytest

from tablecam.capture.video import Video
from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Look
from tablecam.simulate.script import Habits
from tablecam.simulate.trial import referee_film

BRISK = Habits(pace=1.3, hovers=0.03, no_slap=0, other_slaps=0)
SMALL = Look((600, 416), rate=15, card=102, deck=5, index="standard", surface="felt")


@pytest.fixture
def referee(tmp_path):
    def run(script, look=SMALL, least=0.9):
        film, path = Film(script, look), tmp_path / "game.mp4"
        film.save(path, quality=18, preset="ultrafast")
        with Video(path) as video:
            trial = referee_film(film, video)
        tally, misses = trial.tally, "\n".join(trial.tally.misses)
        assert wins(trial.calls) == wins(script.calls), misses
        assert (tally.false_accusations, tally.false_winners) == (0, 0), misses
        assert tally.plays_right >= least * tally.plays, misses
        return trial.calls

    return run


def of_type(calls, *kinds):
    return [call for call in calls if call.type in kinds]


def wins(calls):
    return [(call.type, call.round, call.player) for call in of_type(calls, "round_won", "match_won")]


def test_four_players_with_two_decks(referee):
    script = script_game(4, HouseRules(players=4, best_of=1), BRISK)
    # Arms lie along the whole row, so many cards land unseen and are put down to the wrong player.
    calls = referee(script, replace(SMALL, size=(840, 416)), least=0.75)
    assert {call.player for call in of_type(calls, "play")} >= set(script.seats)


def test_side_piles_of_ten_last_beyond_five_stalls(referee):
    script = script_game(111, HouseRules(side_pile=10, best_of=1), BRISK)
    calls = referee(script)
    assert len(of_type(calls, "stall")) == len(of_type(script.calls, "stall")) > 5
    assert not of_type(calls, "reshuffle")


def test_a_joker_as_the_last_card_wins_nothing(referee):
    script = script_game(73, HouseRules(jokers=True, side_pile=10, best_of=1), replace(BRISK, last_joker=1))
    calls = referee(script)
    [joker] = [call for call in calls if call.reason == "last_joker"]
    assert joker.verdict == "illegal"
    assert joker.player != of_type(calls, "round_won")[0].player


def test_the_player_who_did_not_finish_slaps_first(referee):
    script = script_game(30, HouseRules("spit"), replace(BRISK, other_slaps=1), rounds=1)
    [won], [true] = of_type(referee(script), "round_won"), of_type(script.calls, "round_won")
    assert (won.slap, won.pile, won.taken_by) == (True, true.pile, true.taken_by)
    assert won.taken_by != won.player


def test_spit_to_its_end(referee):
    calls = referee(script_game(183, HouseRules("spit"), BRISK))
    assert len(of_type(calls, "round_start")[-1].tops) == 1
    assert of_type(calls, "match_won")
