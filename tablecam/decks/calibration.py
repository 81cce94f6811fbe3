"""One calibration: pictures go in, cards are named, doubts are asked about, and a deck is stored at the end."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

from tablecam.decks.finds import Find, Glimpse, name_all
from tablecam.decks.learn import Trial
from tablecam.decks.names import ranks_not_among, shown
from tablecam.decks.photos import cards_in, the_card_in
from tablecam.decks.shelf import new_deck_path
from tablecam.decks.specimen import Specimen, upright
from tablecam.decks.store import Deck, add_specimens, replace_deck, stored_specimens
from tablecam.errors import BadInputError
from tablecam.language import Later, _
from tablecam.picture import Picture, Quad
from tablecam.rules.cards import DECK
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting


@dataclass(frozen=True)
class Outcome:
    deck: Deck
    trial: Trial
    """A card that nobody could name is in it too, as misread."""
    doubled: list[str]
    left_out: int

    @property
    def unknown_ranks(self) -> list[str]:
        return ranks_not_among(self.deck.pictures)


class Calibration:
    """Nothing is written before `finish`."""

    def __init__(self, name: str, add: bool = True) -> None:
        """Without `add`, the pictures that the deck has now are dropped. Any that others add meanwhile stay."""
        path = new_deck_path(name)  # A bad name fails here, before anybody has laid out a deck.
        self.name = path.stem
        self.stored: list[Specimen] = []
        self._dropping: list[Specimen] = []
        self._damaged = False
        if path.is_file():
            try:
                (self.stored if add else self._dropping).extend(stored_specimens(name))
            except BadInputError:
                if add:
                    raise
                self._damaged = True
        self.warnings: list[str | Later] = []
        self.reader = Reader()
        self._finds: list[Find] = []
        self._named = True
        self._views = count()

    @property
    def finds(self) -> list[Find]:
        """In the order in which they were first shown, each with its name or the best guess at it."""
        if not self._named:
            name_all(self._finds)
            self._named = True
        return self._finds

    @property
    def doubts(self) -> list[Find]:
        return [find for find in self.finds if not (find.sure or find.told)]

    @property
    def doubled(self) -> list[str]:
        """The cards that were shown more than once."""
        counts = Counter(find.code for find in self.finds if find.sure for _ in find.glimpses)
        return [card.code for card in DECK if counts[card.code] > 1]

    def add_photo(self, picture: Picture, source: str, code: str | None = None) -> None:
        """Take a photo of the card `code`, or with no code every uncovered card in it."""
        view = next(self._views)
        if code:
            self._add_named(_glimpse(picture, the_card_in(self.reader, picture, code, source), source, view), code)
        else:
            for seen in cards_in(self.reader, picture, source):
                self._add(_glimpse(picture, seen, source, view))

    def add_card(self, picture: Picture, quad: Quad, source: str) -> Find:
        """Take the one card at a known place."""
        return self._add(_glimpse(picture, self.reader.examine(picture, quad), source, next(self._views)))

    def answer(self, find: Find, code: str | None) -> None:
        """Name a card, or with None leave it out."""
        find.tell(code)
        self._named = False

    def put_back(self, find: Find) -> None:
        """Undoes leaving it out."""
        find.put_back()
        self._named = False

    def finish(self) -> Outcome:
        """Learn from the cards that are named for sure, and only then change the stored deck."""
        specimens = [
            Specimen(find.code, glimpse.picture)
            for find in self.finds
            for glimpse in find.glimpses
            if find.sure and find.code
        ]
        if not self.finds:
            raise BadInputError(
                _("No card was found, so nothing was learned. Show the cards face up and apart, in good light.")
            )
        if not specimens:
            raise BadInputError(
                _(
                    "None of the cards could be named, so nothing was learned. "
                    "Show the cards face up and apart, in good light."
                )
            )
        if self._damaged:
            deck, trial = replace_deck(self.name, specimens)
        else:
            deck, trial = add_specimens(self.name, specimens, self._dropping)
        # The page can go back, rename or leave out some of these, and finish again.
        self._dropping, self._damaged = specimens, False
        unnamed = sum(len(find.glimpses) for find in self.doubts if find.code != "BACK")
        trial = replace(trial, views=trial.views + unnamed * trial.views // len(deck.specimens))
        return Outcome(deck, trial, self.doubled, sum(not find.sure for find in self.finds))

    @property
    def unknown_letter(self) -> str | None:
        """The letter on a card that was shown and could not be named."""
        return next((letter for find in self.doubts if (letter := find.first.seen.belief.letter)), None)

    def _add(self, glimpse: Glimpse) -> Find:
        self._named = False
        for find in self._finds:
            if any(glimpse.repeats(other) for other in find.glimpses[:2]):
                find.glimpses.append(glimpse)
                return find
        self._finds.append(Find([glimpse]))
        return self._finds[-1]

    def _add_named(self, glimpse: Glimpse, code: str) -> None:
        namesakes = [find.first for find in self._finds if find.told and find.code == code != "JOKER"]
        if other := next(filter(glimpse.contradicts, namesakes), None):
            raise BadInputError(
                _(
                    "{source} and {other_source} are both named {card}, but show two different cards. "
                    "Rename or remove one.",
                    source=other.source,
                    other_source=glimpse.source,
                    card=shown(code),
                )
            )
        if glimpse.clear and glimpse.seen.code not in (code, code[0] + "?"):
            self.warnings.append(
                Later(
                    "{source} looks like {seen}. It is taken as {card}, as it is named.",
                    source=glimpse.source,
                    seen=shown(glimpse.seen.code),
                    card=shown(code),
                )
            )
        self._finds.append(find := Find([glimpse]))
        self.answer(find, code)


def _glimpse(picture: Picture, seen: Sighting, source: str, view: int) -> Glimpse:
    return Glimpse(upright(picture, seen), seen, source, view)
