"""The ray tracer. Nothing here needs PyTorch."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.train.metrics import PassRates
from tablecam.train.pile.dtypes import FILM_DTYPE, PERSON_CELL
from tablecam.train.pile.metrics import answers_for, pile_checks
from tablecam.train.pile.script import write_scripts
from tablecam.train.pile.textures import Textures, draw_textures
from tablecam.vision.networks import shipped
from tablecam.vision.pile import AROUND

cuda = pytest.importorskip("numba.cuda")
render = pytest.importorskip("tablecam.train.pile.rendering").render
ON_A_GPU = """
import pickle, sys
from tablecam.train.pile.rendering import CudaRenderer
scripts, textures = pickle.load(sys.stdin.buffer)
sys.stdout.buffer.write(CudaRenderer(textures, 1, frames=1).render(scripts).copy_to_host().tobytes())
"""


@pytest.fixture(scope="module")
def textures():
    return draw_textures(Art(), decks=3)


def flawless(count, seed=9001):
    scripts = write_scripts(Rng(seed), count)
    scripts["exposures"]["lost"] = scripts["exposures"]["defocus"] = scripts["camera"]["noise"] = 0
    return scripts


def test_the_shipped_network_sees_what_the_labels_say(textures):
    """It learned from another renderer, so this holds every convention: time, axes, players and the top's pose."""
    films = render(write_scripts(Rng(9001), 20), textures)
    answers = answers_for(shipped(), films)
    checks = [check for said, film in zip(answers, films, strict=True) for check in pile_checks(said, film)]
    rates = PassRates((name.split(", ")[0], passed) for name, passed in checks)
    assert len(rates.names) == 7
    for name in rates.names:
        assert rates.made(name) > 15
        assert rates.share(name) > 0.7, name


def test_the_top_is_drawn_where_its_label_says():
    white_on_black = Textures(np.full((1, 16, 4, 4, 3), 255, np.uint8), np.zeros((1, 4, 4, 3), np.uint8))
    scripts = flawless(30)
    scripts["player_count"] = scripts["materials"]["gloss"] = scripts["materials"]["edge_shade"] = 0
    scripts["camera"]["limits"] = -999, 999, -999, 999
    tops = scripts["exposures"]["top"][:, 0]
    scripts["cards"]["vanishes"][np.arange(scripts["cards"].shape[1]) != tops[:, None]] = -99
    for film in render(scripts[tops >= 0], white_on_black, frames=1):
        truth, grey = film["truth"][0], film["pixels"][0].mean(2)
        offsets = (AROUND - complex(*truth["centre"])) / np.sqrt(complex(*truth["turn"]))
        inside, outside = ((abs(offsets.real) < x) & (abs(offsets.imag) < y) for x, y in ((3, 1.5), (6.5, 5)))
        assert grey[inside].min() > grey[~outside].max() + 20
        assert truth["visible"] == 1


def test_a_repeated_frame_is_the_same_to_the_last_bit(textures):
    scripts = write_scripts(Rng(9001), 1)
    scripts["exposures"][0, :3] = scripts["exposures"][0, [0, 0, 20]]
    first, repeat, later = render(scripts, textures, frames=3)["pixels"][0, :3]
    assert np.array_equal(first, repeat)
    assert not np.array_equal(first, later)


def test_a_lost_frame_leaves_the_picture_before_it_as_a_ghost(textures):
    scripts = flawless(1).repeat(2)
    scripts["exposures"][:, :2] = scripts["exposures"][0, [0, 30]]
    scripts["camera"]["softening"] = scripts["camera"]["sharpening"] = scripts["exposures"]["drag"] = 0
    scripts["exposures"]["lost"][1, 1] = 1
    whole, damaged = render(scripts, textures, frames=2)["pixels"].astype(int)
    assert np.abs(whole[1] - whole[0]).max() > 50
    assert np.abs(damaged[1] - whole[0]).max() <= 1


def test_lost_focus_takes_the_detail_out_of_the_middle(textures):
    scripts = flawless(1).repeat(2)
    scripts["exposures"]["defocus"][1] = 0.8
    sharp, soft = (
        np.abs(np.diff(film["pixels"][0, 28:52, 28:52, 1].astype(int))).mean() for film in render(scripts, textures, 1)
    )
    assert soft < sharp / 2


def test_a_gpu_draws_what_the_processor_does(textures):
    """Without a GPU, on Numba's simulator of one."""
    scripts = write_scripts(Rng(9001), 24)
    scripts = scripts[scripts["player_count"] == 2]
    # The simulator is slow, so the picture ends close to the pile.
    scripts["camera"]["picture_axis"] = 1, 0
    scripts["camera"]["limits"] = scripts["exposures"]["anchor"][:, 0].repeat(2, 1) + np.array([-4, 4, -4, 4])
    films = render(scripts, textures, frames=1)
    chosen = np.abs((films["cells"][:, 0, :, 0] == PERSON_CELL).mean(1) - 0.05).argmin()
    environment = os.environ | ({} if cuda.is_available() else {"NUMBA_ENABLE_CUDASIM": "1"})
    given = pickle.dumps((scripts[chosen : chosen + 1], textures))
    [drawn] = np.frombuffer(
        subprocess.check_output([sys.executable, "-c", ON_A_GPU], input=given, env=environment), FILM_DTYPE
    )
    film = films[chosen]
    assert (film["cells"][0, :, 0] == PERSON_CELL).any()
    assert np.mean(np.abs(drawn["pixels"][0].astype(int) - film["pixels"][0]) > 1) < 0.005
    assert np.mean(drawn["cells"][0] == film["cells"][0]) > 0.98
    for name in film["truth"].dtype.names:
        assert drawn["truth"][0][name] == pytest.approx(film["truth"][0][name], abs=0.01)
