"""The best hypothesis of a round, as moves by the rules and as calls. A card is illegal only when no innocent
hypothesis comes near, and otherwise the best of those is the reason why it is `unsure`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from tablecam.calls.schema import Call, Drafts, Verdict
from tablecam.referee import priors
from tablecam.referee.beam import Doubt, shared_start
from tablecam.referee.clock import LEEWAY
from tablecam.referee.counts import CardCount, CountedPlay
from tablecam.referee.observations import Interruption, MoveType, Observation
from tablecam.referee.seating import SURELY_THEIRS, Whose, likeliest, shares
from tablecam.referee.transitions import Ruling
from tablecam.rules.cards import Card
from tablecam.rules.deal import Deal
from tablecam.rules.fit import run_under
from tablecam.rules.round import RACE, Flip, Found, Move, Play, Reshuffle, RoundHistory, TakeBack
from tablecam.rules.seats import Seat
from tablecam.rules.speed import stalls

ACCUSE_BELOW, WITHDRAW_ABOVE = 0.05, 0.2
"""The odds of the best innocent hypothesis under which a foul is called, and over which it is doubted again."""
CLOSE_ODDS = 0.25
"""The odds from which a rival hypothesis makes a call doubtful, even where nobody would be accused."""
HOLD_BACK = 1.5
"""Seconds for which nothing is said of a doubtful card, which may be under a hand or still in one."""
SURELY_LAID = 100
"""From these odds that a card was laid, a doubt is put down to the reading and not to a card held in the air."""
BUNDLED = 5
"""The likelihood ratio from which several cards count as having landed together."""
GOES_BACK = 4.0
"""Seconds for which a top that nobody saw land may be the winner of a race, or a foul that is about to go back."""


@dataclass(frozen=True)
class MoveEvidence:
    """What was measured of a move, and how far it can be trusted."""

    key: str
    observed: Observation | None
    whose: Whose
    doubt: float
    """The odds that the card was never laid, or was no play."""
    sure: bool
    """The card was clearly seen, and is what the move says."""
    gap: bool = False
    """Cards may have been played just before with nobody watching."""
    rival: Doubt | None = None
    """The strongest hypothesis that disagrees, however weak."""

    def odds_as(self, kind: MoveType) -> float:
        """The odds of the `rival` if it takes the card for a move of that kind, or else 0."""
        return self.rival.odds if self.rival and self.rival.instead and self.rival.instead.kind == kind else 0

    @property
    def read(self) -> bool:
        """The card is beyond doubt, however it got there."""
        return self.sure or bool(self.observed and self.observed.reading.confidence > SURELY_THEIRS)

    @property
    def missed(self) -> float:
        """The odds that a card came unseen just before this one."""
        return self.observed.unseen if self.observed else 0


class PathStep(NamedTuple):
    event: Observation | Interruption
    ruling: Ruling | None
    doubt: Doubt


class Transcript:
    def __init__(
        self,
        deal: Deal,
        piles: int,
        counted: bool,
        accused: Collection[str],
        steps: Sequence[PathStep],
        earlier: "Transcript | None" = None,
    ) -> None:
        """The round is `counted` if it was seen from its first cards, and `accused` has the keys of earlier fouls. The
        steps that an `earlier` transcript of this round shares are reused."""
        self.deal, self.house, self.counted, self._accused = deal, deal.house, counted, accused
        self._to_shed = deal.to_shed if counted and deal.house.game == "speed" else None
        self.drafts: Drafts = {}
        self.notes: list[MoveEvidence] = []
        """The evidence for each move. A move's `ref` is its place here, counted from 1."""
        self.firsts: dict[int, tuple[Observation, Card | None]] = {}
        self._later: list[PathStep] = []
        self._dismissed: list[Observation] = []
        """The observations that were very likely cards, but that the best hypothesis takes for nothing."""
        self._checkpoints = [(0, 0)]
        """The numbers of moves and of drafts before each later event, and after the last."""
        self._counts: dict[tuple[Seat, int], CardCount] = {}
        for each in _with_takers(steps):
            event, ruling, _ = each
            if isinstance(event, Observation) and ruling and ruling.kind == "found" and ruling.pile not in self.firsts:
                self.firsts[ruling.pile] = event, ruling.card
            elif ruling is None or ruling.kind != "nothing":
                self._later.append(each)
            elif isinstance(event, Observation) and event.laid > 1 / ACCUSE_BELOW:
                self._dismissed.append(event)
        self.opened = max((observed.t for observed, _ in self.firsts.values()), default=0.0)
        tops = [self.firsts.get(pile, (None, None))[1] for pile in range(piles)]
        self.history = RoundHistory(deal, tops, self.opened)
        if earlier and (earlier.deal, earlier.counted, earlier.firsts) == (deal, counted, self.firsts):
            self._reuse(earlier)
        for event, ruling, doubt in self._later[len(self._checkpoints) - 1 :]:
            if isinstance(event, Observation) and ruling:
                self._observation(event, ruling, doubt)
            elif isinstance(event, Interruption) and event.reshuffled:
                self._push(Reshuffle(event.t, 0), MoveEvidence(event.key, None, {}, 0.0, True))
                self.drafts[event.key] = Call(0, "reshuffle", event.t, 0)
            self._checkpoints.append((len(self.notes), len(self.drafts)))
        self.stalls = stalls(self.history)
        """The index of each move that ended a stall."""

    def _reuse(self, earlier: "Transcript") -> None:
        same = shared_start(self._later, earlier._later)
        self._checkpoints = earlier._checkpoints[: same + 1]
        moves, drafts = self._checkpoints[-1]
        self.history, self.notes = earlier.history.until(moves), earlier.notes[:moves]
        self._counts = {key: shed for key, shed in earlier._counts.items() if key[1] <= moves}
        self.drafts = dict(islice(earlier.drafts.items(), drafts))

    @property
    def last(self) -> Move:
        return self.history.moves[-1] if self.history.moves else Found(self.opened, 0)

    def note(self, move: Move) -> MoveEvidence:
        if move.ref:
            return self.notes[move.ref - 1]
        observed = self.firsts[move.pile][0] if move.pile in self.firsts else None
        return MoveEvidence("first", observed, {}, 0.0, bool(observed and observed.reading.confidence > SURELY_THEIRS))

    def tops_sure(self, moves: int) -> bool:
        """Whether it is beyond doubt what lay on the piles after so many moves."""
        piles, until = self.history.positions[moves].piles, self.history.moves[moves].t
        return all(pile and self.note(pile[-1]).read for pile in piles) and not any(
            piles[each.piles[0][0]][-1].t < each.t < until for each in self._dismissed
        )

    def is_legal(self, play: Play) -> bool:
        call = self.drafts.get(self.note(play).key)
        return call is not None and call.verdict == "legal"

    def count(self, seat: Seat, moves: int | None = None) -> CardCount:
        """How many cards this player had shed after so many moves, or has by now."""
        moves = len(self.notes) if moves is None else moves
        if (seat, moves) not in self._counts:
            self._counts[seat, moves] = self._count(seat, moves)
        return self._counts[seat, moves]

    def _count(self, seat: Seat, moves: int) -> CardCount:
        notes = [(play.size, self.note(play)) for play in self.history.until(moves).standing()]
        plays = [CountedPlay(size, note.whose.get(seat, 0), note.doubt) for size, note in notes]
        for note in (self.note(move) for move in self.history.moves[:moves] if isinstance(move, Flip)):
            if odds := note.odds_as("play"):
                plays.append(CountedPlay(1, note.whose.get(seat, 0), 1 / odds))
        unseen = sum(note.missed for note in self.notes[:moves] if not note.gap)
        return CardCount(plays, unseen, sum(note.gap for note in self.notes[:moves]))

    def _push(self, move: Move, note: MoveEvidence) -> None:
        self.notes.append(note)
        self.history.push(replace(move, ref=len(self.notes)))

    def _observation(self, observed: Observation, ruling: Ruling, doubt: Doubt) -> None:
        t, pile, card = observed.t, ruling.pile, ruling.card
        if ruling.unseen:
            self._unseen(observed, ruling, doubt)
        if (ruling.unseen, ruling.fit) == ("take_back", "unknown"):  # the bearing is of the hand that lost the race
            observed = replace(observed, whose=shares({seat: 1 - chance for seat, chance in observed.whose.items()}))
        if not observed.reading.guesses and doubt.odds > CLOSE_ODDS:
            card = None
        fitted = ruling.kind == "play" and ruling.fit in ("legal", "run")  # which bears a faint reading out
        clear = card is not None and (fitted or observed.reading.confidence > SURELY_THEIRS)
        sure = clear and doubt.odds < ACCUSE_BELOW
        # A run on a card that nobody saw hides any number of cards.
        gap = observed.blind or (self.house.runs and ruling.fit == "unknown" and observed.bundle > BUNDLED)
        note = MoveEvidence(observed.key, observed, observed.whose, _odds_of_no_play(doubt), sure, gap, doubt)
        if ruling.kind == "take_back":
            self._take_back(t, pile, note)
        elif ruling.kind == "play":
            self._play(observed, ruling._replace(card=card), doubt, note)
        elif ruling.kind == "flip" or not self.history.position.piles[pile]:
            self._push(Flip(t, pile, card), note)
            self.drafts[note.key] = Call(0, "flip", t, 0, card=card, pile=pile, corrected=observed.corrected)
        else:
            self._push(Found(t, pile, card), replace(note, gap=not observed.certain))

    def _unseen(self, observed: Observation, ruling: Ruling, doubt: Doubt) -> None:
        t, pile, whose = observed.unseen_at, ruling.pile, dict.fromkeys(observed.whose, 1 / len(observed.whose))
        note = MoveEvidence(f"under:{observed.key}", None, whose, doubt.odds, False)
        if ruling.unseen == "take_back":
            self._take_back(t, pile, note)
            return
        if ruling.unseen == "flip":
            self._push(Flip(t, pile), note)
            call = Call(0, "flip", t, 0, pile=pile)
        else:
            call = Call(0, "play", t, 0, card=ruling.hidden, pile=pile, player=likeliest(whose), on=self._top(pile))
            call = replace(
                call, verdict="legal" if ruling.hidden and doubt.odds < CLOSE_ODDS else "unsure", reason="unseen"
            )
            self._push(Play(t, pile, ruling.hidden, seat=likeliest(whose, 0)), note)
        if doubt.odds < CLOSE_ODDS:
            self.drafts[note.key] = call

    def _take_back(self, t: float, pile: int, note: MoveEvidence) -> None:
        cards = self.history.position.piles[pile]
        if len(cards) < 2:
            return
        corrected = bool(note.observed and note.observed.corrected)
        whose = note.whose if corrected and note.whose else self.note(cards[-1]).whose
        seat = likeliest(whose) if isinstance(cards[-1], Play) else None
        self.drafts[note.key] = Call(
            0, "take_back", t, 0, card=cards[-1].card, pile=pile, player=seat, corrected=corrected
        )
        self._push(TakeBack(t, pile), note)

    def _top(self, pile: int) -> Card | None:
        return self.history.position.tops[pile]

    def _play(self, observed: Observation, ruling: Ruling, doubt: Doubt, note: MoveEvidence) -> None:
        t, pile, card, on, seat = (
            observed.t,
            ruling.pile,
            ruling.card,
            self._top(ruling.pile),
            likeliest(observed.whose),
        )
        under = run_under(card, on) if ruling.fit == "run" and card and on else ()
        for depth, hidden in enumerate(under):
            self.drafts[f"run{depth}:{note.key}"] = Call(
                0, "play", t, 0, card=hidden, pile=pile, player=seat, on=on, verdict="legal", reason="run"
            )
            on = hidden
        first = self._beaten_by(observed, ruling)
        verdict, reason = self._verdict(observed, ruling, doubt, first is not None)
        if observed.verdict and observed.verdict != verdict:
            verdict, reason = observed.verdict, "beaten" if first and observed.verdict == "illegal" else None
        winner = likeliest(self.note(first).whose) if first and reason == "beaten" else None
        self.drafts[note.key] = Call(
            0, "play", t, 0, card=card, pile=pile, player=seat, on=on, verdict=verdict, reason=reason,
            beaten_by=winner if winner != seat else None, corrected=observed.corrected,
        )  # fmt: skip
        owner = likeliest(observed.whose, 0)
        self._push(Play(t, pile, card, 0, owner, under, illegal=verdict == "illegal", beaten=first is not None), note)

    def _beaten_by(self, observed: Observation, ruling: Ruling) -> Move | None:
        if ruling.fit != "beaten" or ruling.card is None:
            return None
        top = self.history.position.piles[ruling.pile][-1]
        seat = likeliest(observed.whose, 0)
        own = isinstance(top, Play) and seat and self.note(top).whose.get(seat, 0) > SURELY_THEIRS
        return self.history.beaten_by(ruling.card, ruling.pile, seat if own else None, observed.t)

    def _verdict(self, observed: Observation, ruling: Ruling, doubt: Doubt, beaten: bool) -> tuple[Verdict, str | None]:
        if ruling.fit == "unknown" or ruling.card is None:
            return "unsure", "unseen" if ruling.unseen or observed.blind else "unread"
        breach = self._misfit(observed, ruling, beaten) if ruling.misfit else self._breach(observed, ruling)
        if breach == "maybe_last":
            return "unsure", breach
        if not (ruling.misfit or breach):
            if (
                ruling.unseen == "play"
                and doubt.odds > CLOSE_ODDS
                and not (doubt.instead and doubt.instead.fit == "run")
            ):
                return "unsure", "unseen"
            disputed = doubt.odds > CLOSE_ODDS and doubt.instead and doubt.instead.misfit and ruling.fit != "run"
            return (
                ("unsure", "unseen" if ruling.unseen else _reason_for_doubt(observed, doubt))
                if disputed
                else ("legal", None)
            )
        if doubt.odds > self._most_doubt(observed):
            return "unsure", _reason_for_doubt(observed, doubt)
        if excuse := self._excuse(observed, ruling, beaten):
            return "unsure", excuse
        return "illegal", breach

    def _most_doubt(self, observed: Observation) -> float:
        return WITHDRAW_ABOVE if observed.key in self._accused else ACCUSE_BELOW

    def _misfit(self, observed: Observation, ruling: Ruling, beaten: bool) -> str | None:
        top = self._top(ruling.pile)
        bundled = observed.bundle > BUNDLED and ruling.card and top and run_under(ruling.card, top)
        return "beaten" if beaten else "bundle" if bundled else None

    def _breach(self, observed: Observation, ruling: Ruling) -> str | None:
        """What may be wrong with a card that fits."""
        seat = likeliest(observed.whose, SURELY_THEIRS)
        if seat and ruling.card and ruling.card.is_joker and self._to_shed:
            shed = self.count(seat)
            if shed.exactly(self._to_shed(seat) - 1) > CLOSE_ODDS:
                return "last_joker" if shed.sure_count == self._to_shed(seat) - 1 else "maybe_last"
        return None

    def _excuse(self, observed: Observation, ruling: Ruling, beaten: bool) -> str | None:
        """The reason, if there is one, to say `unsure` of a play that would otherwise be a foul."""
        if not (observed.released or observed.certain):
            return "held"  # some card was laid, but the one that was read may be another, held beside the pile
        if observed.poor:
            return "poor_picture"
        if likeliest(observed.whose, 1 - self._most_doubt(observed)) is None:
            return "whose"
        shed = self.history.position.shed
        if self._to_shed and any(shed[seat] >= self._to_shed(seat) for seat in shed) and ruling.misfit:
            return "round_over"
        top = self.history.position.piles[ruling.pile][-1:]
        if top and ruling.misfit and not (observed.certain or self.note(top[0]).read):
            return "unread"
        if top and isinstance(top[0], Found) and ruling.misfit and not observed.certain:
            came_unseen = self.note(top[0]).gap if top[0].ref else not self.counted
            if came_unseen and observed.t - top[0].t < GOES_BACK:
                return "unseen"
        if observed.slowed and ruling.card and ruling.misfit and not beaten:
            raced = self.history.beaten_by(
                ruling.card, ruling.pile, likeliest(observed.whose), observed.t, LEEWAY * RACE
            )
            return "slowed" if raced else None
        return None


