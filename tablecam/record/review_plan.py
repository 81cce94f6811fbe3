"""Which rules, names and corrections a review goes by, and where each comes from."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from tablecam.decks.shelf import has_deck, lost_deck
from tablecam.errors import BadInputError
from tablecam.record import reviewed
from tablecam.record.game import house_words
from tablecam.record.log import LOG, Record
from tablecam.rules.house import HouseRules
from tablecam.settings import HOUSE_KEYS, OPTIONS, Settings


@dataclass(frozen=True)
class Plan:
    """With only a `record`, its calls stand. With only a `video`, that is watched. With both, it is a second pass."""

    settings: Settings
    record: Record | None
    video: Path | None
    words: tuple[str, ...]
    """What to tell people before the first call."""


def is_record(path: Path) -> bool:
    return os.path.isfile(path / LOG)  # noqa: PTH113  (pathlib raises for a folder that may not be read)


def plan(source: Path, given: Settings, fresh: bool = False) -> Plan:
    """`source` is a video or a record. Saved settings never overrule a record; those asked for just now may."""
    if "names" not in given.asked:
        # The saved names are those of the live table, and this may be anybody's game.
        given = replace(given, names={}, unseated=())
    if is_record(source):
        return _of_record(Record.open(source), given, fresh)
    record = None if fresh else reviewed.find(source)
    if record and record.edited:
        return _of_corrected(record, source, given)
    return _watching(given, None, source)


def _of_record(record: Record, given: Settings, fresh: bool) -> Plan:
    named = _named(record.settings, given)
    if (fresh or not record.begun) and (video := record.video):
        settings = replace(
            _overruled(named, given) if record.begun else given, names=named.names, unseated=named.unseated
        )
        return _watching(settings, None if fresh else record, video)
    if fresh:
        raise BadInputError(f"{record.folder} has no video, so --fresh has nothing to referee. Leave it out.")
    words = [_rules(named, "the record")]
    if any(getattr(given.house, key) != getattr(named.house, key) for key in given.asked.intersection(HOUSE_KEYS)):
        words.append(f"{record.folder} keeps the rules that it was played by. To use others, add --fresh.")
    return Plan(named, record, None, tuple(words))


def _of_corrected(record: Record, video: Path, given: Settings) -> Plan:
    settings = _overruled(_named(record.settings, given), given)
    notice = "This video was corrected on the page, and these calls have the corrections. --fresh leaves them out."
    if (settings.house, settings.deck) == (record.settings.house, record.settings.deck):
        return Plan(settings, record, None, (_rules(settings, "the video's record"), notice))
    watching = _watching(settings, record, video)
    return replace(watching, words=(*watching.words, notice))


def _watching(settings: Settings, record: Record | None, video: Path) -> Plan:
    lost = []
    if settings.deck and "deck" not in settings.asked and not has_deck(settings.deck):
        lost, settings = [lost_deck(settings.deck)], replace(settings, deck=None)
    unusual = [key for key in HOUSE_KEYS if getattr(settings.house, key) != getattr(HouseRules(), key)]
    origins = [settings.origins.get(key, "the record") for key in unusual + ["deck"] * bool(settings.deck)]
    origin = " and ".join(sorted(set(origins), key=lambda each: (each == OPTIONS, each))) or "the defaults"
    return Plan(settings, record, video, (_rules(settings, origin), *lost))


def _named(settings: Settings, given: Settings) -> Settings:
    return replace(settings, names=given.names, unseated=given.unseated) if "names" in given.asked else settings


def _overruled(settings: Settings, given: Settings) -> Settings:
    """A record's settings under those that were asked for. Another game brings all of its own rules."""
    keys = given.asked.intersection(HOUSE_KEYS)
    if "game" in keys and given.house.game != settings.house.game:
        keys = frozenset(HOUSE_KEYS)
    house = replace(settings.house, **{key: getattr(given.house, key) for key in keys})
    house.check()
    origins = {key: origin for key, origin in given.origins.items() if key in keys | given.asked}
    deck = given.deck if "deck" in given.asked else settings.deck
    return replace(settings, house=house, deck=deck, origins=origins, asked=given.asked)


def _rules(settings: Settings, origin: str) -> str:
    deck = f" with the deck {settings.deck}" if settings.deck else ""
    return f"Rules: {house_words(settings.house)}{deck}, from {origin}."
