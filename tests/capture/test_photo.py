import io
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from tablecam.capture.photo import decode_photo, read_photo
from tablecam.words.errors import BadInputError

NOISE = np.random.default_rng(0).integers(0, 255, (120, 160, 3), np.uint8)
MEASURED = """
import pathlib, sys
from tablecam.capture.photo import read_photo
picture = read_photo(pathlib.Path(sys.argv[1]))
peak = pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
print(*picture.shape[:2], picture[0, 0, 1], picture[-1, -1, 1], int(peak) // 1000)
"""


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_needs_no_end_marker_but_all_of_its_picture(progressive):
    whole = saved(Image.fromarray(NOISE), progressive=progressive)
    assert np.array_equal(decode_photo(whole[:-2], "open.jpg"), decode_photo(whole, "whole.jpg"))
    for share in (0.05, 0.5, 0.9):
        with pytest.raises(BadInputError, match=r"cut\.jpg is (damaged|not a photo)"):
            decode_photo(whole[: int(share * len(whole))], "cut.jpg")


def test_the_shared_jpeg_with_no_end_marker_opens(shared):
    path = shared / "data" / "awkward" / "noeoi.jpg"
    assert np.abs(read_photo(path).astype(int) - cv2.imread(str(path)))[:-16].mean() < 1


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak of memory from /proc")
@pytest.mark.parametrize("size", [(16320, 12240), (12000, 9000)], ids=["200 megapixels", "108 megapixels"])
def test_a_phones_largest_photo_opens_quietly_in_little_memory(size, tmp_path):
    image = Image.new("RGB", size, (40, 40, 40))
    image.paste((200, 200, 200), (0, 0, size[0], size[1] // 2))
    image.save(tmp_path / "huge.jpg")
    run = subprocess.run([sys.executable, "-c", MEASURED, tmp_path / "huge.jpg"], capture_output=True, text=True)
    assert run.stderr == ""
    *picture, megabytes = map(int, run.stdout.split())
    assert picture == [1950, 2600, 200, 40]
    assert megabytes < 400


def test_a_photo_that_cannot_be_shrunk_as_it_is_decoded_has_a_limit():
    with pytest.raises(BadInputError, match=r"scan\.png has too many pixels"):
        decode_photo(saved(Image.new("1", (16320, 12240)), "PNG"), "scan.png")
