"""`tablecam decks`: the decks that have been learned."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.output import say, show, table
from tablecam.decks.names import ranks_not_among, shown
from tablecam.decks.shelf import deck_names, deck_path, has_deck, sheet_path
from tablecam.errors import BadInputError
from tablecam.rules.cards import DECK, RANK_CODES, SUIT_SIGNS

if TYPE_CHECKING:
    from tablecam.decks.store import Deck

LISTED = 13
"""Cards that are named in one line. Of more, only the number is given."""

decks = typer.Typer(help="List, show, add and delete learned decks.", invoke_without_command=True)
Name = Annotated[str, typer.Argument(help="The deck's name.", show_default=False)]


def listed(codes: list[str]) -> str:
    return " ".join(map(shown, codes)) if len(codes) <= LISTED else f"{len(codes)} cards"


def describe(name: str, deck: "Deck") -> None:
    """Print which cards a deck has, and save its sheet beside it."""
    from tablecam.decks.specimen import card_only
    from tablecam.vision.drawing import deck_sheet, save_picture

    pictures = {code: card_only(picture) for code, picture in deck.pictures.items()}
    show(_headline(name, set(pictures)))
    rows = (
        [sign, *(rank.replace("T", "10") if rank + suit in pictures else "-" for rank in RANK_CODES)]
        for suit, sign in SUIT_SIGNS.items()
    )
    for line in table(rows):
        show(f"  {line}")
    if deck.missing:
        show(f"Missing: {listed(deck.missing)}. A missing card is read by what others of its rank taught.")
    if unknown := ranks_not_among(pictures):
        show(f"Ranks still unknown: {' '.join(unknown)}. Nothing was learned of them: show one card of each.")
    if letters := sorted(deck.lessons.letters.items()):
        show("Letters: " + ", ".join(f"{letter} is {rank}" for letter, rank in letters))
    try:
        save_picture(deck_sheet(pictures), sheet_path(name))
        show(f"A sheet of its pictures: {sheet_path(name)}")
    except BadInputError as error:
        say(str(error))
    show(f"The file to share: {deck_path(name)}")


def _headline(name: str, codes: set[str]) -> str:
    extras = "".join(f", the {shown(code)}" for code in ("JOKER", "BACK") if code in codes)
    return f"{name}: {sum(card.code in codes for card in DECK)} of {len(DECK)} cards{extras}"


@decks.callback()
def _bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_decks()


@decks.command("list")
def list_decks() -> None:
    """List the decks."""
    from tablecam.decks.store import stored_specimens

    for name in deck_names():
        try:
            show(_headline(name, {specimen.code for specimen in stored_specimens(name)}))
        except BadInputError as error:
            show(f"{name}: {error}")
    if not deck_names():
        show("No deck has been learned. Most need none; `tablecam calibrate` learns one.")


@decks.command("show")
def show_deck(name: Name) -> None:
    """Show a deck's cards, and where its file is."""
    from tablecam.decks.store import load_deck

    describe(name, load_deck(name))


@decks.command()
def add(
    file: Annotated[Path, typer.Argument(help="A .deck file that somebody has shared.", show_default=False)],
    name: Annotated[str | None, typer.Option(help="What to call it. The file's name if left out.")] = None,
) -> None:
    """Store a deck file from somebody else."""
    from tablecam.decks.store import import_deck

    name = name or file.stem
    describe(name, import_deck(file, name))


@decks.command()
def delete(name: Name) -> None:
    """Delete a deck."""
    from dataclasses import replace

    from tablecam.decks.store import delete_deck
    from tablecam.settings import load_settings, save_settings

    delete_deck(name)
    show(f"Deleted the deck {name}.")
    if (settings := load_settings(None)).deck and not has_deck(settings.deck):
        save_settings(replace(settings, deck=None), settings)
        show("Games will use the ordinary deck again.")
