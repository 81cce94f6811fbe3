"""The deal and the rules in force, in words for people who are new to the game."""

from dataclasses import dataclass

from tablecam.rules.house import HAND, HouseRules
from tablecam.rules.speed import SLAP
from tablecam.rules.spit import FULL_STOCK, HALF_DECK


@dataclass(frozen=True)
class Section:
    title: str
    rules: tuple[str, ...]


def rule_book(house: HouseRules) -> tuple[Section, ...]:
    return (*(_spit if house.game == "spit" else _speed)(house), _fouls(house))


def _fitting(house: HouseRules) -> tuple[str, ...]:
    same = "So does a card of the same rank." if house.doubles else "A card of the same rank does not."
    return (
        f"A card goes on a centre pile whose top card is one rank higher or lower. {same}",
        "An ace joins the king and the two. Suits never matter.",
        "There are no turns: everybody plays at once, on any centre pile.",
    )


def _speed(house: HouseRules) -> tuple[Section, ...]:
    first, second = house.side_piles
    pack = ("one deck" if house.deck_count == 1 else "two decks") + (" and two jokers" if house.jokers else "")
    draw = f"a face-down draw pile of {house.to_shed - HAND}" if house.to_shed > HAND else "no draw pile"
    sides = f"{first} each" if first == second else f"{first} and {second}"
    deal = (
        f"Shuffle {pack}: {house.cards} cards.",
        f"Each of the {house.players} players gets a hidden hand of {HAND} and {draw}: {house.to_shed} cards to shed.",
        f"Lay {house.players} cards face down in a row in the middle. They start the centre piles.",
        f"At each end of the row goes a face-down side pile, of {sides}." if first else "There are no side piles yet.",
    )
    play = [
        "Turn up the centre cards to start.",
        *_fitting(house),
        "Cards in sequence may be laid in one motion, such as 3-4-5 on a 2."
        if house.runs
        else "Lay one card at a time.",
        f"Draw back up to {HAND} cards, never more, while your draw pile lasts.",
        "When nobody can play, flip the top card of each side pile onto the centre pile beside it.",
        "If the side piles are used up, shuffle the centre piles into two new ones, flip a card for each centre pile, "
        "and play on.",
    ]
    if house.jokers:
        play.append(
            "A joker goes on anything, and anything goes on it. Play it before any flip. "
            "It cannot be your last card: with only a joker left, you are stuck."
        )
    match = f"The first to win {house.rounds_to_win} rounds wins the match, the best of {house.best_of}."
    winning = (
        'When your last card is down, slap the centre piles and shout "Speed". The first to do so wins the round.',
        f"If nobody slaps within {SLAP:.0f} seconds, whoever went out first wins.",
        match if house.best_of > 1 else "One round decides the match.",
    )
    return Section("Speed: the deal", deal), Section("Playing", tuple(play)), Section("Winning", winning)


def _spit(house: HouseRules) -> tuple[Section, ...]:
    deal = (
        f"Two players get {HALF_DECK} cards each.",
        "Each lays five stock piles, of 1, 2, 3, 4 and 5 cards, with the top cards face up.",
        f"The other {HALF_DECK - FULL_STOCK} stay face down, as the spit pile.",
    )
    stacking = ", or onto another stock top of the same rank" if house.stacking else ""
    play = (
        'Say "Spit", and each flip a spit card into the middle. These start the two centre piles.',
        *_fitting(house),
        "Play the tops of your own stock piles, one at a time, and turn up the card that you uncover.",
        f"A top may move to an empty stock place{stacking}. There are never more than five stock piles.",
        "When no top fits, both flip again. A player who has to flip alone chooses a pile, and keeps to it.",
    )
    winning = (
        "When a player's stock is gone, either may slap a centre pile, and takes it. The other takes the other pile.",
        "If both are stuck with no spit cards, fewer stock cards win the round, and the smaller pile.",
        "Shuffle all your cards, and deal again.",
        f"With {FULL_STOCK} cards or fewer you have no spit pile, and there is one centre pile. "
        "Clear your stock first, and you win the game. Otherwise you take the pile, and play goes on.",
    )
    return Section("Spit: the deal", deal), Section("Playing", play), Section("Winning", winning)


def _fouls(house: HouseRules) -> Section:
    standing = "it loses you the round" if house.on_foul == "forfeit" else "it stands, and the result names it"
    return Section(
        "Fouls",
        (
            f"A card that does not fit is a foul. Take it back: if play goes on over it, {standing}.",
            "If another card beat yours to the pile by less than a second, that is only a lost race. Take yours back.",
            "It is a foul to let cards be flipped while you could play.",
        ),
    )
