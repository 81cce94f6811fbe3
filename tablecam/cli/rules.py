"""`tablecam rules`"""

import textwrap

from tablecam.cli.options import with_settings
from tablecam.cli.output import line_width, show
from tablecam.rules.book import rule_book
from tablecam.storage.settings import Settings, settings_path
from tablecam.words.language import _


@with_settings
def rules(settings: Settings) -> None:
    """Print the deal and the rules in force."""
    width = line_width()
    for section in rule_book(settings.house):
        show(section.title)
        for rule in section.rules:
            show(textwrap.fill(rule, width, initial_indent="  - ", subsequent_indent="    "))
        show("")
    if "game" in settings.find_out:
        hint = _("The referee tells the game from the deal. For the rules of Spit, add --game spit.")
        show(textwrap.fill(hint, width, break_on_hyphens=False))
    show(_("To change these, see tablecam rules --help, or keep your own in {path}", path=settings_path()))
