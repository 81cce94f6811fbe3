import pytest

from tablecam.calls.schema import Correction
from tablecam.record.log import LOG, Record, read_lines
from tablecam.record.replay import Replay
from tablecam.record.writer import Log
from tablecam.referee import serialisation
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import script_game
from tablecam.simulate.perfect import measurements_of
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tablecam.words.remarks import Remark
from tests.recordings import judged

SETTINGS = Settings(HouseRules(doubles=True), {Seat.TOP: "سام"}, unseated=("Ana",))


def lines(calls):
    return sorted((call.to_json() | {"called": 0} for call in calls), key=lambda line: line["id"])


@pytest.fixture
def played():
    referee = Referee(SETTINGS.house)
    with Log.create(SETTINGS, "Overhead") as log:
        log.steps(judged(referee, measurements_of(script_game(1, SETTINGS.house, rounds=1))))
        play = next(call for call in referee.calls if call.type == "play")
        for correction in (
            Correction("amend", 0, play.id, verdict="unsure"),
            Correction("remove", 0, play.id),
            Correction("undo", 0),
        ):
            log.correction(correction, referee.correct(correction))
        log.finish(500, referee.finish(500))
    return log.folder, referee


def test_a_record_gives_back_its_settings_its_corrected_calls_and_the_same_referee(played):
    folder, referee = played
    record = Record.open(folder)
    assert (record.settings, record.source, record.end, record.video) == (SETTINGS, "Overhead", 500, None)
    assert [correction.action for correction in record.corrections] == ["amend"]
    assert lines(record.standing) == lines(referee.calls) == lines(Replay.of(record).referee.calls)
    assert Replay.of(record).referee.score == referee.score


def test_the_log_has_each_measurement_as_it_was_given_and_each_call_with_its_key(played):
    folder, referee = played
    logged = [line for _number, line in read_lines(folder)]
    given = judged(Referee(SETTINGS.house), measurements_of(script_game(1, SETTINGS.house, rounds=1)))
    assert [serialisation.from_json(line["measurement"]) for line in logged if "measurement" in line] == [
        step.measurement for step in given
    ]
    assert {call.id: call.key for call in Record.open(folder).standing} == {call.id: call.key for call in referee.calls}


@pytest.mark.parametrize("insisted", ["", "game", "players", "game players"])
def test_a_record_keeps_what_was_said_in_earnest(insisted):
    with Log.create(Settings(insisted=frozenset(insisted.split())), "Overhead") as log:
        assert Record.open(log.folder).settings.find_out == {"game", "players"} - set(insisted.split())


def test_a_referee_that_now_judges_otherwise_keeps_the_ids_and_the_corrections(monkeypatch):
    referee = Referee(SETTINGS.house)
    with monkeypatch.context() as older, Log.create(SETTINGS, "Overhead") as log:
        older.setattr("tablecam.referee.round_state.RoundState.patience", 0.5)  # so that it prompts after many cards
        log.steps(judged(referee, measurements_of(script_game(1, SETTINGS.house, rounds=1))))
        play = [call for call in referee.calls if call.type == "play"][-2]
        prompt = [call for call in referee.calls if call.type == "stall"][-1]
        for correction in (
            Correction("amend", 0, play.id, verdict="unsure"),
            Correction("remove", 0, prompt.id),
            Correction("undo", 0),
        ):
            log.correction(correction, referee.correct(correction))
    plays, again = (
        lines(call for call in each.calls if call.type == "play")
        for each in (referee, Replay.of(Record.open(log.folder)).referee)
    )
    assert again == plays
    assert [line["id"] for line in again if line.get("corrected")] == [play.id]


def test_a_log_cut_off_anywhere_opens_and_can_be_added_to(played):
    folder, _ = played
    whole = (folder / LOG).read_bytes()
    for length in range(whole.index(b"\n") + 1, len(whole), 1777):
        (folder / LOG).write_bytes(whole[:length])
        calls = Record.open(folder).calls
        with Log(folder) as log:
            log.notes([Remark("cut")])
        assert (Record.open(folder).calls, Record.open(folder).notes) == (calls, [Remark("cut")])
        assert whole.startswith((folder / LOG).read_bytes().removesuffix(b'{"notes":[{"code":"cut","values":{}}]}\n'))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda log: b"", "damaged"),
        (lambda log: b"[1]\n", "damaged"),
        (lambda log: b"[]\n", "damaged"),
        (lambda log: log.replace(b'"version":3', b'"version":7'), "version 7. Update"),
    ],
)
def test_a_spoilt_log_gets_a_clear_error(played, spoil, words):
    path = played[0] / LOG
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(BadInputError, match=words):
        Record.open(path.parent)


def test_records_begun_in_the_same_second_have_their_own_folders(tmp_path):
    with Log.create(SETTINGS, "a") as first, Log.create(SETTINGS, "b") as second:
        assert first.folder != second.folder
    with pytest.raises(BadInputError, match="no game record"):
        Record.open(tmp_path)
