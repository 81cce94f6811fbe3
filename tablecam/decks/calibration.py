"""One calibration: pictures go in, cards are named, doubts are asked about, and a deck is stored at the end."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from tablecam.decks.catalog import deck_id, deck_path, file_version, has_deck, name_now, new_deck_path
from tablecam.decks.found_cards import CardCrop, FoundCard, name_all
from tablecam.decks.learn import Validation
from tablecam.decks.names import ranks_not_among, shown
from tablecam.decks.photos import cards_in, the_card_in
from tablecam.decks.specimen import Specimen, compressed, digest, upright
from tablecam.decks.store import Deck, add_specimens, replace_deck, stored_specimens
from tablecam.picture import Picture, Quad
from tablecam.rules.cards import DECK
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, Message


@dataclass(frozen=True)
class CalibrationResult:
    deck: Deck
    trial: Validation
    """A card that nobody could name is in it too, as misread."""
    doubled: list[str]
    left_out: int

    @property
    def unknown_ranks(self) -> list[str]:
        return ranks_not_among(self.deck.pictures)


class DeckGoneError(BadInputError):
    """The deck was deleted while it was being taught."""


@dataclass
class Target:
    """The deck that a calibration is for. Pictures are known by their digests."""

    name: str
    id: str | None = None
    """None until the deck is stored."""
    replacing: list[str] = field(default_factory=list)
    """The stored pictures that are to be dropped."""
    learned: list[str] = field(default_factory=list)
    """Those that this calibration has stored. People may still rename them, or leave them out, and finish again."""
    damaged: bool = False
    """The stored file cannot be read, and is to be replaced."""


class Calibration:
    """Nothing is written before `finish`."""

    def __init__(self, deck: str | Target, add: bool = True, finds: Iterable[FoundCard] = ()) -> None:
        """It begins from a deck's name, or goes on from an earlier `target` and `finds`."""
        self.warnings: list[str | Message] = []
        self.reader = Reader()
        self._finds = list(finds)
        self._named = False
        self._views = count(max((each.view + 1 for find in self._finds for each in find.crops), default=0))
        self._in_deck: dict[str, Specimen] = {}
        self._version: tuple[int, int, int] | None = None
        # A bad name fails here, before anybody has laid out a deck.
        self.target = deck if isinstance(deck, Target) else Target(new_deck_path(deck).stem)
        if isinstance(deck, str):
            self.choose(add)

    @property
    def name(self) -> str:
        return self.target.name

    @property
    def stored(self) -> list[Specimen]:
        """The deck's other pictures, which stay."""
        return [card for key, card in self._in_deck.items() if key not in self.target.replacing + self.target.learned]

    @property
    def unfinished(self) -> bool:
        """Whether it has cards that were neither learned nor left out."""
        return any(not (find.left_out or self._keys(find) & {*self.target.learned}) for find in self._finds)

    def choose(self, add: bool) -> None:
        """Without `add`, the pictures that the deck has now are dropped. Any that others add meanwhile stay."""
        self.follow_deck()
        unread = self.target.id is not None and self._version is None
        if unread and add:
            stored_specimens(self.name)  # which says what is wrong with it
        self.target.replacing, self.target.damaged = [] if add else list(self._in_deck), unread

    def follow_deck(self) -> bool:
        """Catch up with what others have done to the deck. Returns whether they took out a card that was shown here."""
        target = self.target
        if target.id is None and has_deck(target.name):
            target.id = deck_id(target.name)
        if target.id is None:
            return False
        if not (name := name_now(target.id, target.name)):
            raise DeckGoneError("The deck {name} has been deleted.", name=target.name)
        target.name = name
        if (version := file_version(deck_path(name))) == self._version:
            return False
        try:
            self._in_deck = {digest(card.jpeg): card for card in stored_specimens(name)}
        except BadInputError:
            self._in_deck, self._version = {}, None
            return False
        self._version, learned = version, {*target.learned}
        staying = learned & self._in_deck.keys()
        gone = [find for find in self._finds if self._keys(find) & learned and not self._keys(find) & staying]
        self._finds, target.learned = [find for find in self._finds if find not in gone], sorted(staying)
        self._named &= not gone
        return bool(gone)

    @property
    def finds(self) -> list[FoundCard]:
        """In the order in which they were first shown, each with its name or the best guess at it."""
        if not self._named:
            name_all(self._finds)
            self._named = True
        return self._finds

    @property
    def doubts(self) -> list[FoundCard]:
        return [find for find in self.finds if not (find.sure or find.told)]

    @property
    def doubled(self) -> list[str]:
        """The cards that were shown more than once."""
        counts = Counter(find.code for find in self.finds if find.sure for _ in find.crops)
        return [card.code for card in DECK if counts[card.code] > 1]

    def add_photo(self, picture: Picture, source: str, code: str | None = None) -> None:
        """Take a photo of the card `code`, or with no code every uncovered card in it."""
        view = next(self._views)
        if code:
            self._add_named(_crop(picture, the_card_in(self.reader, picture, code, source), source, view), code)
        else:
            for seen in cards_in(self.reader, picture, source):
                self._add(_crop(picture, seen, source, view))

    def add_card(self, picture: Picture, quad: Quad, source: str) -> FoundCard:
        """Take the one card at a known place."""
        return self._add(_crop(picture, self.reader.examine(picture, quad), source, next(self._views)))

    def answer(self, find: FoundCard, code: str | None) -> None:
        """Name a card, or with None leave it out. Another card that had that name is asked about."""
        self._dispute(find, code)
        find.tell(code)
        self._named = False

    def put_back(self, find: FoundCard) -> None:
        """Undoes leaving it out."""
        self._dispute(find, find.told_before if find.left_out else None)
        find.put_back()
        self._named = False

    def finish(self) -> CalibrationResult:
        """Learn from the cards that are named for sure, and only then change the stored deck."""
        self.follow_deck()
        specimens = [
            Specimen(find.code, crop.picture, crop.jpeg)
            for find in self.finds
            for crop in find.crops
            if find.sure and find.code
        ]
        if not self.finds:
            raise BadInputError(
                "No card was found, so nothing was learned. Show the cards face up and apart, in good light."
            )
        if not specimens:
            raise BadInputError(
                "None of the cards could be named, so nothing was learned. "
                "Show the cards face up and apart, in good light."
            )
        target = self.target
        if target.damaged and self._version is None:
            deck, trial = replace_deck(self.name, specimens)
        else:
            deck, trial = add_specimens(self.name, specimens, target.replacing + target.learned)
        kept = {digest(card.jpeg) for card in deck.specimens if card in specimens}
        self.target, self._version = Target(self.name, deck_id(self.name), learned=sorted(kept)), None
        self.follow_deck()
        unnamed = sum(len(find.crops) for find in self.doubts if find.code != "BACK")
        trial = replace(trial, views=trial.views + unnamed * trial.views // len(deck.specimens))
        return CalibrationResult(deck, trial, self.doubled, sum(not find.sure for find in self.finds))

    @property
    def unknown_letter(self) -> str | None:
        """The letter on a card that was shown and could not be named."""
        return next((letter for find in self.doubts if (letter := find.first.seen.belief.letter)), None)

    def _dispute(self, find: FoundCard, code: str | None) -> None:
        if code not in (None, "JOKER", "BACK"):
            for other in self.finds:
                if other is not find and other.sure and other.code == code and not find.first.repeats(other.first):
                    other.dispute()

    @staticmethod
    def _keys(find: FoundCard) -> set[str]:
        return {digest(crop.jpeg) for crop in find.crops}

    def _add(self, crop: CardCrop) -> FoundCard:
        self._named = False
        for find in self._finds:
            if any(crop.repeats(other) for other in find.crops[:2]):
                find.crops.append(crop)
                return find
        self._finds.append(FoundCard([crop]))
        return self._finds[-1]

    def _add_named(self, crop: CardCrop, code: str) -> None:
        namesakes = [find.first for find in self._finds if find.told and find.code == code != "JOKER"]
        if other := next(filter(crop.contradicts, namesakes), None):
            raise BadInputError(
                "{source} and {other_source} are both named {card}, but show two different cards. "
                "Rename or remove one.",
                source=other.source,
                other_source=crop.source,
                card=Lazy(shown, code),
            )
        if crop.clear and crop.seen.code not in (code, code[0] + "?"):
            self.warnings.append(
                Message(
                    "{source} looks like {seen}. It is taken as {card}, as it is named.",
                    source=crop.source,
                    seen=Lazy(shown, crop.seen.code),
                    card=Lazy(shown, code),
                )
            )
        self._finds.append(find := FoundCard([crop]))
        find.tell(code)
        self._named = False


def _crop(picture: Picture, seen: Sighting, source: str, view: int) -> CardCrop:
    card = upright(picture, seen)
    return CardCrop(card, seen, source, view, compressed(card))