def _with_takers(steps: Sequence[PathStep]) -> list[PathStep]:
    """Revise whose each card was by the hand that took it back, which is mostly the same player's. A card that is
    taken back has lain there, so it counts as released."""
    result, tops = list(steps), dict[int, tuple[int, Observation]]()
    for number, (event, ruling, _) in enumerate(steps):
        if ruling is None or ruling.kind == "nothing" or not isinstance(event, Observation):
            continue
        if ruling.kind == "take_back" and ruling.pile in tops and event.whose:
            at, laid = tops[ruling.pile]
            other = (1 - priors.OWN_FOUL) / max(1, len(event.whose) - 1)
            takers = {seat: chance * priors.OWN_FOUL + (1 - chance) * other for seat, chance in event.whose.items()}
            whose = shares({seat: chance * takers.get(seat, other) for seat, chance in laid.whose.items()})
            result[at] = result[at]._replace(event=replace(laid, whose=whose, released=True))
        tops.pop(ruling.pile, None)
        if ruling.kind == "play":
            tops[ruling.pile] = number, event
    return result


def _odds_of_no_play(doubt: Doubt) -> float:
    return doubt.odds if doubt.instead and doubt.instead.kind != "play" else 0.0


def _reason_for_doubt(observed: Observation, doubt: Doubt) -> str:
    instead = doubt.instead
    if instead and instead.kind in ("flip", "found"):  # a pile's first card is flipped too
        return "maybe_flip"
    if instead and instead.kind == "nothing" and observed.laid < SURELY_LAID:
        return "held"
    return "unseen" if observed.blind or (instead and instead.unseen) else "unread"
