"""Calls as people read and hear them."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tablecam.calls.schema import Call
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.words.bidi import unmarked
from tablecam.words.language import N_, _, all_of, ngettext, reads_a_page

Names: TypeAlias = Mapping[Seat, str]

RANK_NAMES = (
    N_("joker"), N_("ace"), N_("two"), N_("three"), N_("four"), N_("five"), N_("six"), N_("seven"), N_("eight"),
    N_("nine"), N_("ten"), N_("jack"), N_("queen"), N_("king"),
)  # fmt: skip
PLAY_REASONS = {
    "bundle": N_("several cards at once"),
    "last_joker": N_("a joker cannot be the last card"),
    "unread": N_("a card was hard to read"),
    "unseen": N_("a card may have come or gone unseen"),
    "maybe_flip": N_("it may have been a flip"),
    "maybe_last": N_("a joker, and perhaps the last card"),
    "held": N_("the fingers have not left it"),
    "whose": N_("it does not fit, but whose card it was is not clear"),
    "poor_picture": N_("the picture is too poor to tell"),
    "round_over": N_("the round may have been over"),
    "house_rule": N_("it would fit under a house rule that is off"),
    "slowed": N_("it may have been a lost race: the video seems slowed"),
    "run": N_("hidden in a run"),
}
CAMERA = {
    "lost": N_("The camera is lost"),
    "frozen": N_("The picture has frozen"),
    "dark": N_("The picture is too dark"),
    "covered": N_("The camera is covered"),
    "poor": N_("The picture is too poor to call fouls"),
    None: N_("The picture is back"),
}
HINTS = {
    "--doubles": N_("Are you playing doubles, with a card on one of the same rank?"),
    "--runs": N_("Are you playing runs, with several cards laid at once?"),
    "--jokers": N_("Are you playing with jokers?"),
}
STALLS = {"no_side_piles": N_("stall: shuffle the centre piles"), "unprompted": N_("stall")}
WINS = {
    "forfeit": N_("{name} wins round {n} by forfeit: a foul was left standing"),
    "fewer_cards": N_("{name} wins round {n} with fewer stock cards: nobody has a spit card left"),
    "inferred": N_("{name} wins round {n}, going by the end of play: the count was not certain"),
    "named": N_("{name} wins round {n}, as the players have it"),
}
VERDICTS = {"legal": N_("legal"), "illegal": N_("illegal"), "unsure": N_("unsure")}
SEATS = {Seat.TOP: N_("top"), Seat.BOTTOM: N_("bottom"), Seat.LEFT: N_("left"), Seat.RIGHT: N_("right")}


def clock(t: float) -> str:
    """`0:12.4`, or `1:02:03.4` past the hour."""
    minutes, tenths = divmod(round(max(t, 0) * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{tenths / 10:04.1f}"


def name_of(seat: Seat | None, names: Names) -> str:
    return _("somebody") if seat is None else unmarked(names.get(seat) or "") or _(SEATS[seat])


def written(call: Call, names: Names, gentle: bool = False) -> str:
    """One line, without its time. For children it is `gentle`."""
    line = (gentle and _gently_written(call, names)) or _line(call, names)
    return _("{call} (corrected)", call=line) if call.corrected else line


def spoken(call: Call, names: Names, gentle: bool = False) -> str | None:
    """What to say aloud. Legal and doubtful plays are silent."""
    if gentle and (words := _gently_spoken(call, names)):
        return words
    who = name_of(call.player, names)
    match call.type:
        case "play" if call.verdict == "illegal" and call.reason == "beaten":
            first = name_of(call.beaten_by, names)
            return _("{name} was first: take it back", name=first) if call.beaten_by else _("Take it back")
        case "play" if call.verdict == "illegal" and call.reason in PLAY_REASONS:
            return _("Foul, {name}: {reason}", name=who, reason=_(PLAY_REASONS[call.reason]))
        case "play" if call.verdict == "illegal":
            return _("Foul, {name}: {card} on {top}", name=who, card=_said(call.card), top=_said(call.on))
        case "foul" if call.reason == "sixth_pile":
            return _("Foul, {name}: five stock piles at most", name=who)
        case "foul" if call.reason == "wrong_pile":
            return _("Foul, {name}: keep to the same pile", name=who)
        case "foul":
            return _("{name} was not stuck: the {card} could have been played", name=who, card=_said(call.card))
        case "stall" if call.reason != "unprompted":
            return _("Shuffle the centre piles") if call.reason == "no_side_piles" else _("Nobody can play: flip")
        case "round_won" if call.seconds is not None:
            return _("{name} is out in {seconds} seconds", name=who, seconds=f"{call.seconds:.1f}")
        case "round_won" if call.player is None:
            return _("The round is a tie")
        case "round_won" if call.reason == "forfeit":
            return _("{name} wins the round by forfeit", name=who)
        case "round_won":
            return _("{name} wins the round", name=who)
        case "round_over":
            return _("Who won round {n}?", n=call.round)
        case "match_won":
            return _("{name} wins the match", name=who) if call.player else _("The match is a draw")
        case "hint":
            return _asked(call, who)
        case "camera":
            return _(CAMERA[call.reason])
    return None


def _gently_spoken(call: Call, names: Names) -> str | None:
    who = name_of(call.player, names)
    match call.type:
        case "play" if call.verdict == "illegal" and call.reason == "beaten":
            return _("So close! That card goes back")
        case "play" if call.verdict == "illegal" and call.reason == "bundle":
            return _("One card at a time, {name}", name=who)
        case "play" if call.verdict == "illegal":
            return _("Oops, {name}: that one does not go there. Try another", name=who)
        case "foul" if call.reason == "sixth_pile":
            return _("Just five piles, {name}", name=who)
        case "foul" if call.reason == "wrong_pile":
            return _("The same pile as before, {name}", name=who)
        case "foul":
            return _("Look closely next time, {name}: the {card} would have fitted", name=who, card=_said(call.card))
        case "stall" if call.reason is None:
            return _("Take your time. If nobody can play, flip")
        case "round_won" if call.player and call.seconds is None:
            return _("{name} wins the round. Well played, everybody!", name=who)
    return None


def _gently_written(call: Call, names: Names) -> str | None:
    who, card, top = name_of(call.player, names), _shown(call.card), _shown(call.on)
    if call.type == "play" and call.verdict == "illegal" and call.reason != "beaten" and call.player:
        return _("{name} played {card} on {top}: that one goes back", name=who, card=card, top=top)
    return _gently_spoken(call, names) if call.type == "foul" else None


def fouls_that_stood(calls: Iterable[Call]) -> list[Call]:
    """The illegal plays that were never taken back. A lost race is no foul."""
    stood: list[Call] = []
    piles: dict[int | None, list[Call]] = {}
    for call in calls:
        if call.type in ("round_start", "reshuffle"):
            piles = {}
        elif call.type in ("play", "flip") and call.reason != "run":
            piles.setdefault(call.pile, []).append(call)
            if call.verdict == "illegal" and call.reason != "beaten":
                stood.append(call)
        elif call.type == "take_back" and piles.get(call.pile) and (top := piles[call.pile].pop()) in stood:
            stood.remove(top)
    return stood


def _line(call: Call, names: Names) -> str:
    who, card, top = name_of(call.player, names), _shown(call.card), _shown(call.on)
    match call.type:
        case "round_start":
            tops = all_of(map(_shown, call.tops))
            if call.reason == "mid_round":
                return _("round {n} is under way, on {tops}: the counts are unknown", n=call.round, tops=tops)
            return _("round {n} starts on {tops}", n=call.round, tops=tops)
        case "play" if call.player is None:
            return _(
                "{card} was played on {top}, not sure whose: {verdict}",
                card=card,
                top=top,
                verdict=_verdict(call, names),
            )
        case "play":
            return _(
                "{name} played {card} on {top}: {verdict}", name=who, card=card, top=top, verdict=_verdict(call, names)
            )
        case "take_back":
            return _("{name} took back {card}", name=who, card=card)
        case "stall":
            return _(STALLS[call.reason]) if call.reason in STALLS else _("stall: time to flip")
        case "flip":
            return _("{card} was flipped onto pile {n}", card=card, n=(call.pile or 0) + 1)
        case "reshuffle":
            return _("the centre piles were shuffled into new side piles")
        case "foul":
            return _breach(call, who)
        case "round_won":
            return _win(call, names)
        case "round_over":
            return _("round {n} is over, and who won it is not clear", n=call.round)
        case "match_won":
            return _("{name} wins the match", name=who) if call.player else _("the match is a draw")
        case "hint" if call.option not in HINTS:
            advice = _("Play ended as a win would, but the counts say otherwise")
            if not reads_a_page():
                advice = _(
                    "Play ended as a win would, but the counts say otherwise; {option} sets that deal",
                    option=call.option,
                )
            return f"{_asked(call, who)} {advice}"
        case "hint":
            advice = _("Such cards are not called as fouls; {option} makes them legal", option=call.option)
            if reads_a_page():
                advice = _("Such cards are not called as fouls; that house rule makes them legal")
            return f"{_asked(call, who)} {advice}"
        case "misdeal":
            return _("this round was abandoned, and counts for nothing")
        case "camera":
            words = _(CAMERA[call.reason])
            return words[0].lower() + words[1:]
    return _("the call at {time} is withdrawn", time=clock(call.t))


def _asked(hint: Call, who: str) -> str:
    if hint.option in HINTS:
        return _(HINTS[hint.option])
    cards = int(re.split("[ =]", hint.option or "")[-1])
    if hint.player:
        return ngettext("Did {name} have {n} card to shed?", "Did {name} have {n} cards to shed?", cards, name=who)
    return ngettext("Did you deal side piles of {n} card?", "Did you deal side piles of {n} cards?", cards)


def _verdict(call: Call, names: Names) -> str:
    if (call.verdict, call.reason) == ("legal", "unseen"):
        return _("legal (never in view)")
    if call.reason == "beaten":
        return (
            _("a lost race, {name} was first", name=name_of(call.beaten_by, names))
            if call.beaten_by
            else _("a lost race")
        )
    verdict = _(VERDICTS[call.verdict or "unsure"])
    return f"{verdict} ({_(PLAY_REASONS[call.reason])})" if call.reason in PLAY_REASONS else verdict


def _breach(call: Call, who: str) -> str:
    card, top = _shown(call.card), _shown(call.on)
    match call.reason:
        case "sixth_pile":
            return _("foul by {name}: a sixth stock pile", name=who)
        case "wrong_pile":
            return _("foul by {name}: a player who flips alone must keep to one pile", name=who)
        case "false_stall" if call.stalled_at is None:
            return _("foul by {name}: cards were flipped while their {card} fitted {top}", name=who, card=card, top=top)
    time = clock(call.stalled_at or 0)
    if call.card and call.card.is_joker:
        proof = _(
            "foul by {name}: the joker just played was in their hand in the stall at {time}, and goes on anything.",
            name=who,
            time=time,
        )
    else:
        proof = _(
            "foul by {name}: the {card} just played was in their hand in the stall at {time}, and fitted {top}.",
            name=who,
            card=card,
            time=time,
            top=top,
        )
    return f"{proof} {_('It may have been an oversight, or a card not yet drawn')}"


def _win(call: Call, names: Names) -> str:
    if call.player is None:
        return _("round {n} is a tie", n=call.round)
    if call.seconds is not None:
        return _("{name} is out in {seconds} seconds", name=name_of(call.player, names), seconds=f"{call.seconds:.1f}")
    plainly = N_("{name} wins round {n}") if call.slap else N_("{name} wins round {n}, with no slap")
    line = _(WINS.get(call.reason or "", plainly), name=name_of(call.player, names), n=call.round)
    if call.taken_by and call.pile is not None:
        return _("{win}; {name} takes pile {n}", win=line, name=name_of(call.taken_by, names), n=call.pile + 1)
    return line


def _shown(card: Card | None) -> str:
    return _("an unread card") if card is None else str(card)


def _said(card: Card | None) -> str:
    return _("card") if card is None else _(RANK_NAMES[card.rank])
