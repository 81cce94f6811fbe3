"""Which rules, names and corrections a review goes by, and where each comes from."""

from dataclasses import dataclass, replace
from pathlib import Path

from tablecam.calls.words import name_of
from tablecam.decks.catalog import without_lost_deck
from tablecam.record.log import Record
from tablecam.record.persons import require_different, require_present
from tablecam.results.people import Lineup
from tablecam.results.results import Results
from tablecam.results.rules_played import house_words
from tablecam.results.scoresheet import Length, Scoresheet
from tablecam.results.words import handicap_words
from tablecam.reviewing import video_records
from tablecam.reviewing.sources import is_record
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat, is_seat
from tablecam.storage.settings import FROM_THE_DEAL, FROM_THE_OPTIONS, HOUSE_KEYS, Settings
from tablecam.table.view import Marks
from tablecam.words.errors import BadInputError
from tablecam.words.language import N_, _, all_of

RECORD = N_("the record")
LENGTH_KEYS = frozenset({"best_of", "first_to"})


@dataclass(frozen=True)
class Plan:
    """With only a `record`, its calls stand. With only a `video`, that is watched. With both, it is a second pass."""

    settings: Settings
    record: Record | None
    video: Path | None
    origins: tuple[str, ...]
    """Where the rules that are not the usual ones come from."""
    sheet: Scoresheet
    notices: tuple[str, ...] = ()

    def words(self, house: HouseRules) -> tuple[str, ...]:
        """What to tell people before the first call, once the deal has shown that the game is `house`."""
        found = any(getattr(house, key) != getattr(self.settings.house, key) for key in FROM_THE_DEAL)
        origin = all_of([_("the deal")] * bool(found and self.video) + [*map(_, self.origins)]) or _("the defaults")
        rules, deck, notices = house_words(house), self.settings.deck, self.notices
        if house.game == "speed" and (cards := self.sheet.seating_at(0.0).cards):
            notices = (
                handicap_words({name_of(Seat(who), {}) if is_seat(who) else who: n for who, n in cards.items()}),
                *notices,
            )
        if deck:
            return _(
                "Rules: {rules} with the deck {deck}, from {origin}.", rules=rules, deck=deck, origin=origin
            ), *notices
        return _("Rules: {rules}, from {origin}.", rules=rules, origin=origin), *notices


def plan(source: Path, given: Settings, fresh: bool = False, keeping: bool = False) -> Plan:
    """`source` is a video or a record. Saved settings never overrule a record; those asked for just now may.

    A video's record counts if a person has edited it. For `keeping` any does, so that the video gets no second.
    """
    if "names" not in given.asked:
        # The saved names are those of the live table, and this may be anybody's game.
        given = replace(given, names={}, unseated=())
    require_different([*given.names.values(), *given.unseated])
    planned = _plan(source, given, fresh, keeping)
    require_present(given, planned.sheet)
    return planned


def _plan(source: Path, given: Settings, fresh: bool, keeping: bool) -> Plan:
    if is_record(source):
        return _of_record(Record.open(source), given, fresh, keeping)
    if fresh:
        return _watching(given, given, _unedited(source) if keeping else None, source)
    if keeping and (live := video_records.live_record_of(source)):
        return _of_record(live, given, fresh=False, keeping=True)
    record = next(iter(video_records.records_of(source)), None)
    if record and record.begun and (record.edited or keeping):
        return _of_kept(record, source, given)
    return _watching(given, given, record if keeping else None, source)


def _of_record(record: Record, given: Settings, fresh: bool, keeping: bool) -> Plan:
    if (fresh or not record.begun) and (video := record.video):
        watching = _watching(_overruled(record, given) if record.begun else given, given, record, video, kept=True)
        return replace(watching, record=_unedited(video) if keeping else None) if fresh else watching
    if fresh:
        raise BadInputError(
            "{record} has no video, so --fresh has nothing to referee. Leave it out.", record=record.folder
        )
    kept = _("{record} keeps the rules that it was played by. To use others, add --fresh.", record=record.folder)
    notices = (kept,) * _asks_for_other_rules(record, given)
    return Plan(record.settings, record, None, (RECORD,), _sheet(record, record.settings, given), notices)


