from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile

import cv2
import numpy as np
import pytest

from tablecam.calls.schema import Call, MissedChance
from tablecam.measurements import Framing, PileEvent, Reading, Sight, Tick, Top, Trouble
from tablecam.media.report import page
from tablecam.media.report.certainty import certainty
from tablecam.media.report.chart import chart
from tablecam.media.report.exhibits import find_exhibits
from tablecam.media.report.page import disputed, report_page, write_report
from tablecam.record import stills
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.results.figures import quickest
from tablecam.results.outcomes import MatchResult
from tablecam.results.rounds import rounds
from tablecam.results.scoresheet import Scoresheet
from tablecam.results.standings import standings
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import script_game
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tests.recordings import scripted_record
from tests.results.calls import calls_of

TOP, BOTTOM = Seat.TOP, Seat.BOTTOM


def recorded(**how):
    return RecordedGame.of(Record.open(scripted_record(**how)))


def game_of(*plays):
    """Each play is (t, player, pile, verdict), after a start at 1 s."""
    calls = [Call(0, "round_start", 1, 1, round=1, tops=(None, None), cards_left={TOP: 20, BOTTOM: 20})]
    for t, player, pile, verdict in plays:
        race = {"reason": "beaten", "beaten_by": BOTTOM} if verdict == "beaten" else {}
        calls.append(
            Call(len(calls), "play", t, t, pile=pile, player=player, verdict="illegal" if race else verdict, **race)
        )
    return RecordedGame("game", Settings(), calls, Scoresheet(), 60)


def test_each_players_figures():
    bottom, top = players = (
        game_of(
            (2.0, BOTTOM, 0, "legal"),
            (2.2, BOTTOM, 0, "legal"),
            (2.6, BOTTOM, 1, "legal"),
            (2.9, TOP, 1, "beaten"),
            (4.2, TOP, 0, "legal"),
            (5.0, TOP, 0, "illegal"),
            (5.4, BOTTOM, 0, "legal"),
            (6.0, TOP, 1, "unsure"),
        )
    ).players
    assert (bottom.plays, bottom.fouls, bottom.longest_streak, bottom.races_won, bottom.races_lost) == (4, 0, 3, 1, 0)
    assert (top.plays, top.fouls, top.unsure, top.longest_streak, top.races_won, top.races_lost) == (4, 1, 1, 1, 0, 1)
    assert (bottom.median_reaction, bottom.best_reaction, top.best_reaction) == pytest.approx((1.0, 0.4, 2.0))
    assert quickest(players) is bottom


def test_cards_a_minute_and_the_three_slowest_reactions():
    turns = [(2, BOTTOM), (3, TOP), (7, BOTTOM), (8, TOP), (10, BOTTOM), (10.5, TOP), (13.5, BOTTOM), (16, TOP)]
    bottom, _top = game_of(*((t, seat, 0, "legal") for t, seat in turns)).players
    assert bottom.cards_a_minute == pytest.approx(4 / (15 / 60))
    assert [(each.seconds, each.play.t) for each in bottom.slowest] == [(4, 7), (3, 13.5), (2, 10)]


def test_speed_and_spit_are_kept_apart_and_spit_has_its_missed_chances():
    missed = MissedChance(12.5, BOTTOM, Card.parse("8C"), Card.parse("9S"))
    spit = [replace(call, id=call.id + 10, t=call.t + 10) for call in calls_of("t", game="spit")]
    spit[1:] = [replace(spit[1], t=15), replace(spit[2], t=16, missed=(missed,))]
    sheet = Scoresheet.of(Settings(unseated=("Ana", "Sam")), recording=True)
    game = RecordedGame("game", Settings(), [*calls_of("t"), *spit], sheet, 60)
    body = page.report_body(game, {}, None)
    speed_table, spit_table = (part.partition("</table>")[0] for part in body.split('class="figures"')[1:])
    assert ("2.00 s" in speed_table, "4.00 s" in speed_table, "Missed" in speed_table) == (True, False, False)
    assert ("2.00 s" in spit_table, "4.00 s" in spit_table) == (False, True)
    assert "Missed chances</th><td>1</td><td>0</td>" in spit_table
    assert "until the opponent played there" in body
    played = [(datetime.now(UTC), MatchResult.of(match)) for match in game.results.matches]
    [sam] = [each for each in standings(played, {}) if each.name == "Sam"]
    assert sam.to_json()["reaction_by_game"] == {"speed": 2, "spit": 4}


