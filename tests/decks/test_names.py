import pytest

from tablecam.decks.names import card_named
from tablecam.decks.store import CODES


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("QH", ["qh", "QH (2)", "queen_of_hearts", "Queen of Hearts copy", "hearts-q", "Q♥", "Q♥️", "QH_3", "h12"]),
        ("TH", ["10H", "th", "ten-of-hearts", "H10", "10_of_hearts"]),
        ("AS", ["as", "1S", "01s", "ace_of_spades2", "spades_ace"]),
        ("JOKER", ["joker", "red_joker", "Joker (2)", "joker2"]),
        ("BACK", ["back", "card_back", "back-blue"]),
        (None, ["IMG_2041", "spread", "hearts", "all 52", "14H", "", "DSC_0001", "background", "7?"]),
    ],
)
def test_names_as_people_type_them(code, names):
    assert {name: card_named(name) for name in names} == dict.fromkeys(names, code)


def test_every_code_names_itself():
    assert tuple(map(card_named, CODES)) == CODES
