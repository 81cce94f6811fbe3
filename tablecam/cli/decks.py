"""`tablecam decks`: the decks that have been learned."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.output import say, show, table
from tablecam.decks.catalog import deck_names, deck_path, sheet_path
from tablecam.decks.names import card_named, ranks_not_among, shown
from tablecam.rules.cards import DECK, RANK_CODES, SUIT_SIGNS
from tablecam.words.errors import BadInputError
from tablecam.words.language import N_, _, isolate, listed, ngettext

if TYPE_CHECKING:
    from tablecam.decks.store import Deck

CARDS_NAMED = 13
"""Cards that are named in one line. Of more, only the number is given."""

decks = typer.Typer(help="List, show, add, change and delete learned decks.", invoke_without_command=True)
DeckName = Annotated[str, typer.Argument(help="The deck's name.")]


def some_cards(codes: list[str]) -> str:
    return (
        " ".join(isolate(shown(code)) for code in codes)
        if len(codes) <= CARDS_NAMED
        else ngettext("{n} card", "{n} cards", len(codes))
    )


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
        show(
            _(
                "Missing: {cards}. A missing card is read by what others of its rank taught.",
                cards=some_cards(deck.missing),
            )
        )
    if unknown := ranks_not_among(pictures):
        show(_("Ranks still unknown: {ranks}. Show one card of each.", ranks=" ".join(unknown)))
    if letters := sorted(deck.lessons.letters.items()):
        meanings = listed(_("{letter} is {rank}", letter=letter, rank=rank) for letter, rank in letters)
        show(_("Letters: {meanings}", meanings=meanings))
    try:
        save_picture(deck_sheet(pictures), sheet_path(name))
        show(_("A sheet of its pictures: {path}", path=sheet_path(name)))
    except BadInputError as error:
        say(str(error))
    show(_("The file to share: {path}", path=deck_path(name)))


def _headline(name: str, codes: set[str]) -> str:
    cards = ngettext("{n} of 52 cards", "{n} of 52 cards", sum(card.code in codes for card in DECK))
    extras = [_(words) for code, words in (("JOKER", N_("the joker")), ("BACK", N_("the back"))) if code in codes]
    return f"{isolate(name)}: {listed([cards, *extras])}"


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
            show(f"{isolate(name)}: {error}")
    if not deck_names():
        show(_("No deck has been learned. Most need none; `tablecam calibrate` learns one."))


@decks.command("show")
def show_deck(name: DeckName) -> None:
    """Show a deck's cards, and where its file is."""
    from tablecam.decks.store import load_deck

    describe(name, load_deck(name))


@decks.command()
def add(
    file: Annotated[Path, typer.Argument(help="A .deck file that somebody has shared.")],
    name: Annotated[str | None, typer.Option(help="What to call it. The file's name if left out.")] = None,
) -> None:
    """Store a deck file from somebody else."""
    from tablecam.decks.store import import_deck

    name = name or file.stem
    describe(name, import_deck(file, name))


@decks.command()
def rename(name: DeckName, new_name: Annotated[str, typer.Argument(help="What to call it from now on.")]) -> None:
    """Give a deck another name."""
    from tablecam.decks.store import rename_deck

    rename_deck(name, new_name)
    show(_("The deck {name} is now called {new_name}.", name=name, new_name=new_name))


@decks.command("take-out")
def take_out(
    name: DeckName, cards: Annotated[list[str], typer.Argument(help="Cards, such as QH, 10s, joker or back.")]
) -> None:
    """Take cards that were learned wrongly out of a deck."""
    from tablecam.decks.store import load_deck, remove_cards

    if unknown := [words for words in cards if not card_named(words)]:
        raise BadInputError("{words} is no card. Write QH, 10s, joker or back.", words=unknown[0])
    remove_cards(name, [code for words in cards if (code := card_named(words))])
    describe(name, load_deck(name))


@decks.command()
def delete(name: DeckName) -> None:
    """Delete a deck."""
    from tablecam.decks.store import delete_deck
    from tablecam.storage.settings import load_settings

    in_use = load_settings().deck
    delete_deck(name)
    show(_("Deleted the deck {name}.", name=name))
    if in_use != load_settings().deck:
        show(_("Games will use the ordinary deck again."))
