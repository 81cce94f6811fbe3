"""Fresh games, and the pile network's films that are cut from them."""

from dataclasses import replace

import pytest

from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.simulate.film import Film
from tablecam.simulate.fresh import film_name, fresh_film, fresh_film_of, fresh_game
from tablecam.train.metrics import PassRates
from tablecam.train.pile import games
from tablecam.train.pile.metrics import answers_for, pile_checks
from tablecam.vision.networks import shipped


@pytest.mark.parametrize("players", [None, 2, 4])
def test_a_saved_game_is_staged_again_from_its_name(players, tmp_path, monkeypatch):
    script, look = fresh_game(200_003, 15, players)
    film, video = fresh_film(script, look, Art()), tmp_path / film_name(script, look)
    monkeypatch.setattr("tablecam.simulate.fresh.read_truth", lambda path: film.script)
    again = fresh_film_of(video, Art())
    assert (again.look, again.script.calls) == (film.look, film.script.calls)


def test_the_labels_of_films_that_are_cut_from_a_game_follow_the_networks_conventions(renderer, tmp_path, monkeypatch):
    """The network learned them on the ray tracer's films: time, axes, players and the top's pose."""
    script, look = fresh_game(200_004, 10, None)
    look = replace(look, size=(480, 270), tilt=30, bearing=70)
    film, video = Film(replace(script, duration=13), look), tmp_path / "game.mp4"
    film.save(video)
    monkeypatch.setattr(games, "fresh_film_of", lambda video, art: film)
    films = games.FilmedGame(video).films(Rng(0))
    answers = answers_for(shipped(), films)
    checks = [check for said, each in zip(answers, films, strict=True) for check in pile_checks(said, each)]
    rates = PassRates((name.split(", ")[0], passed) for name, passed in checks)
    assert len(rates.names) == 7
    for name in rates.names:
        assert rates.made(name) > 4
        assert rates.share(name) > 0.75, name
