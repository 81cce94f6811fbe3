"""`python -m tablecam.simulate`: film any seeded game, or the bundled demo, and fit the referee to films."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from tablecam.art.decks import ENGLISH_LETTERS, FOREIGN_LETTERS
from tablecam.art.library import Art, load_art
from tablecam.cli.options import with_settings
from tablecam.referee.priors import COUNTED
from tablecam.rules.seats import Seat, is_seat
from tablecam.simulate.demo import DEMO_VIDEO, film_demo
from tablecam.simulate.film import Film
from tablecam.simulate.fit import fit
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.measured import MEASURED_SUFFIX, Measured, measure
from tablecam.simulate.script import Habits
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError

LETTERS = {"".join(letters): letters for letters in (ENGLISH_LETTERS, *FOREIGN_LETTERS)}
ART_HELP = "Draw with the training art, which is prepared in this folder."
BEARING_HELP = "Degrees round the table from the first player's side."
STORE, STORE_HELP = Path("datasets/measurements"), "The folder of stored measurements."

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.command()
@with_settings
def game(
    video: Annotated[Path, typer.Argument(help="The .mp4 to write. Its truth goes beside it, as .json.")],
    settings: Settings,
    seed: Annotated[int, typer.Option(min=0, help="Decides the deal, the play, the deck and the table.")] = 0,
    rounds: Annotated[int | None, typer.Option(min=1, help="Stop after so many rounds.")] = None,
    pace: Annotated[float, typer.Option(min=0.3, max=5, help="1 is a family's game.")] = 1,
    fouls: Annotated[float, typer.Option(min=0, max=0.5, help="The chance that a play is a foul.")] = Habits.fouls,
    false_stalls: Annotated[float, typer.Option(min=0, max=1, help="The chance of sitting on the only play.")] = 0,
    sideways: Annotated[bool, typer.Option("--sideways", help="Seat the players left and right.")] = False,
    size: Annotated[str, typer.Option(metavar="WIDTHxHEIGHT")] = "960x540",
    rate: Annotated[int, typer.Option(min=1, max=240, help="Frames a second.")] = 30,
    card: Annotated[float | None, typer.Option(min=10, max=1000, help="A card's height in pixels.")] = None,
    tilt: Annotated[float, typer.Option(min=0, max=70, help="Degrees from straight down.")] = 0,
    bearing: Annotated[float | None, typer.Option(min=-360, max=360, help=BEARING_HELP)] = None,
    lens: Annotated[float | None, typer.Option(min=20, max=110, help="Degrees along the longer side.")] = None,
    light: Annotated[float, typer.Option(min=0.02, max=1.5, help="1 is a well-lit room.")] = 1,
    letters: Annotated[str, typer.Option(help=f"On the ace and courts: {', '.join(LETTERS)}.")] = "AJQK",
    hardship: Annotated[list[Hardship] | None, typer.Option(help="May be given several times.")] = None,
    art: Annotated[Path | None, typer.Option(metavar="FOLDER", help=ART_HELP)] = None,
    labels: Annotated[bool, typer.Option("--labels", help="Also write each frame's cards and owners.")] = False,
) -> None:
    """Film a game that bots play."""
    if letters not in LETTERS:
        raise BadInputError(f"--letters {letters} is on no deck that can be drawn. Use one of {', '.join(LETTERS)}.")
    if video.suffix.lower() != ".mp4" or not video.parent.is_dir():
        raise BadInputError(f"Cannot write {video}. Name an .mp4 file in a folder that exists.")
    look = Look(_size(size), rate, card, tilt, light, letters=LETTERS[letters], bearing=bearing, lens=lens)
    habits, look = hardened(Habits(pace, fouls, false_stalls=false_stalls), look, hardship or ())
    handicaps = {Seat(who): cards for who, cards in settings.cards.items() if is_seat(who)}
    script = script_game(seed, settings.house, habits, sideways=sideways, rounds=rounds, handicaps=handicaps)
    print(f"Filming {script.duration:.0f} s to {video}", file=sys.stderr)
    Film(script, look, _art(art) if art else None).save(video, labels=labels)


@app.command()
def demo(art: Annotated[Path, typer.Option(metavar="FOLDER", help=ART_HELP)] = Path("training/art")) -> None:
    """Film the bundled game again."""
    film_demo(_art(art))
    print(f"Wrote {DEMO_VIDEO}", file=sys.stderr)


@app.command("measure")
def measure_films(
    videos: Annotated[list[Path], typer.Argument(exists=True, help="Films, each with its truth beside it.")],
    into: Annotated[Path, typer.Option(exists=True, file_okay=False, help=STORE_HELP)] = STORE,
) -> None:
    """Store what the watcher measures of films, with their truth."""
    for video in videos:
        print(f"Wrote {measure(video, into)}", file=sys.stderr)


@app.command("fit")
def fit_priors(folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help=STORE_HELP)] = STORE) -> None:
    """Count the referee's priors, and the pile network's calibration, on stored measurements."""
    if not (paths := sorted(folder.glob(f"*{MEASURED_SUFFIX}"))):
        raise BadInputError(f"{folder} holds no measurements. Store some with `measure`.")
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in fit(map(Measured.read, paths)).items())
    COUNTED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"Wrote {COUNTED}, from {len(paths)} games", file=sys.stderr)


def _size(words: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)x(\d+)", words)
    if not found or any(int(side) % 2 or not 120 <= int(side) <= 4096 for side in found.groups()):
        raise BadInputError(f"--size {words} cannot be filmed. Give two even numbers from 120 to 4096, as in 1280x720.")
    return int(found[1]), int(found[2])


def _art(cache: Path) -> Art:
    try:
        return load_art(cache)
    except FileNotFoundError as error:
        raise BadInputError(str(error)) from error


if __name__ == "__main__":
    try:
        app()
    except BadInputError as error:
        print(f"tablecam.simulate: {error}", file=sys.stderr)
        sys.exit(2)
