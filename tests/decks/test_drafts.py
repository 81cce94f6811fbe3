"""Drafts against a plain model, through renames, deletions, cards taken out and restarts."""

import os
import tempfile
from functools import cache
from unittest import mock

import cv2
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tablecam.decks.calibration import DeckGoneError
from tablecam.decks.catalog import deck_names
from tablecam.decks.drafts import UNSAVED, DraftStore
from tablecam.decks.learn import Validation
from tablecam.decks.photos import the_card_in
from tablecam.decks.store import delete_deck, remove_cards, rename_deck, stored_specimens
from tablecam.vision.reader import DeckAdaptation
from tests.decks.cards import spread

NAMES, CARDS = st.sampled_from("abc"), st.sampled_from(["2C", "7S", "KH"])


@cache
def photo_of(code):
    return cv2.imencode(".jpg", spread([code]))[1].tobytes()


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """Nothing is learned, and each photo is searched once."""
    found = {}

    def remembered(reader, picture, code, source):
        found[code] = found.get(code) or the_card_in(reader, picture, code, source)
        return found[code]

    monkeypatch.setattr("tablecam.decks.store.learn", lambda specimens: (DeckAdaptation(), Validation(1, 1, 1)))
    monkeypatch.setattr("tablecam.decks.calibration.the_card_in", remembered)


def show(drafts, name, *codes, learn=False):
    with drafts.editing(drafts.start(name, True)) as draft:
        for code in codes:
            draft.take_photo(photo_of(code), f"{code}.jpg")
        if learn:
            draft.learn()
        return draft


def cards(name):
    return {specimen.code for specimen in stored_specimens(name)}


class Family(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        os.environ["TABLECAM_HOME"] = self.folder.name
        self.drafts, self.stored, self.shown = DraftStore(), {}, {}

    def teardown(self):
        self.folder.cleanup()

    @rule(name=NAMES, card=CARDS, learn=st.booleans())
    def add_card(self, name, card, learn):
        if card not in self.stored.get(name, ()):
            show(self.drafts, name, *{card} - self.shown.get(name, set()), learn=learn)
            self.shown.setdefault(name, set()).add(card)
            if learn:
                self.stored.setdefault(name, set()).update(self.shown.pop(name))

    @precondition(lambda self: self.stored)
    @rule(data=st.data(), new=NAMES)
    def rename(self, data, new):
        if new not in self.stored | self.shown:
            rename_deck(name := data.draw(st.sampled_from(sorted(self.stored))), new)
            for each in (self.stored, self.shown):
                if name in each:
                    each[new] = each.pop(name)

    @precondition(lambda self: self.stored)
    @rule(data=st.data(), card=CARDS)
    def take_out_or_delete(self, data, card):
        name = data.draw(st.sampled_from(sorted(self.stored)))
        if self.stored[name] == {card}:
            delete_deck(name)
            del self.stored[name]
            self.shown.pop(name, None)
        elif card in self.stored[name]:
            remove_cards(name, [card])
            self.stored[name].remove(card)

    @rule()
    def restart(self):
        self.drafts = DraftStore()

    @invariant()
    def agrees(self):
        assert {name: cards(name) for name in deck_names()} == self.stored
        assert sorted(self.drafts.unfinished().values()) == sorted(self.shown)


def test_any_order_of_teaching_renaming_deleting_and_restarting():
    with mock.patch.dict(os.environ):
        run_state_machine_as_test(Family, settings=settings(max_examples=25, stateful_step_count=20))


def test_a_card_that_was_taken_out_is_not_brought_back_by_a_renamed_decks_draft():
    show(drafts := DraftStore(), "a", "2C", "7S", learn=True)
    remove_cards("a", ["2C"])
    rename_deck("a", "b")
    show(drafts, "b", "KH", learn=True)
    assert (deck_names(), cards("b")) == (["b"], {"7S", "KH"})


def test_a_page_that_was_left_open_does_not_bring_back_a_deleted_deck(home):
    draft = show(drafts := DraftStore(), "a", "2C", learn=True)
    delete_deck("a")
    with pytest.raises(DeckGoneError), drafts.editing(draft.id) as left_open:
        left_open.learn()
    assert (deck_names(), list((home / "drafts").iterdir())) == ([], [])


@pytest.mark.parametrize("restart", [False, True])
def test_a_card_whose_name_is_given_to_another_is_asked_about_and_never_learned_beside_it(restart):
    draft = show(drafts := DraftStore(), "a", "2C", "7S")
    two, seven = (find.key for find in draft.calibration.finds)
    with drafts.editing(draft.id):
        draft.answer(seven, "2C")
    with (DraftStore() if restart else drafts).editing(draft.id) as draft:
        assert [(find.key, find.code) for find in draft.calibration.doubts] == [(two, "2C")]
        draft.answer(two, "2C")
        assert [find.key for find in draft.calibration.doubts] == [seven]
        draft.learn()
    assert [card.jpeg for card in stored_specimens("a")] == [draft.calibration.finds[0].first.jpeg]


def test_a_draft_that_cannot_be_saved_says_so_and_can_still_be_learned(home):
    home.mkdir()
    (home / "drafts").touch()
    assert show(DraftStore(), "a", "2C", learn=True).calibration.warnings == [UNSAVED]
    assert cards("a") == {"2C"}
