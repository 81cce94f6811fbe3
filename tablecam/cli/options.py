"""The options that every command which referees has in common."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from tablecam.storage.settings import load_settings
from tablecam.words.bidi import unmarked
from tablecam.words.language import _

T = TypeVar("T")
LAST_PORT = 65534
"""The port after the page's is the phone's."""


def whole_number(typed: str) -> int:
    """In the digits of any script, which Typer's own parser refuses."""
    try:
        return int(unmarked(typed))
    except ValueError:
        raise typer.BadParameter(_("{typed} is no whole number.", typed=repr(typed))) from None


def port_number(typed: str) -> int:
    if not 0 <= (port := whole_number(typed)) <= LAST_PORT:
        raise typer.BadParameter(_("Give a port from 0 to {most}.", most=LAST_PORT))
    return port


def _option(
    name: str, kind: Any, text: str, metavar: str | None = None, panel: str = "House rules"
) -> inspect.Parameter:
    flag = name.replace("_", "-")
    spelled = f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}"
    parser = whole_number if kind is int else None
    option = typer.Option(spelled, help=text, metavar=metavar, parser=parser, rich_help_panel=panel)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


OPTIONS = (
    _option("game", str, "speed, or spit, also called slam. Default: as the deal shows.", "GAME"),
    _option("doubles", bool, "A card may go on one of the same rank."),
    _option("runs", bool, "Speed: cards in sequence may be laid in one motion."),
    _option("jokers", bool, "Speed: two wild jokers join the deck."),
    _option("stacking", bool, "Spit: a stock top may go on another of its rank."),
    _option("side_pile", int, "Speed: cards in each side pile. Default 5.", "N"),
    _option("players", int, "Speed: 2, 3 or 4, or 1 for a time trial. Default: as the deal shows.", "N"),
    _option(
        "cards",
        str,
        "Speed: a player's own number of cards to shed, as in Ana=14. A seat will do for a name.",
        "NAME=N",
    ),
    _option("decks", int, "Speed: 1 or 2. Default 1, or 2 for four players.", "N"),
    _option(
        "best_of",
        int,
        "Rounds in a match. An even number can end level. "
        "Default: 3 for Speed at the table, Spit to its end, and a recording as long as it is.",
        "N",
    ),
    _option("first_to", int, "Speed: the first to win this many rounds wins the match.", "N"),
    _option("require_slap", bool, "Speed: nobody wins a round without the slap."),
    _option("one_each_side", bool, "Speed: after a reshuffle, each side pile gives just one card."),
    _option("children", bool, "For children: patient prompts, gentle words and no forfeits."),
    _option("on_foul", str, "call (the default), or forfeit: a foul left standing loses the round.", "RULING"),
    _option("names", str, "Ana,Sam clockwise from the bottom of the picture, or top=Sam,bottom=Ana.", "NAMES", "Table"),
    _option("deck", str, "A deck learned with tablecam calibrate, or none for the ordinary one.", "NAME", "Table"),
    _option("config", Path, "A TOML file of these settings. Options win over it.", "FILE", "Table"),
)


def with_live_settings(command: Callable[..., T]) -> Callable[..., T]:
    """At a live table, those in `--names` for whom there is no seat wait for a turn."""
    return with_settings(command, in_turns=True)


def with_settings(command: Callable[..., T], in_turns: bool = False) -> Callable[..., T]:
    """Gives a Typer command the options above, in place of its parameter `settings`."""
    signature = inspect.signature(command, eval_str=True)
    own = [parameter for name, parameter in signature.parameters.items() if name != "settings"]

    @functools.wraps(command)
    def run(**arguments: Any) -> T:
        flags = {option.name: arguments.pop(option.name, None) for option in OPTIONS}
        return command(settings=load_settings(in_turns=in_turns, **flags), **arguments)

    parameters = [*own, *OPTIONS]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
