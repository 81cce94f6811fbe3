"""`tablecam rules`"""

import textwrap
from dataclasses import replace

from tablecam.cli.options import with_settings
from tablecam.cli.output import line_width, show
from tablecam.results.people import Lineup, Player
from tablecam.rules.book import rule_book
from tablecam.rules.deal import Deal
from tablecam.rules.seats import USUAL_SEATS, Seat, is_seat
from tablecam.storage.settings import Settings, settings_path
from tablecam.words.language import _, isolate, listed


@with_settings
def rules(settings: Settings) -> None:
    """Print the deal and the rules in force."""
    width = line_width()
    for section in rule_book(*_deal(settings)):
        show(section.title)
        for rule in section.rules:
            show(textwrap.fill(rule, width, initial_indent="  - ", subsequent_indent="    "))
        show("")
    if "game" in settings.find_out and not settings.house.time_trial:
        hint = _("The referee tells the game from the deal. For the rules of Spit, add --game spit.")
        show(textwrap.fill(hint, width, break_on_hyphens=False))
    if settings.remembered and settings.house.game == "speed":
        remembered = listed(f"{isolate(name)} {cards}" for name, cards in settings.remembered.items())
        show(textwrap.fill(_("Remembered handicaps, in cards to shed: {cards}.", cards=remembered), width))
    show(_("To change these, see tablecam rules --help, or keep your own in {path}", path=settings_path()))


def _deal(settings: Settings) -> tuple[Deal, dict[Seat, str]]:
    """With what to call each player. Without --names, the players are those who were given cards."""
    if (named := tuple(who for who in settings.cards if not is_seat(who))) and "names" not in settings.asked:
        settings = replace(settings, names={}, unseated=named)
    house, seating = settings.house, Lineup.of(settings)
    wanted = (*map(Seat, filter(is_seat, settings.cards)), *settings.names, *USUAL_SEATS[house.players])
    seats = [*dict.fromkeys(wanted)][: house.players]
    names = {seat: Player(name, seat).subject for seat, name in seating.at(seats).seated.items()}
    return Deal(house, seating.handicaps(seats)), names
