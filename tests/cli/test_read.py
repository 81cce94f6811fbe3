import subprocess
import sys

import cv2
import pytest
from PIL import Image

from tablecam.simulate.demo import demo_script
from tests.cli.reviews import tablecam
from tests.recordings import CLEAN
from tests.tables import table


@pytest.fixture
def photo(tmp_path):
    cv2.imwrite(str(path := tmp_path / "table.jpg"), table(("TS", 180, 120, 0), ("BACK", 540, 360, 0)))
    return path


def test_each_photo_gets_a_line_in_the_order_given(photo, tmp_path):
    cv2.imwrite(str(bare := tmp_path / "bare.png"), table())
    first, second = tablecam("read", photo, bare, "--json").lines
    [card], [back] = first["cards"], first["backs"]
    assert (first["image"], card["card"]) == (str(photo), "TS")
    assert card["at"] + back["at"] == pytest.approx([0.25, 0.25, 0.75, 0.75], abs=0.01)
    assert 0.9 < card["confidence"] <= 1
    assert second == {"image": str(bare), "cards": [], "backs": []}


def test_people_are_told_in_words(photo):
    assert tablecam("read", photo).out == f"{photo}: 10♠, 1 face down\n"


@pytest.mark.parametrize("name", ["turned.jpg", "soirée لعبة.heic"])
def test_places_are_those_of_the_upright_photo(photo, tmp_path, name):
    tablecam("read", photo)  # registers the HEIC format
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(photo).rotate(90, expand=True).save(tmp_path / name, exif=exif.tobytes())
    [line] = tablecam("read", tmp_path / name, "--json").lines
    assert line["cards"][0]["at"] == pytest.approx([0.25, 0.25], abs=0.01)


def test_save_draws_on_the_cards_and_never_over_the_photo(photo, tmp_path):
    before = photo.read_bytes()
    assert tablecam("read", photo, "--save", photo).status == 2
    assert photo.read_bytes() == before
    tablecam("read", photo, "--save", tmp_path / "seen.png")
    drawn = cv2.absdiff(cv2.imread(str(tmp_path / "seen.png")), cv2.imread(str(photo))).max(2) > 40
    assert drawn[:240, :360].any()
    assert not drawn[260:, :360].any()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.jpg", None, "does not exist"),
        ("empty.jpg", b"", "empty"),
        ("words.png", b"hello", "not a photo"),
        ("words.mp4", b"hello", "video"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    run = tablecam("read", tmp_path / name)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert name in run.err
    assert cause in run.err


def test_a_video_gives_each_landing_with_its_player(tmp_path):
    plays = [call for call in demo_script().calls if call.type == "play" and call.t < 5]
    lines = tablecam("read", CLEAN.make(tmp_path, end=5.6), "--json").lines
    landed = {line["card"]: line for line in lines}
    assert len(plays) > 1
    for play in plays:
        assert landed[play.card.code]["t"] == pytest.approx(play.t, abs=0.4)
        assert landed[play.card.code]["player"] == play.player


def test_help_loads_no_model_and_nothing_heavy():
    heavy = "{'onnxruntime', 'cv2', 'numpy', 'av', 'fastapi', 'torch'} & sys.modules.keys()"
    program = f"import sys, atexit; atexit.register(lambda: print('loaded', {heavy})); import tablecam.__main__"
    printed = subprocess.check_output([sys.executable, "-c", program, "--help"], encoding="utf-8", errors="replace")
    assert "review" in printed
    assert printed.endswith("loaded set()\n")
