"""Drawn decks through the real models."""

import cv2
import numpy as np
import pytest

from tablecam.art.decks import DrawnDeck
from tablecam.art.paint import rectangle
from tablecam.decks import learn
from tablecam.decks.calibration import Calibration
from tablecam.decks.photos import the_card_in
from tablecam.decks.specimen import OUTLINE, Specimen
from tablecam.decks.stand_ins import stand_ins
from tablecam.decks.store import CODES, add_specimens, reader_for
from tablecam.rules.cards import DECK
from tablecam.vision import quads
from tablecam.vision.detection import survey
from tablecam.vision.reader import DeckAdaptation, Reader
from tests.decks.cards import DUTCH, FRENCH, StrangeDeck, spread, suit


def names(calibration):
    return sorted(find.code for find in calibration.finds if find.sure)


def read(reader, codes, *look):
    return [seen.code for seen in survey(reader, spread(codes, *look, columns=len(codes), seed=9))]


def pictured(code):
    calibration = Calibration("any")
    calibration.add_photo(spread([code]), code, code)
    return calibration.finds[0].first.picture


def test_a_whole_deck_in_one_photo_is_named_and_learned_with_its_joker_and_back():
    codes, calibration = np.random.default_rng(1).permutation(CODES).tolist(), Calibration("whole")
    calibration.add_photo(spread(codes, DUTCH, columns=11), "all.jpg")
    truth = {}
    for find in calibration.finds:
        x, y = find.first.seen.centre / 150
        truth[find] = codes[round((y - 0.8) / 1.2) * 11 + round((x - 0.72) / 0.95)]
    assert all(find.code == code for find, code in truth.items() if find.sure)
    assert len(calibration.doubts) <= 3
    while doubts := calibration.doubts:
        calibration.answer(doubts[0], truth[doubts[0]])
    outcome = calibration.finish()
    assert set(outcome.deck.pictures) == set(CODES)
    assert (outcome.doubled, outcome.left_out) == ([], 0)
    assert outcome.trial.before < outcome.trial.after > 0.95 * outcome.trial.views


def test_views_that_overlap_give_each_card_once_and_say_which_were_doubled():
    calibration = Calibration("parts")
    calibration.add_photo(spread(["2C", "9H", "KS", "4D", "4D"]), "image.jpg")
    calibration.add_photo(cv2.flip(spread(["KS", "6D", "9H"], card=120, seed=1), -1), "image.jpg")
    assert not calibration.doubts
    assert set(names(calibration)) == {"2C", "4D", "6D", "9H", "KS"}
    assert calibration.doubled == ["4D", "9H", "KS"]


@pytest.mark.parametrize(("letters", "v"), [(DUTCH, "Q"), (FRENCH, "J")])
def test_one_suit_teaches_the_letters_for_all_four(letters, v):
    calibration = Calibration("foreign")
    calibration.add_photo(spread(suit("H", "A29JQK"), letters), "hearts.jpg")
    outcome = calibration.finish()
    assert outcome.deck.lessons.letters["V"] == v
    assert outcome.trial.after > outcome.trial.before
    others = ["JC", "QC", "KD", "AD", "JS", "QS", "JD", "QD"]
    assert read(reader_for("foreign"), others, letters) == others


def test_one_card_that_is_taught_against_its_looks_leaves_the_others_alone():
    add_specimens("odd", [Specimen("3S", pictured("5S"))])
    others = ["2S", "4S", "6C", "8H", "KD"]
    assert read(reader_for("odd"), others) == others


def test_a_correction_that_does_harm_on_trial_is_dropped(monkeypatch):
    def harmful(examples, classes):
        return np.random.default_rng(0).normal(0, 9, (128, classes)).astype(np.float32)

    monkeypatch.setattr(learn, "correction", harmful)
    lessons, trial = learn.learn([Specimen("7S", pictured("7S"))])
    assert (lessons.card, lessons.index) == (None, None)
    assert trial.after == trial.before > 0


def test_stand_ins_read_as_what_they_stand_for():
    assert [Reader(DeckAdaptation()).examine(card.picture, OUTLINE).code for card in stand_ins("8")] == ["8H", "8S"]


def test_a_card_that_could_not_be_named_counts_against_the_figure():
    calibration = Calibration("dutch")
    calibration.add_photo(spread(["2C", "7D", "QH"], DUTCH), "three.jpg")
    outcome = calibration.finish()
    assert (calibration.unknown_letter, outcome.left_out) == ("V", 1)
    assert outcome.unknown_ranks == ["A", "3", "4", "5", "6", "8", "9", "10", "J", "Q", "K"]
    assert outcome.trial.after / outcome.trial.views == pytest.approx(2 / 3)


def test_a_named_card_is_found_by_its_shape_where_the_networks_see_none():
    picture = spread([None], card=200)
    cv2.rectangle(picture, (70, 60), (209, 259), (150, 40, 90), -1)
    seen = the_card_in(Reader(), picture, "4S", "4S.jpg")
    assert quads.apart(seen.quad, rectangle(139.5, 159.5, 140, 200, 0)) < 0.02


def test_a_deck_with_signs_of_its_own_is_learned_from_named_photos():
    deck, calibration = StrangeDeck((240, 240, 240), (20, 20, 20)), Calibration("strange")
    for card in DECK:
        calibration.add_photo(spread([card.code], deck=deck, card=200), card.code, card.code)
    calibration.finish()
    codes = [card.code for card in DECK[::5]]
    picture = spread(codes, deck=deck, card=110, columns=len(codes), seed=4)
    before, after = ({seen.code for seen in survey(reader, picture)} for reader in (Reader(), reader_for("strange")))
    assert len(before & set(codes)) <= 2
    assert len(after & set(codes)) >= len(codes) - 1


def test_the_letters_of_a_black_deck_are_learned():
    deck, calibration = DrawnDeck(2, letters=DUTCH, index="standard", finish="black"), Calibration("black")
    calibration.add_photo(spread(suit("H", "A29JQK"), deck=deck), "hearts.jpg")
    assert calibration.finish().deck.lessons.letters["V"] == "Q"
    others = ["JC", "QS", "KD", "5S"]
    assert [seen.code for seen in survey(reader_for("black"), spread(others, deck=deck, columns=4))] == others
