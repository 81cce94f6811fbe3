"""The game and the house rules in force, and the deal that follows from them."""

from dataclasses import dataclass, replace
from typing import Literal

from tablecam.errors import BadInputError

HAND = 5
"""Cards in a Speed player's hand."""
SPEED_ONLY = ("runs", "jokers", "side_pile", "players", "decks")


@dataclass(frozen=True)
class HouseRules:
    game: Literal["speed", "spit"] = "speed"
    doubles: bool = False
    runs: bool = False
    jokers: bool = False
    stacking: bool = False
    side_pile: int = 5
    players: int = 2
    decks: int | None = None
    """None means one deck, or two for four players."""
    best_of: int = 3
    on_foul: Literal["call", "forfeit"] = "call"

    @property
    def deck_count(self) -> int:
        return self.decks or (2 if self.players == 4 else 1)

    @property
    def cards(self) -> int:
        return 52 * self.deck_count + 2 * self.jokers

    @property
    def to_shed(self) -> int:
        """Each Speed player's hand and draw pile together."""
        return (self.cards - self.players - 2 * self.side_pile) // self.players

    @property
    def side_piles(self) -> tuple[int, int]:
        """Speed's two side piles, with the cards that an even deal leaves over."""
        return halves(self.cards - self.players * (1 + self.to_shed))

    @property
    def rounds_to_win(self) -> int:
        return self.best_of // 2 + 1

    def turned_on(self, *options: str) -> "HouseRules":
        """With these switches, such as `--doubles`."""
        return replace(
            self,
            doubles=self.doubles or "--doubles" in options,
            runs=self.runs or "--runs" in options,
            jokers=self.jokers or "--jokers" in options,
        )

    def check(self) -> None:
        """Raises BadInputError, naming the option, unless a game can be dealt and played by these rules."""
        if self.game not in ("speed", "spit"):
            raise BadInputError(f"--game {self.game} is no game that tablecam knows. Use speed, spit or slam.")
        if self.on_foul not in ("call", "forfeit"):
            raise BadInputError(f"--on-foul {self.on_foul} is not known. Use call or forfeit.")
        if self.players not in (2, 3, 4):
            raise BadInputError(f"--players {self.players} cannot be seated. Use 2, 3 or 4.")
        if self.decks not in (None, 1, 2):
            raise BadInputError(f"--decks {self.decks} cannot be dealt. Use 1 or 2.")
        if self.best_of < 1 or self.best_of % 2 == 0:
            raise BadInputError(f"--best-of {self.best_of} cannot decide a match. Use an odd number: 1, 3, 5.")
        if self.game == "spit":
            self._check_spit()
        elif self.stacking:
            raise BadInputError("--stacking is a rule of Spit. Add --game spit, or use --no-stacking.")
        elif self.side_pile < 0 or self.to_shed < HAND:
            most = (self.cards - self.players * (1 + HAND)) // 2
            raise BadInputError(
                f"--side-pile {self.side_pile} cannot be dealt to {self.players} players from {self.cards} cards. "
                f"Use 0 to {most}."
            )

    def _check_spit(self) -> None:
        wrong = [name for name in SPEED_ONLY if getattr(self, name) != getattr(HouseRules, name)]
        if self.decks == 1:
            wrong.remove("decks")
        if wrong:
            raise BadInputError(
                f"--{wrong[0].replace('_', '-')} is a rule of Speed. Spit is for two players with one plain deck: "
                "leave the option out, or use --game speed."
            )


def halves(cards: int) -> tuple[int, int]:
    return cards - cards // 2, cards // 2
