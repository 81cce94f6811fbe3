"""The `tablecam` command. Commands import what is heavy only when they run, so that `--help` is quick."""

import os
import sys
from collections.abc import Callable
from pathlib import PurePath
from typing import Annotated

import typer

from tablecam.cli import calibrate, decks, events, games, live, read, review, rules, shortcut, standings
from tablecam.cli.help import UsageError, mistake, translate_help
from tablecam.cli.lang import take_language
from tablecam.cli.output import abandon, say, show, use_utf8
from tablecam.storage.home import keep_private
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import _, isolate

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command("open")(live.open_)
for command in (
    live.demo,
    live.live,
    review.review,
    standings.standings,
    read.read,
    calibrate.calibrate,
    rules.rules,
    live.cameras,
    shortcut.shortcut,
):
    app.command()(command)
app.add_typer(decks.decks, name="decks")
app.add_typer(games.games, name="games")
app.add_typer(events.events, name="events")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"tablecam {version('tablecam')}")
        raise typer.Exit


@app.callback()
def tablecam(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A camera referee for the card games Speed and Spit. With no command, it opens the app."""


translate_help(app)


def main(complain: Callable[[str], None] = say) -> None:
    """`complain` tells the user why it stops."""
    # Every picture and matrix here is small. Pools of threads would only spin, and take the decoder's core.
    for library in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(library, "1")
    use_utf8()
    keep_private()
    try:
        # Typer expands the wildcards that Windows leaves only in arguments that it takes from here.
        sys.argv[1:] = take_language(sys.argv[1:]) or ["open"]
        sys.exit(app(standalone_mode=False) or 0)
    except UsageError as error:
        complain(f"tablecam: {mistake(error)}")
        sys.exit(2)
    except typer.Abort:
        sys.exit(1)
    except BadInputError as error:
        complain(f"tablecam: {error}")
        sys.exit(2)
    except ImportError as error:
        # Windows has found ONNX Runtime's library, but not those that it needs.
        if not PurePath(error.path or "").match("*onnxruntime*.pyd"):
            raise
        address = "https://aka.ms/vc14/vc_redist.x64.exe"
        complain(_("Install Microsoft's Visual C++ runtime from {address}, and start tablecam again.", address=address))
        sys.exit(1)
    except OSError as error:
        # Each line is flushed as it is shown, so all that is left there is what could not be written.
        abandon(sys.stdout)
        complain(": ".join(isolate(part) for part in ("tablecam", error.filename, cause(error)) if part) + ".")
        sys.exit(1)
