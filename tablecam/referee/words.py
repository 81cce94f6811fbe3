"""Calls as people read and hear them."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tablecam.referee.calls import Call, Score
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

Names: TypeAlias = Mapping[Seat, str]

RANK_NAMES = (
    "joker", "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"
)  # fmt: skip
PLAY_REASONS = {
    "bundle": "several cards at once",
    "last_joker": "a joker cannot be the last card",
    "unread": "a card was hard to read",
    "unseen": "a card may have come or gone unseen",
    "maybe_flip": "it may have been a flip",
    "maybe_last": "a joker, and perhaps the last card",
    "held": "the fingers have not left it",
    "whose": "it does not fit, but whose card it was is not clear",
    "poor_picture": "the picture is too poor to tell",
    "round_over": "the round may have been over",
    "house_rule": "it would fit under a house rule that is off",
    "slowed": "it may have been a lost race: the video seems slowed",
    "run": "hidden in a run",
}
CAMERA = {
    "lost": "The camera is lost",
    "frozen": "The picture has frozen",
    "dark": "The picture is too dark",
    "covered": "The camera is covered",
    "poor": "The picture is too poor to call fouls",
    None: "The picture is back",
}
HINTS = {
    "--doubles": "Are you playing doubles, with a card on one of the same rank?",
    "--runs": "Are you playing runs, with several cards laid at once?",
    "--jokers": "Are you playing with jokers?",
}
STALLS = {"no_side_piles": "stall: shuffle the centre piles", "unprompted": "stall"}
WINS = {
    "forfeit": " by forfeit: a foul was left standing",
    "fewer_cards": " with fewer stock cards: nobody has a spit card left",
    "inferred": ", going by the end of play: the count was not certain",
    "named": ", as the players have it",
}


def clock(t: float) -> str:
    """`0:12.4`, or `1:02:03.4` past the hour."""
    minutes, tenths = divmod(round(max(t, 0) * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{tenths / 10:04.1f}"


def name_of(seat: Seat | None, names: Names) -> str:
    return "somebody" if seat is None else names.get(seat) or seat.value


def written(call: Call, names: Names) -> str:
    """One line, without its time."""
    return _line(call, names) + (" (corrected)" if call.corrected else "")


def spoken(call: Call, names: Names) -> str | None:
    """What to say aloud. Legal and doubtful plays are silent."""
    who = name_of(call.player, names)
    match call.type:
        case "play" if call.verdict == "illegal" and call.reason == "beaten":
            return f"{name_of(call.beaten_by, names)} was first: take it back" if call.beaten_by else "Take it back"
        case "play" if call.verdict == "illegal":
            return f"Foul, {who}: {PLAY_REASONS.get(call.reason or '') or f'{_said(call.card)} on {_said(call.on)}'}"
        case "foul" if call.reason == "sixth_pile":
            return f"Foul, {who}: five stock piles at most"
        case "foul" if call.reason == "wrong_pile":
            return f"Foul, {who}: keep to the same pile"
        case "foul":
            return f"{who} was not stuck: the {_said(call.card)} could have been played"
        case "stall" if call.reason != "unprompted":
            return "Shuffle the centre piles" if call.reason == "no_side_piles" else "Nobody can play: flip"
        case "round_won" if call.player is None:
            return "The round is a tie"
        case "round_won":
            return f"{who} wins the round" + (" by forfeit" if call.reason == "forfeit" else "")
        case "match_won":
            return f"{who} wins the match"
        case "hint":
            return HINTS[call.option or ""]
        case "camera":
            return CAMERA[call.reason]
    return None


def result(calls: Iterable[Call], score: Score, names: Names) -> list[str]:
    """Who won, how the match stands, and the fouls, from the standing calls in time order."""
    calls = list(calls)
    if not any(call.type == "round_start" for call in calls):
        return ["No round was played."]
    lines = [f"{written(call, names)}." for call in calls if call.type in ("round_won", "match_won")]
    if score.playing:
        left = ", ".join(f"{name_of(seat, names)} {n}" for seat, n in score.cards_left.items() if n is not None)
        counts = (
            f"Cards left{'' if score.counts_sure else ', not certain'}: {left}." if left else "The counts are unknown."
        )
        lines.append(f"Round {score.round} was not finished. {counts}")
    if any(score.rounds_won.values()):
        lines.append(f"Match score: {_tally(score.rounds_won, names)}.")
    if sum(score.matches_won.values()) > 1:
        lines.append(f"Matches won: {_tally(score.matches_won, names)}.")
    lines += [f"Foul that stood: {clock(call.t)} {written(call, names)}." for call in fouls_that_stood(calls)]
    plays = [call for call in calls if call.type == "play"]
    beaten = sum(call.verdict == "illegal" and call.reason == "beaten" for call in plays)
    fouls = sum(call.verdict == "illegal" or call.type == "foul" for call in calls) - beaten
    unsure = sum(call.verdict == "unsure" for call in plays)
    counted = f"{_count(len(plays), 'play')}, {_count(fouls, 'foul')}, {_count(beaten, 'lost race')}"
    return [*lines, f"{counted}, {unsure} unsure."]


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
    who = name_of(call.player, names)
    match call.type:
        case "round_start":
            tops = " and ".join(_shown(top) for top in call.tops)
            if call.reason == "mid_round":
                return f"round {call.round} is under way, on {tops}: the counts are unknown"
            return f"round {call.round} starts on {tops}"
        case "play" if call.player is None:
            return f"{_shown(call.card)} was played on {_shown(call.on)}, not sure whose: {_verdict(call, names)}"
        case "play":
            return f"{who} played {_shown(call.card)} on {_shown(call.on)}: {_verdict(call, names)}"
        case "take_back":
            return f"{who} took back {_shown(call.card)}"
        case "stall":
            return STALLS.get(call.reason or "", "stall: time to flip")
        case "flip":
            return f"{_shown(call.card)} was flipped onto pile {(call.pile or 0) + 1}"
        case "reshuffle":
            return "the centre piles were shuffled into new side piles"
        case "foul":
            return f"foul by {who}: {_breach(call)}"
        case "round_won":
            return _win(call, names)
        case "match_won":
            return f"{who} wins the match"
        case "hint":
            return f"{HINTS[call.option or '']} Such cards are not called as fouls; {call.option} makes them legal"
        case "misdeal":
            return "this round was abandoned, and counts for nothing"
        case "camera":
            return CAMERA[call.reason].lower()
    return f"the call at {clock(call.t)} is withdrawn"


def _verdict(call: Call, names: Names) -> str:
    if (call.verdict, call.reason) == ("legal", "unseen"):
        return "legal (never in view)"
    if call.reason == "beaten":
        return f"a lost race, {name_of(call.beaten_by, names)} was first" if call.beaten_by else "a lost race"
    return f"{call.verdict} ({PLAY_REASONS[call.reason]})" if call.reason in PLAY_REASONS else str(call.verdict)


def _breach(call: Call) -> str:
    match call.reason:
        case "sixth_pile":
            return "a sixth stock pile"
        case "wrong_pile":
            return "a player who flips alone must keep to one pile"
        case "false_stall" if call.stalled_at is None:
            return f"cards were flipped while their {_shown(call.card)} fitted {_shown(call.on)}"
    fit = "goes on anything" if call.card and call.card.is_joker else f"fitted {_shown(call.on)}"
    return (
        f"the {_shown(call.card)} just played was in their hand in the stall at {clock(call.stalled_at or 0)}, "
        f"and {fit}. It may have been an oversight, or a card not yet drawn"
    )


def _win(call: Call, names: Names) -> str:
    if call.player is None:
        return f"round {call.round} is a tie"
    line = f"{name_of(call.player, names)} wins round {call.round}"
    line += WINS.get(call.reason or "", "" if call.slap else ", with no slap")
    if call.taken_by and call.pile is not None:
        line += f"; {name_of(call.taken_by, names)} takes pile {call.pile + 1}"
    return line


def _shown(card: Card | None) -> str:
    return "an unread card" if card is None else str(card)


def _said(card: Card | None) -> str:
    return "card" if card is None else RANK_NAMES[card.rank]


def _tally(won: Mapping[Seat, int], names: Names) -> str:
    return ", ".join(f"{name_of(seat, names)} {n}" for seat, n in sorted(won.items(), key=lambda item: -item[1]))


def _count(n: int, thing: str) -> str:
    return f"{n} {thing}{'' if n == 1 else 's'}"
