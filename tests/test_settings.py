import codecs

import pytest

from tablecam.errors import BadInputError
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import Settings, load_settings, save_settings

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


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dubles = true", "no setting 'dubles'.*Did you mean doubles"),
        ("side_pile = 30", "--side-pile 30 .*house.toml"),
        ('side_pile = "ten"', "side_pile .* whole number"),
        ("players = true", "players .* whole number"),
        ("runs = true\ndoubles = yes\n", "line 2.*doubles = yes"),
        ("game = “spit”", "straight quotes"),
        ("version = 2", "newer tablecam"),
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
    assert load_settings(names=names).names_for(map(Seat, seats.split())) == expected


@pytest.mark.parametrize(
    ("names", "words"),
    [("A,B,C", "more names"), ("top=A,top=B", "two players"), ("up=A", "no seat"), ("A" * 41, "long")],
)
def test_names_that_cannot_be_seated(names, words):
    with pytest.raises(BadInputError, match=words):
        load_settings(names=names)
