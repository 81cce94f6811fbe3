"""The `tablecam` command. Commands import what is heavy only when they run, so that `--help` is quick."""

import importlib.util
import sys

import typer

from tablecam.errors import BadInputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def tablecam() -> None:
    """A camera referee for the card games Speed and Spit."""


for module, names in {
    "live": "live demo cameras",
    "review": "review",
    "read": "read",
    "calibrate": "calibrate",
    "decks": "decks",
    "games": "games",
    "rules": "rules",
}.items():
    if importlib.util.find_spec(f"tablecam.cli.{module}"):
        for name in names.split():
            command = getattr(importlib.import_module(f"tablecam.cli.{module}"), name, None)
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name)
            elif command:
                app.command(name)(command)


def main() -> None:
    try:
        app()
    except BadInputError as error:
        print(f"tablecam: {error}", file=sys.stderr)
        sys.exit(2)
