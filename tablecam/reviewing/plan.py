"""Which rules, names and corrections a review goes by, and where each comes from."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from tablecam.decks.shelf import has_deck, lost_deck
from tablecam.errors import BadInputError
from tablecam.record.log import LOG, Record
from tablecam.record.rules_played import house_words, rules_played
from tablecam.reviewing import reviewed
from tablecam.rules.house import HouseRules
from tablecam.settings import FROM_THE_DEAL, HOUSE_KEYS, OPTIONS, Settings


@dataclass(frozen=True)
class Plan:
    """With only a `record`, its calls stand. With only a `video`, that is watched. With both, it is a second pass."""

    settings: Settings
    record: Record | None
    video: Path | None
    origins: tuple[str, ...]
    """Where the rules that are not the usual ones come from."""
    notices: tuple[str, ...] = ()

    def words(self, house: HouseRules) -> tuple[str, ...]:
        """What to tell people before the first call, once the deal has shown that the game is `house`."""
        found = any(getattr(house, key) != getattr(self.settings.house, key) for key in FROM_THE_DEAL)
        origin = " and ".join(["the deal"] * bool(found and self.video) + [*self.origins]) or "the defaults"
        deck = f" with the deck {self.settings.deck}" if self.settings.deck else ""
        return f"Rules: {house_words(house)}{deck}, from {origin}.", *self.notices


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
            _overruled(record, given) if record.begun else given, names=named.names, unseated=named.unseated
        )
        return _watching(settings, None if fresh else record, video)
    if fresh:
        raise BadInputError(f"{record.folder} has no video, so --fresh has nothing to referee. Leave it out.")
    kept = f"{record.folder} keeps the rules that it was played by. To use others, add --fresh."
    return Plan(named, record, None, ("the record",), (kept,) * _asks_for_other_rules(record, given))


def _of_corrected(record: Record, video: Path, given: Settings) -> Plan:
    notice = "This video was corrected on the page, and these calls have the corrections. --fresh leaves them out."
    if not (_asks_for_other_rules(record, given) or ("deck" in given.asked and given.deck != record.settings.deck)):
        return Plan(_named(record.settings, given), record, None, ("the video's record",), (notice,))
    watching = _watching(_overruled(record, given), record, video)
    return replace(watching, notices=(*watching.notices, notice))


def _watching(settings: Settings, record: Record | None, video: Path) -> Plan:
    lost = []
    if settings.deck and "deck" not in settings.asked and not has_deck(settings.deck):
        lost, settings = [lost_deck(settings.deck)], replace(settings, deck=None)
    unusual = [key for key in HOUSE_KEYS if getattr(settings.house, key) != getattr(HouseRules(), key)]
    origins = {settings.origins.get(key, "the record") for key in unusual + ["deck"] * bool(settings.deck)}
    return Plan(settings, record, video, tuple(sorted(origins, key=lambda each: (each == OPTIONS, each))), tuple(lost))


def _named(settings: Settings, given: Settings) -> Settings:
    return replace(settings, names=given.names, unseated=given.unseated) if "names" in given.asked else settings


def _played(record: Record) -> HouseRules:
    return rules_played(record.settings.house, record.calls, record.corrections)[-1][1]


def _asks_for_other_rules(record: Record, given: Settings) -> bool:
    played = _played(record)
    return any(getattr(given.house, key) != getattr(played, key) for key in given.asked.intersection(HOUSE_KEYS))


def _overruled(record: Record, given: Settings) -> Settings:
    """A record's settings under those that were asked for. Another game brings all of its own rules."""
    settings, played, keys = _named(record.settings, given), _played(record), given.asked.intersection(HOUSE_KEYS)
    house = settings.house
    if "game" in keys and given.house.game != played.game:
        keys = frozenset(HOUSE_KEYS)
    elif "game" in keys and played.game != house.game:
        house = played
    house = replace(house, **{key: getattr(given.house, key) for key in keys})
    house.check()
    origins = {key: origin for key, origin in given.origins.items() if key in keys | given.asked}
    deck = given.deck if "deck" in given.asked else settings.deck
    insisted = (settings.insisted - keys) | (given.insisted & keys)
    return replace(settings, house=house, deck=deck, origins=origins, asked=given.asked, insisted=insisted)
