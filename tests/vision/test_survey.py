import cv2
import numpy as np
import pytest

from tablecam.art.decks import DrawnDeck
from tablecam.art.library import Art
from tablecam.art.paint import lay, rectangle
from tablecam.art.rng import Rng
from tablecam.art.surfaces import draw_thing
from tablecam.rules.cards import DECK
from tablecam.train.camera_effects import tilted
from tablecam.vision.detection import survey
from tablecam.vision.reader import Reader
from tests.tables import spread, table


def codes(picture):
    return sorted(str(seen.code) for seen in survey(Reader(), picture))


@pytest.mark.parametrize(("seed", "index"), [(1, "standard"), (2, "standard"), (3, "jumbo"), (4, "giant")])
def test_every_rank_is_read_at_any_angle(seed, index):
    cards = [card.code for card in DECK[seed % 4 :: 4]] + ["JOKER", "BACK"]
    assert codes(spread(cards, deck=DrawnDeck(seed, index=index))) == sorted(cards)


@pytest.mark.parametrize("height", [80, 200, 440])
def test_cards_from_small_to_a_close_up(height):
    assert codes(table(("QH", 360, 240, 0.05), height=height)) == ["QH"]


def test_a_camera_tilted_45_degrees():
    flat = table(("3S", 250, 240, 0.3), ("TD", 470, 240, 1.4))
    assert codes(cv2.warpPerspective(flat, tilted(720, 480, 0.785, 0, 900), (720, 480))) == ["3S", "TD"]


@pytest.mark.parametrize("x", [330, 375, 400])
def test_a_covered_card_is_left_out_though_only_a_corner_is_covered(x):
    assert codes(table(("9C", 300, 200, 0), ("4H", x, x - 70, 0))) == ["4H"]


def test_a_mirror_image_is_read_and_known_for_one():
    [seen] = survey(Reader(), cv2.flip(table(("2D", 360, 240, 0.2)), 1))
    assert (seen.code, seen.mirrored > 0.5) == ("2D", True)


@pytest.mark.parametrize(
    "letters", [("A", "B", "D", "K"), ("E", "Kn", "D", "K"), ("1", "J", "D", "R"), ("A", "B", "Q", "H")]
)
def test_foreign_letters_that_mean_one_thing(letters):
    cards = ["AH", "JS", "KC", "QD"]
    assert codes(spread(cards, deck=DrawnDeck(1, letters=letters, index="standard"))) == cards


def test_a_v_is_a_jack_or_a_queen_and_so_is_not_guessed():
    assert codes(table(("QH", 360, 240, 0), deck=DrawnDeck(1, letters=("A", "B", "V", "H"), index="standard"))) == [
        "None"
    ]


def test_a_picture_card_blurred_past_reading_is_not_named_with_confidence():
    sharp, outline = table(("KH", 360, 240, 0)), rectangle(360, 240, 118, 170, 0)
    clear, blurred = (Reader().examine(picture, outline) for picture in (sharp, cv2.GaussianBlur(sharp, (0, 0), 7)))
    assert (clear.code, clear.belief.confidence > 0.9) == ("KH", True)
    assert blurred.face_up
    assert blurred.belief.ranks.max() < 0.9


@pytest.mark.parametrize("surface", ["cloth", "wood", "tiles"])
def test_things_on_a_table_are_no_cards(surface):
    picture, rng = table(("5S", 110, 240, 0), surface=surface), Rng(3)
    for i, kind in enumerate(["chip", "mug", "phone", "keys", "box", "words"]):
        thing = draw_thing(rng, Art(), kind)
        width, height = np.array(thing.shape[1::-1]) * 170 / max(thing.shape)
        lay(picture, thing, rectangle(290 + 165 * (i % 3), 130 + 220 * (i // 3), width, height, i / 9))
    assert codes(picture) == ["5S"]


@pytest.mark.parametrize("finish", ["worn", "black", "four-colour", "sleeved"])
def test_decks_that_need_no_setting_up(finish):
    cards = ["3D", "8C", "AH", "QS", "TH"]
    assert codes(spread(cards, deck=DrawnDeck(2, index="standard", finish=finish))) == cards
