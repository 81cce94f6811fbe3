"""`tablecam calibrate`, from each kind of source."""

import os
import select
import subprocess
import sys

import cv2
import pytest
from PIL import Image
from pillow_heif import register_heif_opener

from tablecam.capture.source import Feed
from tablecam.cli import calibrate
from tablecam.decks import store
from tablecam.decks.calibration import Calibration
from tablecam.decks.store import load_deck
from tests.decks.cards import DUTCH, dealt, dealt_video, photo, spread

PATIENCE = 120


def cards(name):
    return [specimen.code for specimen in load_deck(name).specimens]


def test_a_folder_named_as_people_type_with_one_odd_photo(run, tmp_path, home):
    folder = tmp_path / "my cards"
    for name, code in {
        "qh.JPG": "QH",
        "10H.png": "TH",
        "QH (2).jpeg": "QH",
        "back.jpg": "BACK",
        "3c.jpg": None,
    }.items():
        photo(folder / name, code)
    register_heif_opener()
    Image.fromarray(spread(["QH"])[..., ::-1]).save(folder / "queen_of_hearts.heic")
    (folder / "notes.txt").write_text("not a photo")
    (folder / "._qh.JPG").write_text("left by a Mac")
    status, out, messages = run("calibrate", "mine", folder)
    assert status == 0
    assert cards("mine") == ["TH", "QH", "QH", "QH", "BACK"]
    assert "No card was found in" in messages and "3c.jpg" in messages
    for words in ("2 of 52 cards, the back", "Missing: 50 cards", "more than once: Q♥", "right before", "--deck mine"):
        assert words in out
    assert cv2.imread(str(home / "decks" / "mine.jpg")) is not None


def test_the_stored_cards_are_kept_and_a_name_wins_over_the_reading(stored, run, tmp_path):
    before = [specimen.picture.tobytes() for specimen in load_deck("dutch").specimens]
    status, _, messages = run("calibrate", "dutch", photo(tmp_path / "9D.jpg", "6D"))
    assert [specimen.picture.tobytes() for specimen in load_deck("dutch").specimens[1:]] == before
    assert (status, cards("dutch")) == (0, ["9D", "QH", "7S"])
    assert "looks like 6♦" in messages


@pytest.mark.parametrize("damaged", [False, True])
def test_replace_drops_the_stored_cards(stored, run, tmp_path, damaged):
    if damaged:
        stored.write_bytes(b"no zip")
        assert "--replace" in run("calibrate", "dutch", photo(tmp_path / "6D.jpg", "6D"))[2]
    assert (run("calibrate", "dutch", photo(tmp_path / "6D.jpg", "6D"), "--replace")[0], cards("dutch")) == (0, ["6D"])


@pytest.mark.parametrize(("add", "old"), [(True, ["QH", "7S"]), (False, [])])
def test_cards_that_the_command_adds_outlive_the_pages_learning(stored, run, tmp_path, add, old):
    page = Calibration("dutch", add)
    page.add_photo(spread(["2C"]), "2C", "2C")
    run("calibrate", "dutch", photo(tmp_path / "6D.jpg", "6D"), "--add")
    page.finish()
    page.answer(page.finds[0], "3C")
    page.finish()
    assert cards("dutch") == ["3C", "6D", *old]


def test_cards_dealt_in_a_video(run, tmp_path):
    assert run("calibrate", "dealt", dealt_video(tmp_path / "deal.mp4", ["4C", "KD", "9S"]))[0] == 0
    assert cards("dealt") == ["4C", "KD", "9S"]


def test_cards_dealt_before_a_camera(run, monkeypatch):
    class Camera(Feed):
        name, frames = "the test camera", dealt(["8H", "2S"])

        def read(self, wait):
            if (frame := next(self.frames, None)) is None:
                monkeypatch.setattr(calibrate, "QUIET", 0)
            return frame

    monkeypatch.setattr(calibrate, "QUIET", PATIENCE)
    monkeypatch.setattr("tablecam.capture.choose.open_source", lambda wanted: Camera())
    status, _, messages = run("calibrate", "live", "0")
    assert (status, cards("live")) == (0, ["8H", "2S"])
    assert "2: 2♠" in messages


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_only_about_the_doubt(tmp_path):
    ours, theirs = os.openpty()
    command = [
        sys.executable,
        "-m",
        "tablecam",
        "calibrate",
        "asked",
        photo(tmp_path / "a.png", "QH", "7S", letters=DUTCH),
    ]
    heard = b""

    def reply(question, answer):
        nonlocal heard
        while question not in heard:
            assert select.select([ours], [], [], PATIENCE)[0], heard
            heard += os.read(ours, 65536)
        os.write(ours, answer)

    environment = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        try:
            reply(b"(1 to go)", b"the lady\n")
            reply(b"Which card is it?", b"queen of hearts\n")
            reply(b"--deck asked", b"")
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
            os.close(ours)
    assert "▀".encode() in heard
    assert cards("asked") == ["QH", "7S"]


def text(path):
    path.write_text("words")
    return path


@pytest.mark.parametrize(
    ("sources", "words"),
    [
        (lambda folder: [photo(folder / "table.jpg", None)], "No card was found in"),
        (lambda folder: [photo(folder / "QH.jpg", None)], "No card was found in"),
        (lambda folder: [photo(folder / "QH.jpg", "QH", "7S")], "is named as one card but shows 7♠ and Q♥"),
        (lambda folder: [photo(folder / "7h.jpg", "7H"), photo(folder / "7H (2).jpg", "8H")], "two different cards"),
        (lambda folder: [photo(folder / "a.jpg", "QH", letters=DUTCH)], "None of the cards could be named"),
        (lambda folder: [text(folder / "QH.jpg")], "is not a photo"),
        (lambda folder: [text(folder / "deal.mp4")], "deal.mp4"),
        (lambda folder: [folder / "gone.jpg"], "There is no file"),
        (lambda folder: [folder], "There are no photos in the folder"),
        (lambda folder: ["phone"], "tablecam live phone"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_stored_deck(sources, words, stored, deck_file, run, tmp_path):
    status, out, message = run("calibrate", "dutch", *sources(tmp_path))
    assert (status, out, message.count("\n")) == (2, "", 1)
    assert words in message
    assert stored.read_bytes() == deck_file


def test_a_bad_name_is_refused_before_any_source_is_opened(run):
    status, _, message = run("calibrate", "../x", "gone.jpg")
    assert (status, "cannot be a deck's name" in message) == (2, True)


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 2)])
def test_a_run_that_stops_while_saving_leaves_the_deck(failure, status, stored, deck_file, run, tmp_path, monkeypatch):
    def fail(*_):
        raise failure

    source = photo(tmp_path / "2C.jpg", "2C")
    monkeypatch.setattr(store.zipfile.ZipFile, "writestr", fail)
    assert run("calibrate", "dutch", source)[0] == status
    assert [(path, path.read_bytes()) for path in stored.parent.iterdir()] == [(stored, deck_file)]


def test_ranks_and_letters_that_were_not_learned_are_named(run, tmp_path):
    cards = [rank + "S" for rank in "A2345789TK"] + ["QH"]
    status, out, _ = run("calibrate", "part", photo(tmp_path / "spread.jpg", *cards, letters=DUTCH))
    assert status == 0
    assert "Ranks still unknown: 6 J Q." in out
    assert "The letter V is still unknown" in out
    assert "100.0%" not in out
