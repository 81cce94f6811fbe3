import io
import json
import zipfile

import pytest

from tablecam.decks import store
from tablecam.decks.catalog import LARGEST_PART, deck_id, deck_path, name_now
from tablecam.decks.store import delete_deck, import_deck, load_deck, remove_cards, rename_deck
from tablecam.storage.settings import Settings, load_settings, save_settings
from tablecam.words.errors import BadInputError


def rewrite(path, change):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        summary = json.loads(old.read("deck.json"))
        change(summary)
        for name in old.namelist():
            new.writestr(name, json.dumps(summary) if name == "deck.json" else old.read(name))


@pytest.mark.parametrize(
    "name", ["../x", "a/b", "a\\b", "", ".hidden", "x.", "con", "NUL.x", "C:x", "x" * 41, "a\n", "\u0e48a"]
)
def test_a_bad_name_is_refused(name):
    with pytest.raises(BadInputError, match="cannot be a deck's name"):
        deck_path(name)


@pytest.mark.parametrize("name", ["a", "Oma's kaarten", "bicycle-2.0", "ورق", "ताश की गड्डी", "ไพ่ที่บ้าน", "کارت\u200cها"])
def test_a_name_may_be_in_any_letters(name, home):
    assert deck_path(name) == home / "decks" / f"{name}.deck"


def test_a_deck_is_shared_as_one_file_of_json_and_jpegs(stored, run, tmp_path):
    shared = stored.rename(tmp_path / "from Ana.deck")
    with zipfile.ZipFile(shared) as archive:
        assert archive.namelist() == ["deck.json", "pictures/000-QH.jpg", "pictures/001-7S.jpg"]
    assert "No deck has been learned" in run("decks")[1]
    assert run("decks", "add", shared)[0] == 0
    assert run("decks", "list")[1] == "from Ana: 2 of 52 cards\n"
    assert "Letters: V is Q" in run("decks", "show", "from Ana")[1]
    status, _, message = run("decks", "add", shared)
    assert (status, "already a deck" in message) == (2, True)


def test_deleting_a_deck_takes_its_sheet_and_its_place_in_the_settings(stored, run):
    save_settings(Settings(deck="dutch"), Settings())
    run("decks", "show", "dutch")
    assert run("decks", "delete", "dutch")[0] == 0
    assert not list(stored.parent.iterdir())
    assert load_settings(None).deck is None
    assert "There is no deck called dutch" in run("decks", "delete", "dutch")[2]


def test_a_renamed_deck_stays_the_saved_one_and_overwrites_no_other(stored, run):
    save_settings(Settings(deck="dutch"), Settings())
    stored.with_stem("other").write_bytes(b"mine")
    assert "already a deck" in run("decks", "rename", "dutch", "other")[2]
    assert "ordinary deck" in run("decks", "rename", "dutch", "None")[2]
    assert run("decks", "rename", "dutch", "ไพ่")[0] == 0
    assert (sorted(load_deck("ไพ่").pictures), load_settings().deck, stored.exists()) == (["7S", "QH"], "ไพ่", False)
    assert load_settings(deck="none").deck is None


def test_a_card_is_taken_out_with_what_it_taught(stored, run):
    assert "has no 2♣" in run("decks", "take-out", "dutch", "qh", "2c")[2]
    assert run("decks", "take-out", "dutch", "qh")[0] == 0
    assert (list(load_deck("dutch").pictures), load_deck("dutch").lessons.letters) == (["7S"], {})
    assert "Delete the deck instead" in run("decks", "take-out", "dutch", "7s")[2]


def test_other_models_learn_the_deck_again_from_its_pictures_once(stored, monkeypatch):
    rewrite(stored, lambda deck: deck.update(learned={"models": "older", "card": "of another shape"}))
    assert load_deck("dutch").lessons.letters == {"V": "Q"}
    monkeypatch.delattr(store, "learn")
    assert load_deck("dutch").lessons.letters == {"V": "Q"}


@pytest.mark.parametrize(
    "change",
    [
        lambda deck: deck.pop("version"),
        lambda deck: deck.update(version="one"),
        lambda deck: deck.update(pictures=[]),
        lambda deck: deck.update(pictures=[7]),
        lambda deck: deck["pictures"][0].update(card="ZZ"),
        lambda deck: deck["pictures"][0].update(file="deck.json"),
        lambda deck: deck["pictures"][0].update(file="../gone.jpg"),
        lambda deck: deck["learned"].update(letters={"V": "7"}),
        lambda deck: deck["learned"].update(card=[[0.0]]),
        lambda deck: deck["learned"].update(index=[[float("nan")] * 30] * 128),
        lambda deck: deck.update(padding=" " * LARGEST_PART),
    ],
)
def test_a_deck_that_makes_no_sense_is_called_damaged(stored, change):
    rewrite(stored, change)
    with pytest.raises(BadInputError, match="is damaged"):
        load_deck("dutch")


def test_a_file_cut_off_or_with_a_wrong_byte_loads_whole_or_not_at_all(stored, deck_file):
    places = [*range(0, len(deck_file), len(deck_file) // 20), *range(len(deck_file) - 220, len(deck_file), 3)]
    complaints = []
    for at in places:
        for damaged in (deck_file[:at], deck_file[:at] + bytes([deck_file[at] ^ 0xFF]) + deck_file[at + 1 :]):
            stored.write_bytes(damaged)
            try:
                assert sorted(load_deck("dutch").pictures) == ["7S", "QH"]
            except BadInputError as error:
                complaints.append(str(error))
    assert len(complaints) > len(places)
    assert all(str(stored) in complaint for complaint in complaints)


def test_a_newer_deck_asks_for_an_upgrade_and_is_still_listed(stored, run):
    rewrite(stored, lambda deck: deck.update(version=2))
    status, listing, _ = run("decks")
    assert (status, "Upgrade tablecam" in listing) == (0, True)


@pytest.mark.parametrize("has_id", [True, False], ids=["new", "released"])
def test_a_deck_is_known_through_new_names_and_changes_but_not_by_its_copy_or_its_namesake(stored, has_id):
    if not has_id:
        rewrite(stored, lambda deck: deck.pop("id"))
    identity, file = deck_id("dutch"), stored.read_bytes()
    rename_deck("dutch", "oma")
    remove_cards("oma", ["7S"])
    rename_deck("oma", "opa")
    import_deck(file, "dutch")
    assert name_now(identity, "dutch") == "opa"
    download = deck_path("opa").read_bytes()
    delete_deck("opa")
    assert name_now(identity, "dutch") is None
    import_deck(download, "back again")
    assert name_now(identity, "dutch") == "back again"


@pytest.mark.parametrize(("members", "padding"), [(1, 1_900_000), (1, 0), (270, 100_000)])
def test_a_small_file_that_would_swell_is_refused_before_a_picture_is_read(stored, members, padding, monkeypatch):
    file = io.BytesIO()
    with zipfile.ZipFile(stored) as real, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as swollen:
        pictures = [{"card": "QH", "file": f"{number % members}.jpg"} for number in range(270)]
        swollen.writestr("deck.json", json.dumps(json.loads(real.read("deck.json")) | {"pictures": pictures}))
        for number in range(members):
            swollen.writestr(f"{number}.jpg", real.read("pictures/000-QH.jpg") + bytes(padding))
    monkeypatch.delattr(store, "_specimen")
    with pytest.raises(BadInputError, match="far more than"):
        import_deck(file.getvalue(), "swollen")
    assert not deck_path("swollen").exists()
