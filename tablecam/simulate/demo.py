"""The recipe for the bundled game: a short round with a lost race, a foul that is taken back, a stall and a slap."""

from pathlib import Path

from tablecam.art.library import Art
from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Look
from tablecam.simulate.script import Habits, Script

DEMO_VIDEO = Path(__file__).parents[1] / "demo" / "game.mp4"
SHEET = "anglo_poker"
"""The only art in the video that is not drawn here. demo/README.md credits it."""
DEMO_LOOK = Look(card=124, noise=0.5, deck=2, surface="wood", seed=0, supersample=1.5)
DEMO_CRF = 31
"""The quality setting of x264. This one keeps the file under 1.5 MB."""


def demo_script() -> Script:
    habits = Habits(pace=1.3, fouls=0.04, races=0.1, left_standing=0, hovers=0.03, no_slap=0, other_slaps=0)
    return script_game(672, HouseRules(best_of=1), habits)


def film_demo(art: Art, path: Path = DEMO_VIDEO) -> None:
    printed = Art(sheets=[sheet for sheet in art.sheets if sheet.name == SHEET])
    Film(demo_script(), DEMO_LOOK, printed).save(path, DEMO_CRF, "slow", "psnr")
