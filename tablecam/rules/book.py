"""The deal and the rules in force, in words for people who are new to the game."""

from collections.abc import Mapping
from dataclasses import dataclass

from tablecam.rules.deal import Deal
from tablecam.rules.house import HAND, USUAL_ROUNDS, HouseRules
from tablecam.rules.seats import Seat
from tablecam.rules.speed import SLAP
from tablecam.words.language import _, ngettext


@dataclass(frozen=True)
class Section:
    title: str
    rules: tuple[str, ...]
    is_deal: bool = False


def rule_book(deal: Deal, names: Mapping[Seat, str]) -> tuple[Section, ...]:
    """`names` says what to call each player who has a handicap."""
    house = deal.house
    sections = (_aim(house), *(_spit(house) if house.game == "spit" else _speed(deal, names)), _fouls(house))
    return (*sections, _for_children()) if house.children else sections


def _aim(house: HouseRules) -> Section:
    if house.game == "spit":
        aim = _(
            "Get rid of all your cards. "
            "Each round is a race to empty your stock piles, and to take the fewest cards into the next."
        )
        return Section(_("Spit: the aim"), (aim, _("Two people play.")))
    if house.time_trial:
        aim = _("Play alone, and get rid of all your cards as fast as you can.")
        return Section(_("Time trial: the aim"), (aim, _("A time trial never counts as a match.")))
    aim = _("Be the first to get rid of all your cards, by laying them on the centre piles as fast as you can.")
    return Section(
        _("Speed: the aim"), (aim, _("Two, three or four people play. This deal is for {n}.", n=house.players))
    )


def _fitting(house: HouseRules) -> tuple[str, ...]:
    return (
        _("A card goes on a centre pile whose top card is one rank higher or lower. So does a card of the same rank.")
        if house.doubles
        else _(
            "A card goes on a centre pile whose top card is one rank higher or lower. A card of the same rank does not."
        ),
        _("An ace joins the king and the two. Suits never matter."),
        _("Play on either centre pile.")
        if house.time_trial
        else _("There are no turns: everybody plays at once, on any centre pile."),
    )


def _speed(deal: Deal, names: Mapping[Seat, str]) -> tuple[Section, ...]:
    house = deal.house
    usual = _dealing(house.to_shed, _("Everybody else") if deal.handicaps else _("Each player"))
    dealing = (
        _shuffling(house),
        *(_dealing(cards, names[seat]) for seat, cards in deal.handicaps.items()),
        *[usual] * (len(deal.handicaps) < house.players),
        ngettext(
            "Lay {n} card face down in the middle. It starts the centre pile.",
            "Lay {n} cards face down in a row in the middle. They start the centre piles.",
            house.piles,
        ),
        _side_piles(*deal.side_piles),
    )
    play = [
        _("Turn up the centre cards to start."),
        *_fitting(house),
        _("Cards in sequence may be laid in one motion, such as 3-4-5 on a 2.")
        if house.runs
        else _("Lay one card at a time."),
        _("Draw back up to five cards, never more, while your draw pile lasts."),
        _("When nobody can play, flip the top card of each side pile onto the centre pile beside it."),
        _(
            "If the side piles are used up, shuffle the centre piles into two new ones, flip just one card from each "
            "side, "
            "and play on. Any other centre pile stays empty until the next flip."
        )
        if house.one_each_side
        else _(
            "If the side piles are used up, shuffle the centre piles into two new ones, flip a card for each centre "
            "pile, "
            "and play on."
        ),
    ]
    if house.jokers:
        play.append(
            _(
                "A joker goes on anything, and anything goes on it. Play it before any flip. "
                "It cannot be your last card: with only a joker left, you are stuck."
            )
        )
    return Section(_("The deal"), dealing, True), Section(_("Playing"), tuple(play)), _winning(house)


def _winning(house: HouseRules) -> Section:
    if house.time_trial:
        timing = (
            _("The clock starts when the centre cards are face up, and stops when your last card is down."),
            _("Slap the centre piles to show that you have finished."),
            _("A time with a foul left standing cannot be a personal best."),
        )
        return Section(_("The clock"), timing)
    winning = (
        _('When your last card is down, slap the centre piles and shout "Speed". The first to do so wins the round.'),
        _("Nobody wins without the slap, however long it takes.")
        if house.require_slap
        else ngettext(
            "If nobody slaps within {n} second, whoever went out first wins.",
            "If nobody slaps within {n} seconds, whoever went out first wins.",
            round(SLAP),
        ),
        _match(house),
    )
    return Section(_("Winning"), winning)


