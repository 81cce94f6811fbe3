import sys

import pytest

from tablecam.cli.app import main
from tablecam.decks.calibration import Calibration
from tablecam.decks.catalog import deck_path
from tests.decks.cards import DUTCH, spread


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, in this process. Returns its exit status, its output and its messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tablecam", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def deck_file(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABLECAM_HOME", str(tmp_path_factory.mktemp("decks")))
        calibration = Calibration("dutch")
        for code in ("QH", "7S"):
            calibration.add_photo(spread([code], DUTCH), code, code)
        calibration.finish()
        return deck_path("dutch").read_bytes()


@pytest.fixture
def stored(deck_file):
    """The file of a deck called dutch, which has the Q♥ and the 7♠."""
    path = deck_path("dutch")
    path.parent.mkdir(parents=True)
    path.write_bytes(deck_file)
    return path
