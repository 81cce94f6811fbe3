"""Games find their deck again, whatever it is called now."""

import shutil
from contextlib import closing

from tablecam.decks.store import import_deck, rename_deck
from tablecam.record.log import Record
from tablecam.reviewing.plan import plan
from tablecam.storage.settings import Settings
from tests.live_table import ScriptedTable
from tests.stored import RELEASED


def test_a_game_keeps_its_renamed_deck_though_another_takes_the_name(stored, deck_file, monkeypatch):
    with closing(ScriptedTable(monkeypatch, Settings(deck="dutch"))) as table:
        table.deal_and_play()
    rename_deck("dutch", "oma")
    import_deck(deck_file, "dutch")
    again = plan(table.folder, Settings(), fresh=True)
    assert (again.settings.deck, again.notices) == ("oma", ())


def test_a_released_game_follows_its_released_deck(home):
    shutil.copytree(RELEASED / "home", home)
    log = next((home / "games").glob("*/log.jsonl"))
    log.write_bytes(
        log.read_bytes().replace(b'"deck":null', b'"deck":"dutch"').replace(b'"deck": null', b'"deck":"dutch"')
    )
    assert Record.open(log.parent).settings.deck == "dutch"
    rename_deck("dutch", "oma")
    assert Record.open(log.parent).settings.deck == "oma"


def test_a_table_keeps_a_deck_that_another_tablecam_renames(stored, monkeypatch):
    with closing(ScriptedTable(monkeypatch, Settings(deck="dutch"))) as table:
        rename_deck("dutch", "oma")
        assert (table.state["deck"], table.heard.warnings) == ("oma", [])