def _shuffling(house: HouseRules) -> str:
    if house.deck_count == 1:
        return _("Shuffle one deck and two jokers: 54 cards.") if house.jokers else _("Shuffle one deck: 52 cards.")
    return _("Shuffle two decks and two jokers: 106 cards.") if house.jokers else _("Shuffle two decks: 104 cards.")


def _dealing(cards: int, who: str) -> str:
    if cards <= HAND:
        return ngettext(
            "{who} gets a hidden hand of {n} card to shed, and no draw pile.",
            "{who} gets a hidden hand of {n} cards to shed, and no draw pile.",
            cards,
            who=who,
        )
    return ngettext(
        "{who} gets a hidden hand of five and a face-down draw pile of {draw}: {n} card to shed.",
        "{who} gets a hidden hand of five and a face-down draw pile of {draw}: {n} cards to shed.",
        cards,
        who=who,
        draw=cards - HAND,
    )


def _side_piles(first: int, second: int) -> str:
    if not first:
        return _("There are no side piles yet.")
    if first != second:
        return _(
            "At each end of the row goes a face-down side pile, of {first} and {second}.", first=first, second=second
        )
    return ngettext(
        "At each end of the row goes a face-down side pile, of {n} card.",
        "At each end of the row goes a face-down side pile, of {n} cards.",
        first,
    )


def _match(house: HouseRules) -> str:
    if house.rounds_to_win == 1:
        return _("One round decides the match.")
    if house.first_to:
        return ngettext(
            "The first to win {n} round wins the match.", "The first to win {n} rounds wins the match.", house.first_to
        )
    if house.last_round:
        return ngettext(
            "The match has at most {n} round. The most wins take it, and a level score is a draw.",
            "The match has at most {n} rounds. The most wins take it, and a level score is a draw.",
            house.last_round,
        )
    return ngettext(
        "The first to win {n} round wins the match, the best of {rounds}.",
        "The first to win {n} rounds wins the match, the best of {rounds}.",
        house.rounds_to_win,
        rounds=house.best_of or USUAL_ROUNDS,
    )


def _spit(house: HouseRules) -> tuple[Section, ...]:
    deal = (
        _("Two players get 26 cards each."),
        _("Each lays five stock piles, of 1, 2, 3, 4 and 5 cards, with the top cards face up."),
        _("The other 11 stay face down, as the spit pile."),
    )
    play = (
        _('Say "Spit", and each flip a spit card into the middle. These start the two centre piles.'),
        *_fitting(house),
        _("Play the tops of your own stock piles, one at a time, and turn up the card that you uncover."),
        _("A top may move to an empty stock place, or onto another stock top of the same rank.")
        if house.stacking
        else _("A top may move to an empty stock place."),
        _("There are never more than five stock piles."),
        _("When no top fits, both flip again. A player who has to flip alone chooses a pile, and keeps to it."),
    )
    winning = (
        _(
            "When a player's stock is gone, either may slap a centre pile, and takes it. "
            "The other takes the other pile."
        ),
        _("Slap the smaller pile: the cards that you take are yours to get rid of in the next round."),
        _("If both are stuck with no spit cards, fewer stock cards win the round, and the smaller pile."),
        _("Shuffle all your cards, and deal again."),
        _(
            "With 15 cards or fewer you have no spit pile, and there is one centre pile. "
            "Clear your stock first, and you win the game. Otherwise you take the pile, and play goes on."
        ),
    )
    length = [_match(house)] if house.best_of else []
    return Section(_("The deal"), deal, True), Section(_("Playing"), play), Section(_("Winning"), (*winning, *length))


def _fouls(house: HouseRules) -> Section:
    if house.time_trial:
        fouls = (
            _("A card that does not fit is a foul. Take it back."),
            _("It is a foul to let cards be flipped while you could play."),
        )
        return Section(_("Fouls"), fouls)
    return Section(
        _("Fouls"),
        (
            _("A card that does not fit is a foul. Take it back: if play goes on over it, it loses you the round.")
            if house.on_foul == "forfeit"
            else _(
                "A card that does not fit is a foul. Take it back: "
                "if play goes on over it, it stands, and the result names it."
            ),
            _(
                "If another card beat yours to the pile by less than a second, that is only a lost race. "
                "Take yours back."
            ),
            _("It is a foul to let cards be flipped while you could play."),
        ),
    )


def _for_children() -> Section:
    return Section(
        _("For children"),
        (
            _("Take your time: the referee waits longer before it asks for a flip."),
            _("A card that does not fit gets a gentle reminder, and never loses the round."),
        ),
    )
