"""Which rules, names and corrections a review goes by, and where each comes from."""

from dataclasses import dataclass, replace
from pathlib import Path

from tablecam.decks.shelf import has_deck, lost_deck
from tablecam.errors import BadInputError
from tablecam.language import N_, _, all_of
from tablecam.record.log import Record
from tablecam.record.roster import Lineup, Roster
from tablecam.results.rules_played import house_words, rules_played
from tablecam.reviewing import reviewed
from tablecam.reviewing.sources import is_record
from tablecam.rules.house import HouseRules
from tablecam.settings import FROM_THE_DEAL, HOUSE_KEYS, OPTIONS, Settings
from tablecam.table.view import Marks

RECORD = N_("the record")


@dataclass(frozen=True)
class Plan:
    """With only a `record`, its calls stand. With only a `video`, that is watched. With both, it is a second pass."""

    settings: Settings
    record: Record | None
    video: Path | None
    origins: tuple[str, ...]
    """Where the rules that are not the usual ones come from."""
    roster: Roster
    notices: tuple[str, ...] = ()

    def words(self, house: HouseRules) -> tuple[str, ...]:
        """What to tell people before the first call, once the deal has shown that the game is `house`."""
        found = any(getattr(house, key) != getattr(self.settings.house, key) for key in FROM_THE_DEAL)
        origin = all_of([_("the deal")] * bool(found and self.video) + [*map(_, self.origins)]) or _("the defaults")
        rules, deck = house_words(house), self.settings.deck
        if deck:
            return _(
                "Rules: {rules} with the deck {deck}, from {origin}.", rules=rules, deck=deck, origin=origin
            ), *self.notices
        return _("Rules: {rules}, from {origin}.", rules=rules, origin=origin), *self.notices


def plan(source: Path, given: Settings, fresh: bool = False, keeping: bool = False) -> Plan:
    """`source` is a video or a record. Saved settings never overrule a record; those asked for just now may.

    A video's record counts if a person has edited it. For `keeping` any does, so that the video gets no second.
    """
    if "names" not in given.asked:
        # The saved names are those of the live table, and this may be anybody's game.
        given = replace(given, names={}, unseated=())
    if is_record(source):
        return _of_record(Record.open(source), given, fresh, keeping)
    if fresh:
        spare = _unedited(source) if keeping else None
        return _watching(_with_names(given, _named(spare.settings, given)) if spare else given, spare, source)
    record = next(iter(reviewed.records_of(source)), None)
    if record and record.begun and (record.edited or keeping):
        return _of_kept(record, source, given)
    if record and keeping:
        return _watching(_with_names(given, _named(record.settings, given)), record, source)
    return _watching(given, None, source)


def _of_record(record: Record, given: Settings, fresh: bool, keeping: bool) -> Plan:
    named = _named(record.settings, given)
    if (fresh or not record.begun) and (video := record.video):
        settings = _with_names(_overruled(record, given) if record.begun else given, named)
        basis = (_unedited(video) if keeping else None) if fresh else record
        return replace(_watching(settings, basis, video), roster=_roster(record, named))
    if fresh:
        raise BadInputError(
            _("{record} has no video, so --fresh has nothing to referee. Leave it out.", record=record.folder)
        )
    kept = _("{record} keeps the rules that it was played by. To use others, add --fresh.", record=record.folder)
    return Plan(named, record, None, (RECORD,), _roster(record, named), (kept,) * _asks_for_other_rules(record, given))


def _of_kept(record: Record, video: Path, given: Settings) -> Plan:
    notice = _("This video was corrected on the page, and these calls have the corrections. --fresh leaves them out.")
    notices = (notice,) * bool(record.made or record.marks != Marks())
    if not (_asks_for_other_rules(record, given) or ("deck" in given.asked and given.deck != record.settings.deck)):
        named = _named(record.settings, given)
        return Plan(named, record, None, (N_("the video's record"),), _roster(record, named), notices)
    watching = _watching(_overruled(record, given), record, video)
    return replace(watching, notices=(*watching.notices, *notices))


def _watching(settings: Settings, record: Record | None, video: Path) -> Plan:
    lost = []
    if settings.deck and "deck" not in settings.asked and not has_deck(settings.deck):
        lost, settings = [lost_deck(settings.deck)], replace(settings, deck=None)
    unusual = [key for key in HOUSE_KEYS if getattr(settings.house, key) != getattr(HouseRules(), key)]
    origins = {settings.origins.get(key, RECORD) for key in unusual + ["deck"] * bool(settings.deck)}
    ordered = tuple(sorted(origins, key=lambda each: (each == OPTIONS, each)))
    return Plan(settings, record, video, ordered, _roster(record, settings), tuple(lost))


def _unedited(video: Path) -> Record | None:
    return next((record for record in reviewed.records_of(video) if not record.edited), None)


def _named(settings: Settings, given: Settings) -> Settings:
    return _with_names(settings, given) if "names" in given.asked else settings


def _with_names(settings: Settings, named: Settings) -> Settings:
    return replace(settings, names=named.names, unseated=named.unseated)


def _roster(record: Record | None, settings: Settings) -> Roster:
    """Other names than the record's stand for the whole game."""
    return record.roster if record and Lineup.of(settings) == Lineup.of(record.settings) else Roster.of(settings)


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
    if "best_of" in keys:
        house = replace(house, first_to=None)
    house = replace(house, **{key: getattr(given.house, key) for key in keys})
    house.check()
    origins = {key: origin for key, origin in given.origins.items() if key in keys | given.asked}
    deck = given.deck if "deck" in given.asked else settings.deck
    insisted = (settings.insisted - keys) | (given.insisted & keys)
    return replace(settings, house=house, deck=deck, origins=origins, asked=given.asked, insisted=insisted)
