"""`tablecam decks`: the decks that have been learned."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.output import show
from tablecam.errors import BadInputError
from tablecam.rules.cards import DECK, RANK_CODES, SUIT_SIGNS, Card

if TYPE_CHECKING:
    from tablecam.decks.store import Deck

decks = typer.Typer(help="List, show, add and delete learned decks.", invoke_without_command=True)
Name = Annotated[str, typer.Argument(help="The deck's name.", show_default=False)]


def shown(code: str | None) -> str:
    return "unread" if code is None else "back" if code == "BACK" else str(Card.parse(code))


def describe(name: str, deck: "Deck") -> None:
    """Print which cards a deck has, and save its sheet beside it."""
    from tablecam.decks.specimen import card_only
    from tablecam.decks.store import deck_path
    from tablecam.vision.drawing import deck_sheet, save_picture

    pictures, path = deck.pictures, deck_path(name)
    extras = "".join(f", the {shown(code)}" for code in ("JOKER", "BACK") if code in pictures)
    show(f"{name}: {len(DECK) - len(deck.missing)} of {len(DECK)} cards{extras}")
    for suit, sign in SUIT_SIGNS.items():
        show(
            f"  {sign} "
            + " ".join(f"{rank.replace('T', '10') if rank + suit in pictures else '-':>2}" for rank in RANK_CODES)
        )
    if deck.missing:
        show(f"Missing: {' '.join(map(shown, deck.missing))}. They are read by what the other cards taught.")
    if deck.lessons.letters:
        show("Letters: " + ", ".join(f"{letter} is {rank}" for letter, rank in sorted(deck.lessons.letters.items())))
    save_picture(deck_sheet({code: card_only(picture) for code, picture in pictures.items()}), path.with_suffix(".jpg"))
    show(f"A sheet of its pictures: {path.with_suffix('.jpg')}\nThe file to share: {path}")


@decks.callback()
def _bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_decks()


@decks.command("list")
def list_decks() -> None:
    """List the decks."""
    from tablecam.decks.store import deck_names, load_deck

    for name in deck_names():
        try:
            show(f"{name}: {len(DECK) - len(load_deck(name).missing)} of {len(DECK)} cards")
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
    from tablecam.decks.store import deck_path, read_deck, save_deck

    name = name or file.stem
    if deck_path(name).exists():
        raise BadInputError(f"There is already a deck called {name}. Delete it first, or give another --name.")
    save_deck(name, deck := read_deck(file))
    describe(name, deck)


@decks.command()
def delete(name: Name) -> None:
    """Delete a deck."""
    from tablecam.decks.store import stored_path

    path = stored_path(name)
    path.unlink()
    path.with_suffix(".jpg").unlink(missing_ok=True)
    show(f"Deleted the deck {name}.")
