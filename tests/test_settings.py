import codecs
import sys
from dataclasses import replace

import pytest

from tablecam.referee.referee import Referee
from tablecam.results.people import Lineup
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import script_game
from tablecam.simulate.perfect import measurements_of
from tablecam.storage.settings import FROM_THE_DEAL, Settings, load_settings, save_settings, settings_path
from tablecam.words.errors import BadInputError
from tests.cli.reviews import tablecam

TEXT = '# ours\r\ndoubles = true\r\nside-pile = 10\r\n\r\n[names]\r\ntop = "Zoë"\r\n'


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("cp1252"),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_a_file_as_notepad_saves_it(tmp_path, data):
    (path := tmp_path / "house.toml").write_bytes(data)
    assert load_settings(path) == Settings(HouseRules(doubles=True, side_pile=10), {Seat.TOP: "Zoë"})


@pytest.mark.parametrize("saved_as", [None, "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("code_page", "name"),
    [("cp874", "สมชาย"), ("cp932", "太郎"), ("cp936", "小明"), ("cp949", "민수"), ("cp950", "小華"),
     ("cp1250", "Małgosia"),
     ("cp1251", "Оля"), ("cp1252", "Søren"), ("cp1253", "Νίκος"), ("cp1254", "Ayşe"), ("cp1255", "דוד"),
     ("cp1256", "ليلى"), ("cp1257", "Jānis"), ("cp1258", "Đưc"), ("ANSI_X3.4-1968", "Ana")],
)  # fmt: skip
def test_a_name_is_read_on_a_system_of_any_code_page(tmp_path, monkeypatch, code_page, name, saved_as):
    monkeypatch.setattr("locale.getencoding", lambda: code_page)
    pasted = "\N{RIGHT-TO-LEFT MARK}" * bool(saved_as) + name
    (path := tmp_path / "house.toml").write_bytes(f'names = ["{pasted}"]'.encode(saved_as or code_page))
    assert load_settings(path).unseated == (name,)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dubles = true", "no setting 'dubles'.*Did you mean doubles"),
        ("side_pile = 30", "--side-pile 30 .*house.toml"),
        ('side_pile = "ten"', "side_pile .* whole number"),
        ("players = true", "players .* whole number"),
        ("runs = true\ndoubles = yes\n", "line 2.*doubles = yes"),
        ("game = “spit”", "straight quotes"),
        ("version = 3", "newer tablecam"),
        ("best_of = 1\nbest-of = 3", "twice"),
        ('[names]\nnorth = "Ana"', "'north' .* no seat"),
        ('[names]\ntop = "Ana"\ndoubles = true', "doubles stands under"),
        ("names = [1, 2]", "must be text"),
        ("\0\0\0", "no settings file"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, words):
    (path := tmp_path / "house.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BadInputError, match=words):
        load_settings(path)


def test_a_file_that_notepad_gave_another_ending(tmp_path):
    (tmp_path / "house.toml.txt").touch()
    with pytest.raises(BadInputError, match=r"saved it as house\.toml\.txt"):
        load_settings(tmp_path / "house.toml")


def test_saved_settings_come_back_and_flags_win():
    settings = Settings(HouseRules(runs=True, players=3), {Seat.TOP: 'a="b", 🂡'}, "old", "C:\\cam", ("Bo", "Li"))
    save_settings(settings, Settings())
    assert load_settings() == settings
    assert load_settings(runs=False, players=None).house == HouseRules(players=3)
    assert load_settings(game="Slam").house == HouseRules("spit")


@pytest.mark.parametrize(
    ("names", "seats", "expected"),
    [
        ("Ana, Sam", "top bottom", {"bottom": "Ana", "top": "Sam"}),
        ("Ana,Sam", "right left", {"left": "Ana", "right": "Sam"}),
        ("Top=Ana,Sam", "top bottom", {"top": "Ana", "bottom": "Sam"}),
        ("=1+1,<b>\x1b", "top bottom", {"bottom": "=1+1", "top": "<b>"}),
    ],
)
def test_names_find_their_seats(names, seats, expected):
    assert Lineup.of(load_settings(names=names)).at(map(Seat, seats.split())).names == expected


@pytest.mark.parametrize(
    ("names", "words"),
    [("A,B,C", "more names"), ("top=A,top=B", "two players"), ("up=A", "no seat"), ("A" * 41, "long")],
)
def test_names_that_cannot_be_seated(names, words):
    with pytest.raises(BadInputError, match=words):
        load_settings(names=names, players=2)


def test_up_to_four_names_need_no_number_of_players_in_speed():
    assert load_settings(names="A,B,C,D").unseated == tuple("ABCD")
    for flags in ({"names": "A,B,C,D,E"}, {"names": "A,B,C", "game": "spit"}):
        with pytest.raises(BadInputError, match="more names"):
            load_settings(**flags)


@pytest.mark.parametrize(
    ("text", "flags", "found_out"),
    [
        ("", {}, "game players"),
        ("", {"game": "speed"}, "players"),
        ("", {"players": 2}, "game"),
        ('version = 1\ngame = "speed"\nplayers = 2', {}, "game players"),
        ('version = 1\ngame = "speed"\nplayers = 3', {}, "game"),
        ('version = 1\ngame = "speed"\nplayers = 2', {"game": "speed", "players": 2}, ""),
        ('version = 2\ngame = "speed"\nplayers = 2', {}, ""),
        ('game = "speed"', {}, "players"),
    ],
)
def test_what_nobody_has_said_is_left_to_the_deal(tmp_path, text, flags, found_out):
    (path := tmp_path / "house.toml").write_text(text)
    assert load_settings(path, **flags).find_out == set(found_out.split())


def change(text, encoding="utf-8", **changes):
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_text(text, encoding=encoding)
    before = load_settings()
    save_settings(replace(before, **changes), before)
    assert load_settings() == replace(before, **changes)
    return settings_path().read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("names", [{"names": {Seat.BOTTOM: "سام"}}, {"names": {}, "unseated": ("Ana", "Sam")}])
def test_saving_keeps_the_users_comments_and_spelling(names, encoding):
    text = '# Zoë’s\nSide-Pile = 10  # long\ndeck = "a" # red\n\n[names] # us\n# window\ntop = "Zoë" # eldest\n# end\n'
    saved = change(text, encoding, house=HouseRules(doubles=True, side_pile=7), deck=None, **names)
    assert saved.startswith("# Zoë’s\nSide-Pile = 7  # long\n")
    assert [saved.count(f"# {word}") for word in ("red", "us", "window", "eldest", "end")] == [1] * 5


@pytest.mark.parametrize("names", [{"names": {Seat.TOP: "Jo", Seat.LEFT: "Kim"}}, {"names": {}, "unseated": ("Jo",)}])
@pytest.mark.parametrize(
    "text",
    [
        'names.top = "Zoë"\n',
        'names.top = "Zoë"\nruns = true\nnames.bottom = "Al"',
        'names = {top = "Zoë"}',
        'names = [\n  "Zoë",\n]',
        'names = "Zoë"',
        '[Names]\nTop = "Zoë"',
        "",
    ],
)
def test_names_are_saved_over_any_way_of_writing_them(text, names):
    assert "Jo" in change(text, camera="1", **names)


def test_a_file_of_version_1_is_upgraded_only_to_say_something_in_earnest():
    text = 'version = 1\ngame = "speed" # ours\nplayers = 2\n'
    assert change(text, house=HouseRules(doubles=True)) == text + "doubles = true\n"
    assert change(text, insisted=frozenset({"game"})) == 'version = 2\ngame = "speed" # ours\n'
    assert change(text, house=HouseRules(players=3)).startswith("version = 2\nplayers = 3\n")


@pytest.mark.parametrize(
    "text", ['version = 2\ngame = "speed"\nplayers = 3', 'version = 1\ngame = "spit"\nplayers = 2']
)
def test_going_back_to_finding_out_is_saved(text):
    assert change(text, house=HouseRules(), insisted=frozenset()) == "version = 2\n"


def test_options_for_one_run_are_never_saved():
    before = load_settings(game="spit", doubles=True)
    save_settings(replace(before, house=replace(before.house, stacking=True)), before)
    assert load_settings() == Settings()
    assert load_settings(game="spit").house == HouseRules("spit", stacking=True)

    before = load_settings(decks=2)
    with pytest.raises(BadInputError, match="only with the options"):
        save_settings(replace(before, house=replace(before.house, side_pile=30)), before)
    assert load_settings() == Settings()


def test_each_game_keeps_its_rules_while_the_other_is_played():
    speed, spit = HouseRules(runs=True, side_pile=10, first_to=4), HouseRules("spit", stacking=True)
    save_settings(Settings(speed), Settings())
    before = load_settings(jokers=True)
    save_settings(playing_spit := replace(before, house=spit), before)
    assert (load_settings().house, load_settings(game="speed").house) == (spit, speed)

    save_settings(replace(playing_spit, house=replace(speed, jokers=True, runs=False)), playing_spit)
    assert (load_settings().house, load_settings(game="spit").house) == (replace(speed, runs=False), spit)


@pytest.mark.parametrize(
    ("text", "dealt"),
    [
        ("stacking = true", HouseRules(best_of=1)),
        ("stacking = true", HouseRules("spit", stacking=True)),
        ('game = "speed"\nstacking = true', HouseRules(best_of=1)),
        ('game = "spit"\nstacking = true\nruns = true\nplayers = 3', HouseRules("spit", stacking=True)),
    ],
)
def test_a_rule_of_the_other_game_in_the_file_changes_no_call(tmp_path, text, dealt):
    def calls(settings):
        referee = Referee(settings.house, settings.find_out)
        for measurement in measurements:
            referee.judge(measurement)
        return [(call.type, call.game, call.card, call.player, call.verdict, call.reason) for call in referee.calls]

    (path := tmp_path / "house.toml").write_text(f"best_of = 1\n{text}")
    measurements = measurements_of(script_game(1, dealt, rounds=1))
    as_dealt = calls(Settings(dealt, insisted=FROM_THE_DEAL))
    assert (calls(load_settings(path)), as_dealt[0][:2]) == (as_dealt, ("round_start", dealt.game))


def test_an_option_overrules_the_saved_rule_that_it_clashes_with(tmp_path):
    (path := tmp_path / "house.toml").write_text('first-to = 4\non_foul = "forfeit"\ndeck = "dutch"')
    assert load_settings(path, best_of=1, children=True, deck="None") == Settings(HouseRules(best_of=1, children=True))
    for flags, words in (
        ({"best_of": 3, "first_to": 2}, "one of them"),
        ({"children": True, "on_foul": "forfeit"}, "forfeits"),
    ):
        with pytest.raises(BadInputError, match=words):
            load_settings(**flags)


@pytest.mark.parametrize("names", ['"ليلى، عمر"', '["ليلى"، "عمر"]', '["\u202eليلى", "\\u202Dعمر"]\u200f'])
def test_a_file_as_it_is_typed_in_arabic(tmp_path, names):
    (path := tmp_path / "house.toml").write_text(f"best_of = ٥\nside_pile = ۱۰\nnames = {names}", encoding="utf-8")
    assert load_settings(path) == Settings(HouseRules(best_of=5, side_pile=10), unseated=("ليلى", "عمر"))


def test_settings_that_cannot_be_read_are_not_written_over(home):
    home.mkdir()
    settings_path().write_text("doubles = yes")
    with pytest.raises(BadInputError, match="doubles = yes"):
        save_settings(Settings(deck="a"), Settings())
    assert settings_path().read_text() == "doubles = yes"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and its data folder is the user's own")
def test_the_data_folder_is_private_and_a_private_file_stays_so(home, tmp_path):
    save_settings(Settings(deck="a"), Settings())
    assert home.stat().st_mode & 0o777 == 0o700
    home.chmod(0o755)
    tablecam("games")
    assert home.stat().st_mode & 0o777 == 0o700

    linked = settings_path().replace(tmp_path / "dotfile.toml")
    settings_path().symlink_to(linked)
    linked.chmod(0o600)
    change("", deck="b")
    assert (settings_path().is_symlink(), linked.stat().st_mode & 0o777) == (True, 0o600)