def test_the_chart_runs_from_the_deal_to_the_referees_count():
    game = recorded(video=None)
    [played] = rounds(game.calls)
    for seat in game.seats:
        assert (played.counts(seat)[0][1], played.counts(seat)[-1][1]) == (
            20,
            Replay.of(Record.open(game.folder)).referee.score.cards_left[seat],
        )
    drawn = chart(game, played)
    assert [mark.call for mark in drawn.fouls] == disputed(game)
    assert [mark.width > 5 for mark in drawn.stalls] == [True]


def until(measurements, t):
    return list(takewhile(lambda each: not (isinstance(each, Tick) and each.t >= t), measurements))


def late(measurements):
    """The picture begins when the centre cards are already face up."""
    first = next(each for each in measurements if isinstance(each, Top) and each.reading)
    dealt = [each for each in measurements if isinstance(each, Top) and not each.reading and abs(each.at) < 6]
    return [Framing(first.since), *(each for each in measurements[1:] if each not in dealt)]


def dark(measurements):
    for sight in (Sight(17.2, Trouble.DARK), Sight(17.6, None)):
        measurements.insert(len(until(measurements, sight.t)), sight)
    return measurements


def unread(measurements):
    return [replace(m, reading=Reading()) if isinstance(m, PileEvent) and 4 < m.t < 4.1 else m for m in measurements]


@pytest.mark.parametrize(
    ("edit", "level", "words"),
    [
        (iter, "Sure", "All of Ana's cards were counted"),
        (late, "Not sure", "the counts are unknown"),
        (dark, "Fairly sure", "too dark: from 0:17.2 to 0:17.6"),
        (unread, "Fairly sure", "could not be read: at 0:04.1"),
        (lambda measurements: until(measurements, 20), "Not sure", "does not show the end"),
    ],
)
def test_it_says_how_sure_it_is_and_what_it_missed(edit, level, words):
    found = certainty(recorded(video=None, edit=edit))
    assert found.grade == level
    assert words in " ".join([*found.reasons, *found.unseen])


@pytest.mark.parametrize(
    "house", [HouseRules(), HouseRules(game="spit"), HouseRules(players=4), HouseRules(runs=True, jokers=True)]
)
def test_every_game_has_a_report(house):
    game = recorded(video=None, script=script_game(3, house, rounds=3))
    html = report_page(game).decode()
    assert html.count('class="plot"') == len(rounds(game.calls)) > 1
    assert html.count("<tr class=") == len(game.calls)
    assert html.index("</h1>") < html.index("<h2>")


def test_before_and_after_show_the_two_cards():
    game = recorded()
    race, foul = disputed(game)
    moments = find_exhibits(game, [race, foul], replay=False)

    def ink(jpeg):
        """The shares of red and of black on the card."""
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        third = len(picture) // 3
        _, green, red = picture[third:-third, third:-third].astype(int).T
        return ((red > 150) & (green < 80)).mean(), (red < 90).mean()

    assert (foul.on.code, foul.card.code, race.card.code) == ("TS", "6S", "TD")
    assert ink(moments[foul.id].before)[1] > ink(moments[foul.id].after)[1] > 0.03
    assert ink(moments[race.id].after)[0] > 0.05


def test_a_record_with_no_video_uses_the_pictures_that_it_kept():
    game = recorded(video=None)
    for path in stills.picture_paths(game.folder, disputed(game)[0].id):
        path.parent.mkdir(exist_ok=True)
        cv2.imwrite(str(path), np.zeros((40, 60, 3), np.uint8))
    html = report_page(game).decode()
    assert (html.count("<img"), html.count("<video"), html.count("No picture of this call")) == (2, 0, 1)


def test_a_minute_in_which_every_play_is_doubted_stays_under_5_mb():
    game = recorded()
    doubted = [replace(call, verdict="unsure") if call.type == "play" else call for call in game.calls]
    game = replace(game, calls=doubted)
    calls = disputed(game)
    assert len(calls) > 35
    html = report_page(game)
    assert html.count(b"<video") == len(calls) + 1
    assert len(html) < 5_000_000


def test_a_failed_write_leaves_the_old_report(tmp_path, monkeypatch):
    report = tmp_path / "out" / "game.html"
    report.parent.mkdir()
    report.write_text("the old report")
    game = recorded(video=None)

    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(page.Path, "write_bytes", full_disk)
    with pytest.raises(BadInputError, match="No space left"):
        write_report(game, report)
    assert [path.read_text() for path in report.parent.iterdir()] == ["the old report"]
