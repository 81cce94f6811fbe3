"""`tablecam review`: referee recordings."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from tablecam.cli.options import port_number, with_settings
from tablecam.cli.output import progress, say
from tablecam.storage.outputs import OutputKind
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tablecam.words.language import _, all_of


def _file(*flags: str, help: str, metavar: str = "FILE") -> Any:
    return typer.Option(*flags, help=help, metavar=metavar, rich_help_panel="Files to write")


def _wrote(path: Path) -> None:
    say(_("Wrote {file}", file=path))


@with_settings
def review(
    videos: Annotated[
        list[Path],
        typer.Argument(
            metavar="VIDEO...",
            help="Videos, records, or folders of them. The newest record is called last.",
            readable=False,
        ),
    ],
    settings: Settings,
    json: Annotated[bool, typer.Option("--json", help="Print the calls as JSON Lines.")] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print only each game's winner and players, as a JSON line.")
    ] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the game among the past games, and so in the standings.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Referee the video again, without the corrections made to it.")
    ] = False,
    join: Annotated[
        bool, typer.Option("--join", help="Take the videos, in the order given, as one recording.")
    ] = False,
    report: Annotated[Path | None, _file(help="The report, as one HTML file. For several videos, a folder.")] = None,
    csv: Annotated[Path | None, _file(help="The calls, for a spreadsheet.")] = None,
    subtitles: Annotated[Path | None, _file("--subtitles", "--vtt", help="The calls, as WebVTT subtitles.")] = None,
    annotate: Annotated[Path | None, _file(help="A copy of the video with the calls drawn in, as MP4.")] = None,
    clips: Annotated[
        Path | None, _file(help="A short video of each foul, lost race and finish, to send.", metavar="FOLDER")
    ] = None,
    open_page: Annotated[
        bool, typer.Option("--open", help="Show the report beside the video in a browser, and correct calls there.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="With --open: open the page, or only print its address.")] = True,
    port: Annotated[
        int | None, typer.Option(help="With --open: the page's port.", metavar="N", parser=port_number)
    ] = None,
) -> None:
    """Referee a recorded game: who won, who fouled and who was quicker."""
    from tablecam.capture.chapters import chapters_among
    from tablecam.cli.review_output import Reviewer
    from tablecam.reviewing.files import Outputs
    from tablecam.reviewing.sources import is_record, sources_in

    sources = sources_in(videos)
    several = not join and (len(sources) > 1 or (videos[0].is_dir() and not is_record(videos[0])))
    if open_page and several:
        raise BadInputError("--open shows one game at a time. Name one video or record.")
    targets: dict[OutputKind, Path | None] = {
        "report": report,
        "csv": csv,
        "subtitles": subtitles,
        "annotate": annotate,
        "clip": clips,
    }
    outputs = Outputs({option: path for option, path in targets.items() if path}, sources, several, progress, _wrote)
    outputs.check()
    if not join and (chapters := chapters_among(sources)):
        say(
            _(
                "{videos} seem to be one recording, which the camera has split. "
                "To review it whole, give them in this order, with --join.",
                videos=all_of(path.name for path in chapters),
            )
        )
    with ExitStack() as held:
        whole = None
        if join and len(sources) > 1:
            from tablecam.reviewing.joining import joined

            with progress(_("Joining the videos"), 1) as done:
                whole = held.enter_context(joined(sources, done))
        reviewer = Reviewer(settings, outputs, json, summary, fresh, keep, whole)
        if several:
            status = reviewer.several(sources)
        elif open_page:
            status = reviewer.opened(sources[0], port, browser)
        else:
            status = reviewer.one(sources[0])
    raise typer.Exit(status)
