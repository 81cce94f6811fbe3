"""`tablecam open`, `live`, `demo` and `cameras`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tablecam.cli.options import port_number, with_live_settings
from tablecam.cli.output import say, show, warn
from tablecam.storage.settings import Settings
from tablecam.storage.settings_file import parse_names
from tablecam.words.language import N_, _, chosen

DEMO = Path(__file__).parents[1] / "demo" / "game.mp4"
DEMO_NAMES = N_("Ana, Sam")
BROWSER_START = 5.0
"""Seconds for which a start that only opens the running app stays, so that the browser's command is run."""

CallsJson = Annotated[bool, typer.Option("--json", help="Print the calls as JSON Lines, and open no browser.")]
Browser = Annotated[bool, typer.Option("--browser/--no-browser", help="Open the page.")]
Port = Annotated[
    int | None,
    typer.Option(parser=port_number, metavar="N", help="The page's port. Default 8752, or any free one."),
]


@with_live_settings
def open_(settings: Settings, browser: Browser = True, port: Port = None) -> None:
    """Open the app in the browser: play, review a video, and see past games, players and decks."""
    from tablecam.cli.instance import Instance
    from tablecam.web.browser import open_browser

    with Instance() as instance:
        # Options ask for a table of their own.
        if port is None and not settings.asked and (other := instance.other()):
            lasting, once = other
            say(f"{_('tablecam is already running, at this address:')} {lasting.address('/')}")
            if browser:
                open_browser(once.address("/") + (f"&lang={code}" if (code := chosen()) else ""), BROWSER_START)
            return
        from tablecam.cli.serving import open_app

        open_app("/", port, browser, settings, instance=instance)


@with_live_settings
def live(
    settings: Settings,
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="A camera's number, device or name, phone, a stream's URL, or a video. Default: last time's camera.",
        ),
    ] = None,
    json: CallsJson = False,
    browser: Browser = True,
    port: Port = None,
    video: Annotated[
        bool | None,
        typer.Option(
            "--video/--no-video",
            help="Keep the video in the game's record. Default: yes, or with --resume as the match had it.",
        ),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the last match, under its rules.")] = False,
    address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="This computer's address for a phone, if the wrong network was guessed."),
    ] = None,
) -> None:
    """Referee a game as it is played, with a scoreboard and spoken calls in the browser."""
    from tablecam.capture.choose import open_source, usual_source
    from tablecam.cli.serving import ServeOptions, run_session, with_stored_deck
    from tablecam.live.cameras import lasting_name, resumed_source
    from tablecam.live.evening import Evening
    from tablecam.live.session import SessionOptions
    from tablecam.record.catalog import last_live_record

    earlier, evening = last_live_record(say) if resume else None, Evening()
    if earlier:
        say(
            _(
                "Going on with the match of {date}, under its own rules and names.",
                date=f"{earlier.started:%Y-%m-%d %H:%M}",
            )
        )
        for fault in earlier.faults:
            warn(fault)
        settings = replace(earlier.settings, camera=settings.camera, remembered=settings.remembered)
        evening = Evening.of(earlier)
        source = source or resumed_source(evening.camera, earlier.source, settings.camera)
    settings = with_stored_deck(settings)
    if video is None:
        video = earlier.filming if earlier else True
    wanted = source or usual_source(settings.camera)
    with open_source(wanted) as frames:
        evening.camera = lasting_name(frames, wanted)
        run_session(
            frames,
            settings,
            ServeOptions(json, browser, port, address),
            SessionOptions(video, linger=not json),
            earlier,
            evening,
        )


def demo(json: CallsJson = False, browser: Browser = True, port: Port = None) -> None:
    """Watch tablecam referee a short filmed game. It needs no camera."""
    from tablecam.capture.playback import Playback
    from tablecam.cli.serving import ServeOptions, run_session
    from tablecam.live.session import SessionOptions
    from tablecam.rules.house import HouseRules

    settings = Settings(HouseRules(best_of=1), unseated=parse_names(_(DEMO_NAMES))[1])
    with Playback(DEMO) as frames:
        run_session(frames, settings, ServeOptions(json, browser, port), SessionOptions(demo=True))


def cameras(
    json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each camera.")] = False,
    trust: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Trust the certificate that this network camera has now."),
    ] = None,
) -> None:
    """List the cameras of this computer."""
    from dataclasses import asdict
    from json import dumps

    from tablecam.capture.camera import list_cameras
    from tablecam.capture.stream import trust_stream

    if trust is not None:
        say(_("The camera is trusted. Its certificate's SHA-256 is {fingerprint}", fingerprint=trust_stream(trust)))
        return
    found = list_cameras()
    for camera in found:
        device = f"  ({camera.path})" if camera.path.startswith("/dev/") else ""
        show(dumps(asdict(camera)) if json else f"{camera.index}  {camera.name}{device}")
    if found:
        say(_("Use one with `tablecam live {number}`, or a phone with `tablecam live phone`.", number=found[0].index))
    else:
        say(_("No camera was found. Plug one in, or use a phone with `tablecam live phone`."))
