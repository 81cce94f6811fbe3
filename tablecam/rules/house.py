"""The game and the house rules in force, and the deal that follows from them."""

from dataclasses import dataclass, replace
from typing import Literal

from tablecam.words.errors import BadInputError, FieldError
from tablecam.words.language import Message

HAND = 5
"""Cards in a Speed player's hand."""
SPEED_ONLY = ("runs", "jokers", "side_pile", "players", "decks", "first_to", "require_slap", "one_each_side")
SPIT_ONLY = ("stacking",)
USUAL_ROUNDS, MOST_ROUNDS = 3, 99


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
    best_of: int | None = None
    """None if nobody chose. A match of Speed at the table then has `USUAL_ROUNDS`, and Spit is played to its end."""
    on_foul: Literal["call", "forfeit"] = "call"
    first_to: int | None = None
    """Rounds that win the match, however many are played. It stands in for `best_of`."""
    require_slap: bool = False
    """Nobody wins a round of Speed without the slap."""
    one_each_side: bool = False
    """After a reshuffle each side pile gives one card, also where there are more than two centre piles."""
    children: bool = False
    """Patient prompts, gentle words and no forfeits."""

    @property
    def deck_count(self) -> int:
        return self.decks or (2 if self.players == 4 else 1)

    @property
    def cards(self) -> int:
        return 52 * self.deck_count + 2 * self.jokers

    @property
    def time_trial(self) -> bool:
        return self.players == 1

    @property
    def piles(self) -> int:
        """Speed's centre piles. A time trial is dealt as for two, and the spare cards join the side piles."""
        return max(2, self.players)

    @property
    def to_shed(self) -> int:
        """The hand and draw pile together of a Speed player who has no handicap."""
        return (self.cards - self.piles - 2 * self.side_pile) // self.piles

    @property
    def rounds_to_win(self) -> int:
        return self.first_to or (self.best_of or USUAL_ROUNDS) // 2 + 1

    @property
    def last_round(self) -> int | None:
        """An even number of rounds ends the match even if it is level. Any other match goes on until it is won."""
        return None if self.first_to or (self.best_of or USUAL_ROUNDS) % 2 else self.best_of

    def as_spit(self) -> "HouseRules":
        """Spit, with the rules that both games have."""
        return HouseRules("spit", self.doubles, best_of=self.best_of, on_foul=self.on_foul, children=self.children)

    def turned_on(self, *options: str) -> "HouseRules":
        """With the options that the referee asks about, such as `--doubles` and `--side-pile 10`."""
        sizes = [int(option.split()[1]) for option in options if option.startswith("--side-pile ")]
        return replace(
            self,
            side_pile=[self.side_pile, *sizes][-1],
            doubles=self.doubles or "--doubles" in options,
            runs=self.runs or "--runs" in options,
            jokers=self.jokers or "--jokers" in options,
        )

    def check(self) -> None:
        """Raises BadInputError, naming the option, unless a game can be dealt and played by these rules."""
        if self.game not in ("speed", "spit"):
            raise BadInputError(
                "--game {game} is no game that tablecam knows. Use speed, spit or slam.", game=self.game
            )
        if self.on_foul not in ("call", "forfeit"):
            raise BadInputError("--on-foul {ruling} is not known. Use call or forfeit.", ruling=self.on_foul)
        if self.children and self.on_foul == "forfeit":
            raise BadInputError("Children play without forfeits. Use --on-foul call, or --no-children.")
        if self.players not in (1, 2, 3, 4):
            raise BadInputError("--players {n} cannot be seated. Use 1, 2, 3 or 4.", n=self.players)
        if self.decks not in (None, 1, 2):
            raise BadInputError("--decks {n} cannot be dealt. Use 1 or 2.", n=self.decks)
        for rule, rounds in (("best_of", self.best_of), ("first_to", self.first_to)):
            if rounds is not None and not 1 <= rounds <= MOST_ROUNDS:
                option = f"--{rule.replace('_', '-')}"
                raise FieldError(
                    rule,
                    Message(
                        "{option} {n} cannot decide a match. Use 1 to {most}.",
                        option=option,
                        n=rounds,
                        most=MOST_ROUNDS,
                    ),
                    Message("Give a number of rounds from 1 to {most}.", most=MOST_ROUNDS),
                )
        if self.game == "spit":
            self._check_spit()
        elif self.stacking:
            raise BadInputError("--stacking is a rule of Spit. Add --game spit, or use --no-stacking.")
        elif self.side_pile < 0 or self.to_shed < HAND:
            most = (self.cards - self.piles * (1 + HAND)) // 2
            raise FieldError(
                "side_pile",
                Message(
                    "--side-pile {n} cannot be dealt to {players} players from {cards} cards. Use 0 to {most}.",
                    n=self.side_pile,
                    players=self.players,
                    cards=self.cards,
                    most=most,
                ),
                Message("There are not enough cards for that. A side pile can have up to {most}.", most=most),
            )

    def _check_spit(self) -> None:
        wrong = [name for name in SPEED_ONLY if getattr(self, name) != getattr(HouseRules, name)]
        if self.decks == 1:
            wrong.remove("decks")
        if wrong:
            raise FieldError(
                wrong[0],
                Message(
                    "{option} is a rule of Speed. Spit is for two players with one plain deck: "
                    "leave the option out, or use --game speed.",
                    option=f"--{wrong[0].replace('_', '-')}",
                ),
                Message("That is a rule of Speed, and your table is set to Spit."),
            )


def halves(cards: int) -> tuple[int, int]:
    return cards - cards // 2, cards // 2
