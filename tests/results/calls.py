"""Games written as their calls alone."""

from tablecam.calls.schema import Call
from tablecam.results.results import Results
from tablecam.results.scoresheet import Scoresheet
from tablecam.rules.seats import Seat
from tablecam.storage.settings import Settings

SEATS = {seat[0]: seat for seat in Seat}
TOP, BOTTOM, LEFT, RIGHT = Seat.TOP, Seat.BOTTOM, Seat.LEFT, Seat.RIGHT


def calls_of(winners, seats="tb", game="speed"):
    """A round every ten seconds, each with one play. A letter is its winner's seat, in capitals with no card left.

    `?` is a round with no winner, and `.` one that is still being played.
    """
    calls = []
    for number, winner in enumerate(winners):
        t, id = 10.0 * number + 1, 3 * number
        dealt = {SEATS[seat]: 20 for seat in seats}
        start = Call(id + 1, "round_start", t, t, number + 1, tops=(None,) * len(seats), cards_left=dealt, game=game)
        calls += [start, Call(id + 2, "play", t + 2, t + 2, pile=0, player=SEATS[seats[0]], verdict="legal")]
        if winner == "?":
            calls.append(Call(id + 3, "round_over", t + 2, t + 5, number + 1))
        elif winner != ".":
            seat = SEATS[winner.lower()]
            calls.append(Call(id + 3, "round_won", t + 3, t + 4, number + 1, player=seat, no_cards=winner.isupper()))
    return calls


def results_of(winners, house, seats="tb", recording=False, **settings):
    sheet = Scoresheet.of(Settings(house, **settings), recording)
    results = Results.of(calls := calls_of(winners, seats, house.game), sheet)
    return Results.of(calls, results.at_the_end()) if recording else results