def _of_kept(record: Record, video: Path, given: Settings) -> Plan:
    notice = _("This video was corrected on the page, and these calls have the corrections. --fresh leaves them out.")
    notices = (notice,) * bool(record.made or record.marks != Marks())
    if not (_asks_for_other_rules(record, given) or ("deck" in given.asked and given.deck != record.settings.deck)):
        sheet = _sheet(record, record.settings, given)
        return Plan(record.settings, record, None, (N_("the video's record"),), sheet, notices)
    watching = _watching(_overruled(record, given), given, record, video, kept=True)
    return replace(watching, notices=(*watching.notices, *notices))


def _watching(settings: Settings, given: Settings, record: Record | None, video: Path, kept: bool = False) -> Plan:
    """The `record` gives its names. If its rules are `kept`, so is its length, unless another was asked for."""
    settings, lost = without_lost_deck(settings)
    unusual = [key for key in HOUSE_KEYS if getattr(settings.house, key) != getattr(HouseRules(), key)]
    origins = {settings.origins.get(key, RECORD) for key in unusual + ["deck"] * bool(settings.deck)}
    ordered = tuple(sorted(origins, key=lambda each: (each == FROM_THE_OPTIONS, each)))
    sheet = replace(_sheet(record, settings, given), time_trial=settings.house.time_trial)
    if "cards" in given.asked:
        sheet = _with_cards(sheet, given)
    if not kept or given.asked & LENGTH_KEYS:
        sheet = sheet.with_length(Length.of(settings.house, recording=True))
    return Plan(settings, record, video, ordered, sheet, tuple(map(str, lost)))


def _unedited(video: Path) -> Record | None:
    return next((record for record in video_records.records_of(video) if not record.edited), None)


def _sheet(record: Record | None, settings: Settings, given: Settings) -> Scoresheet:
    """Names that were `given` stand for the whole game."""
    if record is None or not record.begun:
        unnamed = Scoresheet.of(settings, recording=True)
        return replace(unnamed, seatings=record.sheet.seatings) if record and "names" not in given.asked else unnamed
    first = next(iter(record.results.rounds), None)
    # The cards were dealt as they were, whoever is now said to have held them.
    dealt = record.sheet.seating_at(first.last_card).handicaps(first.seats) if first else {}
    seating = replace(Lineup.of(given), cards={seat.value: n for seat, n in dealt.items()})
    renamed = replace(record.sheet.seated(seating), edited=True)
    names = [played.names for played in Results.of(record.calls, renamed).rounds]
    same = "names" not in given.asked or names == [played.names for played in record.results.rounds]
    return record.sheet if same else renamed


def _with_cards(sheet: Scoresheet, given: Settings) -> Scoresheet:
    """The handicaps that were `given` stand for the whole game. Other people keep theirs."""

    def changed(seating: Lineup) -> Lineup:
        kept = {who: n for who, n in seating.cards.items() if not is_seat(who)}
        asked = replace(given, names=seating.names, unseated=seating.unseated, remembered=kept)
        return replace(seating, cards=Lineup.of(asked).cards)

    return replace(sheet, seatings=tuple(map(changed, sheet.seatings)))


def _played(record: Record) -> HouseRules:
    return record.rules_played[-1][1]


def _asks_for_other_rules(record: Record, given: Settings) -> bool:
    played, keys = _played(record), given.asked.intersection(HOUSE_KEYS)
    other_length = Length.of(given.house).goal(played.game) != record.sheet.length.goal(played.game)
    differing = (getattr(given.house, key) != getattr(played, key) for key in keys - LENGTH_KEYS)
    other_cards = "cards" in given.asked and _with_cards(record.sheet, given) != record.sheet
    return any(differing) or other_cards or bool(keys & LENGTH_KEYS and other_length)


def _overruled(record: Record, given: Settings) -> Settings:
    """A record's settings under those that were asked for. Another game brings all of its own rules."""
    settings, played, keys = record.settings, _played(record), given.asked.intersection(HOUSE_KEYS)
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
