"""`tablecam review`: referee recordings."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tablecam.cli.options import with_settings
from tablecam.errors import BadInputError
from tablecam.outputs import Kind
from tablecam.settings import Settings


def _file(*flags: str, help: str) -> Any:
    return typer.Option(*flags, help=help, metavar="FILE", show_default=False, rich_help_panel="Files to write")


@with_settings
def review(
    videos: Annotated[
        list[Path],
        typer.Argument(
            metavar="VIDEO...",
            help="Videos, records of live games, or folders of them.",
            show_default=False,
            readable=False,
        ),
    ],
    settings: Settings,
    json: Annotated[bool, typer.Option("--json", help="Print the calls as JSON Lines.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Referee the video again, without the corrections made to it.")
    ] = False,
    report: Annotated[Path | None, _file(help="The report, as one HTML file. For several videos, a folder.")] = None,
    csv: Annotated[Path | None, _file(help="The calls, for a spreadsheet.")] = None,
    subtitles: Annotated[Path | None, _file("--subtitles", "--vtt", help="The calls, as WebVTT subtitles.")] = None,
    annotate: Annotated[Path | None, _file(help="A copy of the video with the calls drawn in, as MP4.")] = None,
    open_page: Annotated[
        bool, typer.Option("--open", help="Show the report beside the video in a browser, and correct calls there.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="With --open: open the page, or only print its address.")] = True,
    port: Annotated[int | None, typer.Option(help="With --open: the page's port.", metavar="N")] = None,
) -> None:
    """Referee a recorded game: who won, who fouled and who was quicker."""
    from tablecam.cli.review_files import Outputs, sources_in
    from tablecam.cli.reviewing import Reviewer
    from tablecam.reviewing.plan import is_record

    sources = sources_in(videos)
    several = len(sources) > 1 or (videos[0].is_dir() and not is_record(videos[0]))
    if open_page and several:
        raise BadInputError("--open shows one game at a time. Name one video or record.")
    targets: dict[Kind, Path | None] = {"report": report, "csv": csv, "subtitles": subtitles, "annotate": annotate}
    outputs = Outputs({option: path for option, path in targets.items() if path}, sources, several)
    outputs.check()
    reviewer = Reviewer(settings, json, outputs, fresh)
    if several:
        status = reviewer.several(sources)
    elif open_page:
        status = reviewer.opened(sources[0], port, browser)
    else:
        status = reviewer.one(sources[0])
    raise typer.Exit(status)
