"""The `tablecam` command. Commands import what is heavy only when they run, so that `--help` is quick."""

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def main() -> None:
    app()
