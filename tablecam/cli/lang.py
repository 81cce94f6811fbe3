"""`--lang`, which every command takes. It is read before the others, since it decides how their mistakes are worded."""

from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from tablecam.storage.settings import saved_language
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, choose, codes, first_known, listed


def take_language(arguments: list[str]) -> list[str]:
    """Chooses by the option, else the settings, else the system. Returns the other arguments."""
    choose(None)
    asked, others = _take("--lang", arguments)
    if asked is None:
        config = _take("--config", others)[0]
        with suppress(BadInputError):  # A command that needs the settings will say what is wrong with them.
            asked = saved_language(Path(config) if config else None)
    if asked is not None:
        if not (code := first_known([asked])):
            raise BadInputError(
                "tablecam has no language {code}. Set --lang, or lang in the settings, to one of: {codes}.",
                code=repr(asked),
                codes=Lazy(listed, codes()),
            )
        choose(code)
    return others


def _take(option: str, arguments: list[str]) -> tuple[str | None, list[str]]:
    """Its value, and the other arguments. Typer would stop at the first mistake among those."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(option, dest="value", nargs="?", const="")
    end = [*arguments, "--"].index("--")
    found, others = parser.parse_known_args(arguments[:end])
    return found.value, others + arguments[end:]
